import { program } from '../../engines/samples';
import type { Rule } from '../../model/rule';

export const rule: Rule = {
  id: 'strategy/invalid',
  severity: 'error',
  summary: 'a declared strategy with an invalid count, percentage, name or order',
  consequence: 'The controller would not use the steps or limits that you intended.',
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
  nearMisses: () => [
    {
      why: '`maxUpdate: 0` is a valid way to write a gate, and `1%` and `100%` are valid percentages.',
      files: program(`new waves.RolloutStrategy(app, 'staged', {
  steps: [
    { name: 'dev', select: { env: 'dev' }, maxUpdate: '100%' },
    { name: 'staging', select: { env: 'staging' }, maxUpdate: '1%' },
    { name: 'prod', maxUpdate: 0 },
  ],
});`),
    },
  ],
};
