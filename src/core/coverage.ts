import type { Problem } from './finding';
import type { Site } from './position';
import { type Candidate, intendedStep, type Step } from './strategy';
import { count, quote, some } from './text';

/** Clusters that no step selects, and steps that select no cluster. */
export function coverageProblems(
  steps: readonly Step[],
  clusters: readonly (Candidate & { readonly name: string })[],
  site: Site,
): Problem[] {
  const homes = clusters.map((cluster) => intendedStep(steps, cluster));
  const left = steps.length === 0 ? [] : clusters.filter((_, index) => homes[index] < 0).map(({ name }) => name);
  const { subject } = site.source;
  const problems = steps.flatMap((step, index): Problem[] =>
    homes.includes(index)
      ? []
      : [
          {
            rule: 'strategy/promise',
            severity: 'warning',
            site,
            message: `step ${quote(step.name)} of ${subject} selects no cluster`,
            consequence: 'The step is skipped.',
            fix: 'correct its selector or the labels',
          },
        ],
  );
  if (left.length === 0) return problems;
  const fix = 'correct their labels, add a last step with no `select`, or narrow `clusters`';
  return [
    ...problems,
    {
      rule: 'strategy/promise',
      site,
      message: `${subject} has ${count(left.length, 'cluster')} in no step: ${some(left)}`,
      consequence: 'They would never be installed or updated.',
      fix,
    },
  ];
}
