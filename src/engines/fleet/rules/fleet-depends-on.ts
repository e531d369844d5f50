import { type Path, startsWith } from '../../../base/data';
import { at } from '../../../base/position';
import type { SchemaFault } from '../../../kube/schema';
import { type Proposal, rolloutEffect } from '../../../model/autofix';
import { onlyMatch } from '../../../model/misspelling';
import type { Rule } from '../../../model/rule';
import { broken, chart } from '../../samples';
import { referenceFault } from '../dependencies';
import { BUNDLE_STATES } from '../kinds';
import type { BundleReference } from '../types';
import { writtenBundles } from './checked-bundles';
import { checkSelector, SELECTOR_FIELDS } from './selectors';

/** `schemaFaults` are those of this entry. Returns undefined if the rule's own fix applies. */
function fixFor(reference: BundleReference, schemaFaults: readonly SchemaFault[]): string | undefined {
  if (reference.name || reference.selector) return `use one of ${BUNDLE_STATES.join(', ')}; they are case-sensitive`;
  const hasMatchBesideSelector = schemaFaults.some(({ path }) => String(path.at(-1)).startsWith('match'));
  const isMisindented = hasMatchBesideSelector && reference.selector === undefined;
  return isMisindented ? 'indent `matchLabels` below `selector`' : undefined;
}

function autofixFor(
  reference: BundleReference,
  path: Path,
  schemaFaults: readonly SchemaFault[],
): Proposal | undefined {
  const { name, selector, acceptedStates = [] } = reference;
  if (name || selector) {
    const edits = acceptedStates.flatMap((state, index) => {
      const meant = BUNDLE_STATES.includes(state) ? undefined : onlyMatch(state, BUNDLE_STATES);
      return meant ? [{ type: 'set' as const, path: [...path, 'acceptedStates', index], value: meant }] : [];
    });
    const states = edits.map(({ value }) => value).join(', ');
    const effect = `the bundle now goes on when its dependency is ${states}`;
    return edits.length > 0 ? { summary: `write ${states}`, ...rolloutEffect(effect), edits } : undefined;
  }
  const keys = schemaFaults.map((fault) => String(fault.path.at(-1)));
  if (keys.length === 0 || !keys.every((key) => SELECTOR_FIELDS.includes(key))) return undefined;
  return {
    summary: `put \`${keys.join('` and `')}\` under \`selector\``,
    ...rolloutEffect('on each cluster, the bundle now waits until the bundles that the selector matches are ready'),
    edits: [{ type: 'move', path, keys, to: [...path, 'selector'] }],
  };
}

/** Fleet checks the entries of a fleet.yaml when it reads that file. Nothing checks those of an object. */
function consequenceInObject({ name, selector }: BundleReference): string {
  return name || selector
    ? 'No bundle is ever in that state, so the dependency is met only in the other states that the entry lists.'
    : 'The agent skips the entry, and does not wait.';
}

export const rule: Rule = {
  id: 'fleet/depends-on',
  severity: 'error',
  summary: 'an entry of dependsOn that Fleet rejects or misreads',
  consequence:
    'Fleet 0.16 rejects the fleet.yaml, which makes every bundle of its GitRepo fail. Earlier versions skip the entry, and do not wait.',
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
  nearMisses: () => [
    {
      why: 'An entry may have both a `name` and a `selector`, and may accept states other than Ready.',
      files: {
        'api/fleet.yaml': chart(
          'api',
          'dependsOn: [{ name: db, selector: { matchLabels: { tier: data } }, acceptedStates: [Ready, Modified] }]\n',
        ),
        'db/fleet.yaml': chart('db', 'labels: { tier: data }\n'),
      },
    },
  ],
  autofix: {
    description: 'It puts `matchLabels` and `matchExpressions` under `selector`, and corrects a misspelt state.',
    examples: () => [
      ...rule.examples(),
      broken(
        'api/fleet.yaml',
        chart('api', 'dependsOn: [{ name: db, acceptedStates: [Ready, Modified] }]\n'),
        'Modified',
        'modified',
        { 'db/fleet.yaml': chart('db') },
      ),
    ],
  },
  *check(repository) {
    for (const { manifest, site, object } of writtenBundles(repository)) {
      const { document, value, faults } = manifest;
      for (const [index, reference] of (value.dependsOn ?? []).entries()) {
        const path = [...site.path, 'dependsOn', index];
        yield* checkSelector(manifest, [...path, 'selector'], reference.selector);
        const fault = referenceFault(reference);
        const schemaFaults = faults.filter((other) => startsWith(other.path, path));
        // A field of the wrong type only seems to be missing, and is already reported.
        if (!fault || schemaFaults.some(({ kind }) => kind === 'type')) continue;
        yield {
          site: at(document, ...path),
          message: `entry ${index + 1} of dependsOn ${fault}`,
          consequence: object && consequenceInObject(reference),
          fix: fixFor(reference, schemaFaults),
          autofix: autofixFor(reference, path, schemaFaults),
          claims: [path],
        };
      }
    }
  },
};
