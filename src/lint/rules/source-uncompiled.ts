import { application, broken } from '../../engines/samples';
import type { Rule } from '../../model/rule';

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
};
