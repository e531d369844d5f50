import { program } from '../../engines/samples';
import type { Rule } from '../../model/rule';

export const rule: Rule = {
  id: 'strategy/unsupported',
  severity: 'error',
  summary: 'a declared strategy that its engine cannot express',
  consequence: 'The manifests would not keep what the strategy promises.',
  fix: 'change the step as the finding says',
  details: 'A limit on a manual step of Argo CD gives a warning: the gate holds, but a person sets the pace.',
  upstream: 'Kubernetes label selectors, and Fleet 0.16.1, internal/cmd/controller/target/rollout.go',
  examples: () => [
    {
      files: program(`new waves.ApplicationSet(new Chart(app, 'apps'), 'web', {
  source,
  strategy: { steps: [{ name: 'canary', select: { env: 'prod', canary: 'true' } }, { name: 'rest' }] },
});`),
      repair: ["{ name: 'rest' }", "{ name: 'rest', select: { env: 'prod' } }"],
    },
  ],
};
