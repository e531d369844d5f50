import { brokenSet } from '../../engines/samples';
import type { Rule } from '../../model/rule';

export const rule: Rule = {
  id: 'waves/suppression',
  severity: 'warning',
  summary: 'a `waves-ignore` comment that lacks a reason, names no rule, or hides nothing',
  consequence: 'It suppresses nothing.',
  fix: 'write it as `# waves-ignore RULE: reason`, on the line of the finding or just above',
  details: 'One that hides nothing is info, since its finding may need an inventory that this run did not have.',
  upstream: 'none: these are the comments of waves itself',
  examples: () => [
    {
      ...brokenSet(
        '        automated: { prune: true }',
        '        # waves-ignore appset/self-heal\n        automated: { prune: true, selfHeal: true }',
      ),
      repair: ['self-heal\n', 'self-heal: kept for when the steps are removed\n'],
    },
  ],
};
