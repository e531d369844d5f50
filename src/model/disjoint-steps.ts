import { below, type Site } from '../base/position';
import { quote } from '../base/text';
import { selectorText } from '../kube/selector';
import { exclude, implies, satisfiable } from '../kube/selector-logic';
import type { LabelSelectorRequirement as Requirement } from '../kube/types';
import type { Complain } from './finding';

export interface LabelledStep {
  readonly name: string;
  readonly requirements: readonly Requirement[];
  /** It has a further criterion that is no label, so its labels alone take nothing from later steps. */
  readonly opaque?: boolean;
}

/** The requirements of each step, narrowed so that no target in `scope` meets those of two. */
export function disjointSteps(
  steps: readonly LabelledStep[],
  scope: readonly Requirement[],
  strategy: Site,
  complain: Complain,
): Requirement[][] {
  return steps.map((step, index) => {
    const site = below(strategy, 'steps', index);
    const earlier = steps.slice(0, index).filter((other) => !other.opaque);
    const negated = earlier.map((other) => other.requirements);
    const alone = exclude(step.requirements, negated, []);
    const swallows = (other: number): boolean => implies(alone.requirements, negated[other]);
    if (!satisfiable(alone.requirements) || alone.stuck.some(swallows)) {
      const message = `step ${quote(step.name)} can never select anything, because earlier steps take all of ${selectorText(step.requirements)}`;
      complain({ rule: 'strategy/invalid', site, message, fix: 'put the narrower step first, or remove this one' });
      return alone.requirements;
    }
    const { requirements, stuck } = alone.stuck.length > 0 ? exclude(step.requirements, negated, scope) : alone;
    if (stuck.length > 0) {
      const other = earlier[stuck[0]];
      const shared = other.requirements.find((item) => !implies(requirements, [item])) ?? other.requirements[0];
      complain({
        rule: 'strategy/unsupported',
        site,
        message: `step ${quote(step.name)} cannot leave out step ${quote(other.name)}: "not (${selectorText(other.requirements)})" needs an OR, and selectors have none`,
        consequence:
          'The two steps would overlap, so a target would be in both and a percentage could count the wrong targets.',
        fix: `make the two differ in one label: select ${selectorText([shared])} in ${quote(step.name)} too, or select ${quote(other.name)} by one label alone`,
      });
    }
    return requirements;
  });
}
