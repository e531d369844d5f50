import { dig, type Path } from '../../base/data';
import { at, keyOf } from '../../base/position';
import { application, broken } from '../../engines/samples';
import type { Rule } from '../../model/rule';

const FIELDS: Record<string, [Path, string]> = {
  Application: [['spec', 'dependsOn'], 'Argo CD has no dependsOn'],
  Rollout: [['spec', 'strategy', 'canary', 'progressThreshold'], 'Argo Rollouts has no progressThreshold'],
  RolloutStrategy: [['kind'], 'Argo CD has no kind RolloutStrategy'],
};

export const rule: Rule = {
  id: 'source/uncompiled',
  severity: 'error',
  summary: 'a field of the YAML source, in a file that is not compiled',
  consequence: 'A stock controller refuses or drops it, so the order or threshold that it asks for does not exist.',
  fix: 'compile this folder with `waves synth --from DIR`, set `source: DIR` in waves.yaml, and deploy the output',
  upstream: 'the CRDs of Argo CD 3.5.1 and Argo Rollouts 1.9.1, which have none of these fields',
  examples: () => [
    broken('web.yaml', application('web'), 'spec:\n', 'spec:\n  dependsOn: { selectors: [{ namePattern: [db] }] }\n'),
  ],
  *check(repository) {
    for (const document of repository.deployed()) {
      const { kind, raw, group, subject } = document;
      if (group !== 'argoproj.io') continue;
      if (kind === 'ApplicationSet' && dig(raw, 'spec', 'strategy', 'type') === 'RolloutStrategy') {
        yield {
          site: at(document, 'spec', 'strategy', 'type'),
          message: `${subject} refers to a RolloutStrategy, which only waves understands`,
          claims: [['spec', 'strategy']],
        };
      }
      const [path, why] = Object.hasOwn(FIELDS, kind) ? FIELDS[kind] : [];
      if (path && dig(raw, ...path) !== undefined)
        yield { site: keyOf(at(document, ...path)), message: `${subject} must be compiled: ${why}`, claims: [path] };
    }
  },
};
