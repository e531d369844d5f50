import { program } from '../../engines/samples';
import type { Rule } from '../../model/rule';

export const rule: Rule = {
  id: 'strategy/invalid',
  severity: 'error',
  summary: 'a declared strategy with a bad count, percentage, name or order',
  consequence: 'The controllers would roll with other steps or limits than the ones meant.',
  fix: 'correct the step',
  upstream: 'Argo CD 3.5.1, applicationset/progressivesync/progressive_sync.go',
  examples: () => [
    {
      files: program(`new waves.RolloutStrategy(app, 'staged', {
  steps: [{ name: 'dev', select: { env: 'dev' } }, { name: 'prod', maxUpdate: '12.5%' }],
});`),
      repair: ['12.5%', '12%'],
    },
  ],
};
