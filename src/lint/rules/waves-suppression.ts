import { brokenSet } from '../../engines/samples';
import type { Rule } from '../../model/rule';

export const rule: Rule = {
  id: 'waves/suppression',
  severity: 'warning',
  summary: 'a `waves-ignore` comment that has no reason, names an unknown rule, or hides no finding',
  consequence: 'The comment has no effect.',
  fix: 'write it as `# waves-ignore RULE: reason`, on the line of the finding or just above',
  details:
    'A comment that hides no finding is only info, because that finding may need an inventory that this run did not have.',
  upstream: 'no controller, because these comments belong to waves',
  examples: () => [
    {
      ...brokenSet(
        '        automated: { prune: true }',
        '        # waves-ignore appset/self-heal\n        automated: { prune: true, selfHeal: true }',
      ),
      repair: ['self-heal\n', 'self-heal: kept for when the steps are removed\n'],
    },
  ],
  nearMisses: () => [
    {
      why: 'The comment hides nothing in lint, but it names a rule that only `waves diff` runs.',
      files: brokenSet('  strategy:', '  # waves-ignore change/blast-radius: dev may break\n  strategy:').files,
    },
    {
      why: 'Another comment stands between the suppression and the line of its finding.',
      files: brokenSet(
        '        automated: { prune: true }',
        `        # waves-ignore appset/self-heal: kept for when the steps are removed
        # Ask the platform team before you change this.
        automated: { prune: true, selfHeal: true }`,
      ).files,
    },
  ],
};
