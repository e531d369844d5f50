import { dig } from '../../../base/data';
import { at } from '../../../base/position';
import type { Rule } from '../../../model/rule';
import { broken, chart } from '../../samples';
import { BUNDLE_STATES } from '../kinds';
import { referenceFault } from '../needs';
import { judgeSelector } from './fleet-selector';
import { fleetYamls } from './subjects';

export const rule: Rule = {
  id: 'fleet/depends-on',
  severity: 'error',
  summary: 'an entry of dependsOn that Fleet rejects or misreads',
  consequence:
    'Fleet 0.16 refuses the fleet.yaml, which fails every bundle of its GitRepo. Earlier releases skip the entry, and do not wait.',
  fix: 'give the entry a `name` or a `selector`',
  upstream: 'Fleet 0.16.1, internal/bundlereader/validate_fleetyaml.go',
  placeholders: 'nested',
  examples: () => [
    broken(
      'api/fleet.yaml',
      chart('api', 'dependsOn:\n  - selector:\n      matchLabels: { bundle: db }\n'),
      '      matchLabels',
      '    matchLabels',
      { 'db/fleet.yaml': chart('db', 'labels: { bundle: db }\n') },
    ),
  ],
  *check(repository) {
    for (const manifest of fleetYamls(repository)) {
      const { document, value, faults } = manifest;
      for (const [index, reference] of (value.dependsOn ?? []).entries()) {
        const path = ['dependsOn', index];
        const fault = referenceFault(reference);
        yield* judgeSelector(manifest, [...path, 'selector'], reference.selector);
        if (
          !fault ||
          faults.some((other) => other.kind === 'type' && other.path[0] === 'dependsOn' && other.path[1] === index)
        )
          continue;
        const isMisindented =
          faults.some((other) => other.path[1] === index && /^match/.test(String(other.path[2]))) &&
          dig(reference, 'selector') === undefined;
        const fix =
          reference.name || reference.selector
            ? `use ${BUNDLE_STATES.join(', ')}, in exactly that case`
            : isMisindented
              ? 'indent `matchLabels` below `selector`'
              : undefined;
        yield { site: at(document, ...path), message: `entry ${index + 1} of dependsOn ${fault}`, fix, claims: [path] };
      }
    }
  },
};
