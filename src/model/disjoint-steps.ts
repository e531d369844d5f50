import { below, type Site } from '../base/position';
import { quote } from '../base/text';
import { selectorText } from '../kube/selector';
import { exclude, implies, satisfiable } from '../kube/selector-logic';
import type { LabelSelectorRequirement as Requirement } from '../kube/types';
import type { Complain } from './finding';

export interface LabelledStep {
  readonly name: string;
  readonly requirements: readonly Requirement[];
  /** It also selects by something that is not a label, so later steps cannot exclude it by its labels. */
  readonly hasOtherCriteria?: boolean;
}

function reportUnreachable(step: LabelledStep, site: Site, complain: Complain): void {
  complain({
    rule: 'strategy/invalid',
    site,
    message: `step ${quote(step.name)} can never select anything, because earlier steps take all of ${selectorText(step.requirements)}`,
    fix: 'put the narrower step first, or remove this one',
  });
}

function reportNeedsOr(step: LabelledStep, other: LabelledStep, site: Site, complain: Complain): void {
  const differing = other.requirements.find((item) => !implies(step.requirements, [item])) ?? other.requirements[0];
  complain({
    rule: 'strategy/unsupported',
    site,
    message: `step ${quote(step.name)} cannot leave out step ${quote(other.name)}: "not (${selectorText(other.requirements)})" needs an OR, and selectors have none`,
    consequence:
      'The two steps would overlap, so a target would be in both and a percentage could count the wrong targets.',
    fix: `make the two differ in one label: select ${selectorText([differing])} in ${quote(step.name)} too, or select ${quote(other.name)} by one label alone`,
  });
}

function excludeEarlierSteps(
  step: LabelledStep,
  earlier: readonly LabelledStep[],
  scope: readonly Requirement[],
  site: Site,
  complain: Complain,
): Requirement[] {
  const toExclude = earlier.map((other) => other.requirements);
  const withoutScope = exclude(step.requirements, toExclude, []);
  const isInsideEarlierStep = withoutScope.stuck.some((index) => implies(withoutScope.requirements, toExclude[index]));
  if (isInsideEarlierStep || !satisfiable(withoutScope.requirements)) {
    reportUnreachable(step, site, complain);
    return withoutScope.requirements;
  }
  if (withoutScope.stuck.length === 0) return withoutScope.requirements;
  // What is known about every target may leave only one label in which the steps differ.
  const { requirements, stuck } = exclude(step.requirements, toExclude, scope);
  if (stuck.length > 0) reportNeedsOr({ ...step, requirements }, earlier[stuck[0]], site, complain);
  return requirements;
}

/** The requirements of each step, narrowed so that no target in `scope` is selected by two steps. */
export function disjointSteps(
  steps: readonly LabelledStep[],
  scope: readonly Requirement[],
  strategy: Site,
  complain: Complain,
): Requirement[][] {
  return steps.map((step, index) => {
    const earlier = steps.slice(0, index).filter((other) => !other.hasOtherCriteria);
    return excludeEarlierSteps(step, earlier, scope, below(strategy, 'steps', index), complain);
  });
}
