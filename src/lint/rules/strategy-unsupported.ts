import { program } from '../../engines/samples';
import type { Rule } from '../../model/rule';

export const rule: Rule = {
  id: 'strategy/unsupported',
  severity: 'error',
  summary: 'a declared strategy that its engine cannot express',
  consequence: 'The manifests would not do what the strategy says.',
  fix: 'change the step as the finding says',
  details:
    'On Argo CD, a limit on a manual step gives a warning. The gate works, but the person who syncs decides how many Applications update at once.',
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
  nearMisses: () => [
    {
      why: 'The first step selects by one label, so the selector of the last step can exclude it.',
      files: program(`new waves.ApplicationSet(new Chart(app, 'apps'), 'web', {
  source,
  strategy: { steps: [{ name: 'canary', select: { canary: 'true' } }, { name: 'rest' }] },
});`),
    },
  ],
};
