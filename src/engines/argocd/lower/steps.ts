import { defined, unlessEmpty } from '../../../base/data';
import { below, type Site } from '../../../base/position';
import { didYouMean, quote } from '../../../base/text';
import { requirementsOf } from '../../../kube/selector';
import type { LabelSelectorRequirement as Requirement } from '../../../kube/types';
import { disjointSteps } from '../../../model/disjoint-steps';
import type { Complain } from '../../../model/finding';
import type { ClusterGroup } from '../../../model/inventory';
import type { DeclaredStep, Strategy } from '../../../model/strategy';
import { CLUSTER_LABEL, goString, normalizeName, type Parameters } from '../parameters';
import type { ApplicationSetStrategy, RollingSyncStep } from '../types/application-set';

/** A step in terms of the labels of generated Applications alone. */
export interface LabelStep extends DeclaredStep {
  /** `requirements`, less what earlier steps take. */
  readonly disjoint: readonly Requirement[];
}

function labelRequirements(
  step: DeclaredStep,
  groups: readonly ClusterGroup[],
  site: Site,
  complain: Complain,
): Requirement[] {
  const unsupported = (message: string, consequence: string, fix: string): void =>
    complain({ rule: 'strategy/unsupported', site, message, consequence, fix });
  const group = groups.find(({ name }) => name === step.group);
  if (step.group !== undefined && !group?.selector) {
    const fix = `${didYouMean(
      step.group,
      groups.map(({ name }) => name).filter((name) => name !== step.group),
    )}Declare the group with a selector in the Inventory or a FleetRepo, or select by labels`;
    unsupported(
      `step ${quote(step.name)} selects the group ${quote(step.group)}, whose selector is not known`,
      'Argo CD has no cluster groups, so a group can only be lowered to its labels.',
      fix,
    );
  }
  const named = step.clusters ? [{ key: CLUSTER_LABEL, operator: 'In', values: step.clusters.map(normalizeName) }] : [];
  const requirements = [...step.requirements, ...requirementsOf(group?.selector), ...named];
  const presence = requirements.find(({ values }) => !values?.length || values.includes(''));
  if (presence) {
    unsupported(
      `step ${quote(step.name)} tests whether the label ${quote(presence.key)} is there or empty, which RollingSync cannot do`,
      'Its steps know only In and NotIn, and a label that a cluster lacks reaches its Application as an empty one.',
      `give the label a value and select that, such as { ${quote(presence.key)}: 'true' }`,
    );
  }
  if (step.manual && step.maxUpdate !== undefined) {
    complain({
      rule: 'strategy/unsupported',
      severity: 'warning',
      site,
      message: `on Argo CD, maxUpdate ${quote(step.maxUpdate)} does not apply to the manual step ${quote(step.name)}`,
      consequence: 'A gate is `maxUpdate: 0`: the controller starts nothing, and whoever syncs the step sets its pace.',
      fix: 'gate a small step of its own, and put the limit on the step after it',
    });
  }
  return requirements;
}

/** `scope` is what is known about every target's labels. */
export function labelSteps(
  strategy: Strategy,
  scope: readonly Requirement[],
  groups: readonly ClusterGroup[],
  complain: Complain,
): LabelStep[] {
  const steps = strategy.steps.map(({ clusters, group, ...step }, index) => ({
    ...step,
    requirements: labelRequirements(strategy.steps[index], groups, below(strategy.site, 'steps', index), complain),
  }));
  const unknown = strategy.steps.map(
    ({ group }) => group !== undefined && !groups.some(({ name, selector }) => name === group && selector),
  );
  const disjoint = disjointSteps(
    steps.map((step, index) => ({ ...step, opaque: unknown[index] })),
    scope,
    strategy.site,
    complain,
  );
  return steps.map((step, index) => ({ ...step, disjoint: disjoint[index] }));
}

export function rollingSync(steps: readonly LabelStep[], reverseDeletion: boolean): ApplicationSetStrategy | undefined {
  if (steps.length === 0) return undefined;
  const lowered = steps.map(
    (step): RollingSyncStep =>
      defined({ matchExpressions: unlessEmpty([...step.disjoint]), maxUpdate: step.manual ? 0 : step.maxUpdate }),
  );
  return defined({
    type: 'RollingSync',
    rollingSync: { steps: lowered },
    deletionOrder: reverseDeletion ? 'Reverse' : undefined,
  });
}

/** A Go template that gives the text of the first step that selects the target, or of the last step if none does. */
export function byStep(
  steps: readonly DeclaredStep[],
  parameters: Parameters,
  textOf: (step: DeclaredStep) => string,
): string {
  const test = ({ key, operator, values = [] }: Requirement): string => {
    const listed = `eq (${parameters.pipeline(key)}) ${values.map(goString).join(' ')}`;
    return operator === 'In' ? listed : `not (${listed})`;
  };
  const condition = ({ requirements }: DeclaredStep): string =>
    requirements.length === 1
      ? test(requirements[0])
      : `and ${requirements.map((item) => `(${test(item)})`).join(' ') || 'true'}`;
  const branches = steps
    .slice(0, -1)
    .map((step, index) => `{{ ${index > 0 ? 'else ' : ''}if ${condition(step)} }}${textOf(step)}`);
  const last = textOf(steps[steps.length - 1]);
  return branches.length === 0 ? last : `${branches.join('')}{{ else }}${last}{{ end }}`;
}
