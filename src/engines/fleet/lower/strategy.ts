import { defined, toList } from '../../../base/data';
import { below } from '../../../base/position';
import { formatCount, formatList, quote } from '../../../base/text';
import { labelOf, meetsAll, requirementsOf, selectorOf } from '../../../kube/selector';
import { implies, satisfiable } from '../../../kube/selector-logic';
import type { LabelSelectorRequirement as Requirement } from '../../../kube/types';
import { disjointSteps, type LabelledStep } from '../../../model/disjoint-steps';
import type { Complain } from '../../../model/finding';
import type { PendingGate } from '../../../model/intent';
import type { ClusterGroup } from '../../../model/inventory';
import { type DeclaredStep, intendedLimit, intendedStep, type Strategy, stepSelects } from '../../../model/strategy';
import type { Member } from '../clusters';
import { DISPLAY_NAME } from '../kinds';
import { toleranceOf } from '../limit';
import type { FleetYaml, Partition, Target } from '../types';

export interface StrategyContext {
  /** What is known about the labels of every cluster that the bundle targets. */
  readonly scope: readonly Requirement[];
  readonly groups: readonly ClusterGroup[];
  /** The clusters of the workspace, if there is an inventory. */
  readonly members: readonly Member[] | undefined;
  readonly complain: Complain;
}

/** A step and its partitions: one, or one for each cluster that it names, with the barriers between their batches. */
export interface PartitionedStep {
  readonly step: DeclaredStep;
  readonly partitions: readonly Partition[];
}

/** How a step selects its clusters on Fleet. */
interface Criteria extends LabelledStep {
  /** Those of `requirements` that come from the step's group. */
  readonly ofGroup: readonly Requirement[];
  /** The cluster names that could not be turned into a label. */
  readonly names?: readonly string[];
}

/** Rancher copies each cluster's name to a label. Only through that label can names be excluded, or share a limit. */
function namesAsLabel(names: readonly string[], members: readonly Member[] | undefined): Requirement | undefined {
  const hasNameLabel = (name: string): boolean => {
    const named = members?.filter((member) => member.isNamed(name)) ?? [];
    return named.length > 0 && named.every((member) => labelOf(member.labels, DISPLAY_NAME) === name);
  };
  return names.every(hasNameLabel) ? { key: DISPLAY_NAME, operator: 'In', values: [...names] } : undefined;
}

function criteriaOf(step: DeclaredStep, { groups, members }: StrategyContext): Criteria {
  const groupSelector = groups.find(({ name }) => name === step.group)?.selector;
  const hasUnknownGroup = step.group !== undefined && !groupSelector;
  const nameLabel = step.clusters && namesAsLabel(step.clusters, members);
  const names = nameLabel ? undefined : step.clusters;
  const ofGroup = requirementsOf(groupSelector);
  return {
    name: step.name,
    requirements: [...step.requirements, ...ofGroup, ...toList(nameLabel)],
    ofGroup,
    names,
    hasOtherCriteria: names !== undefined || hasUnknownGroup,
  };
}

/**
 * A partition cannot exclude the clusters that an earlier step selects by name. That is harmless, because they have
 * finished by then, unless the partition's limit is a percentage of its size.
 */
function checkOverlap(
  strategy: Strategy,
  criteria: readonly Criteria[],
  requirements: readonly Requirement[],
  index: number,
  { members, complain }: StrategyContext,
): void {
  const step = strategy.steps[index];
  if (typeof step.maxUpdate !== 'string' || criteria[index].names) return;
  const narrowed = { ...step, requirements };
  const overlaps = (earlier: DeclaredStep, earlierIndex: number): boolean => {
    const other = criteria[earlierIndex];
    if (!other.hasOtherCriteria || !satisfiable([...requirements, ...other.requirements])) return false;
    return members?.some((member) => stepSelects(earlier, member) && stepSelects(narrowed, member)) ?? true;
  };
  const other = strategy.steps.slice(0, index).find(overlaps);
  if (!other) return;
  const shared = other.clusters ? formatList(other.clusters) : `the group ${quote(other.group)}`;
  complain({
    rule: 'strategy/unsupported',
    site: below(strategy.site, 'steps', index),
    message: `on Fleet, step ${quote(step.name)} cannot leave out ${shared}, which step ${quote(other.name)} takes`,
    consequence: `A partition cannot exclude a name or an undeclared group, so ${step.maxUpdate} would count those clusters too.`,
    fix: `label those clusters and select ${quote(other.name)} by that label, or give ${quote(step.name)} a count instead of a percentage`,
  });
}

function checkDeletionOrder({ reverseDeletion, site }: Strategy, complain: Complain): void {
  if (!reverseDeletion) return;
  complain({
    rule: 'strategy/unsupported',
    site,
    message: "Fleet has no deletion order, and a bundle uses this strategy with deletionOrder 'Reverse'",
    consequence: 'Deleting the bundle removes it from all clusters at once.',
    fix: 'give the bundle only the steps: `strategy: { steps: shared.steps }`',
  });
}

/** The same clusters once more. They count as unavailable until at most `tolerate` of them are unfinished. */
function barrierFor(partition: Partition, tolerate: DeclaredStep['tolerate'] = 0): Partition {
  return { ...partition, name: `${partition.name}-done`, maxUnavailable: tolerate };
}

function checkTolerance(strategy: Strategy, index: number, { names }: Criteria, context: StrategyContext): void {
  const { members = [], scope, complain } = context;
  const step = strategy.steps[index];
  if (!step.tolerate) return;
  const site = below(strategy.site, 'steps', index);
  if (names) {
    complain({
      rule: 'strategy/unsupported',
      site,
      message: `on Fleet, step ${quote(step.name)} cannot both name its clusters and tolerate some`,
      consequence: 'Each name gets a partition of its own, and partitions cannot share a tolerance.',
      fix: 'label those clusters, and select them by that label',
    });
    return;
  }
  const size = members.filter(
    (one) => meetsAll(scope, one.labels) && intendedStep(strategy.steps, one) === index,
  ).length;
  const tolerance = toleranceOf(step, size);
  const limit = Math.min(size, intendedLimit(step, size));
  if (size === 0 || tolerance < limit) return;
  complain({
    rule: 'strategy/invalid',
    site,
    message: `step ${quote(step.name)} tolerates ${tolerance} of its ${formatCount(size, 'cluster')} on Fleet, which is not below the ${limit} that it updates at a time`,
    consequence: 'The tolerated clusters could take every slot, or a release that fails on all of them would go on.',
    fix: 'lower `tolerate`, or raise `maxUpdate`. Fleet rounds a percentage down, but never below 1',
  });
}

/** The group and the selector of a step's partitions. A partition with no criteria at all would match nothing. */
function targetOf(step: DeclaredStep, { names, ofGroup }: Criteria, requirements: readonly Requirement[]): Target {
  const beyondGroup = requirements.filter((requirement) => !implies(ofGroup, [requirement]));
  const needsSelector = beyondGroup.length > 0 || (!names && !step.group);
  return defined({ clusterGroup: step.group, clusterSelector: needsSelector ? selectorOf(beyondGroup) : undefined });
}

/** A partition can name only one cluster, and partitions cannot share a limit. So a limit becomes batches of them. */
function partitionsByName(step: DeclaredStep, names: readonly string[], target: Target): Partition[] {
  const batchSize = intendedLimit(step, names.length);
  const partitions: Partition[] = [];
  for (let start = 0; start < names.length; start += batchSize) {
    const batch = names.slice(start, start + batchSize).map((clusterName) => ({
      name: names.length === 1 ? step.name : `${step.name}/${clusterName}`,
      clusterName,
      ...target,
    }));
    const isLastBatch = start + batchSize >= names.length;
    partitions.push(...batch, ...(isLastBatch ? [] : batch.map((one) => barrierFor(one))));
  }
  return partitions;
}

export function partitionSteps(strategy: Strategy, context: StrategyContext): PartitionedStep[] {
  checkDeletionOrder(strategy, context.complain);
  const criteria = strategy.steps.map((step) => criteriaOf(step, context));
  const disjoint = disjointSteps(criteria, context.scope, strategy.site, context.complain);
  return strategy.steps.map((step, index) => {
    checkOverlap(strategy, criteria, disjoint[index], index, context);
    checkTolerance(strategy, index, criteria[index], context);
    const { names } = criteria[index];
    const target = targetOf(step, criteria[index], disjoint[index]);
    if (names) return { step, partitions: partitionsByName(step, names, target) };
    return { step, partitions: [defined({ name: step.name, maxUnavailable: step.maxUpdate, ...target })] };
  });
}

/** Narrows every partition by `exclusions`. A cluster that is then in none keeps the deployment that it has. */
export function withoutHeldClusters(
  steps: readonly PartitionedStep[],
  exclusions: readonly Requirement[],
): readonly PartitionedStep[] {
  if (exclusions.length === 0) return steps;
  const narrow = (partition: Partition): Partition => ({
    ...partition,
    clusterSelector: selectorOf([...requirementsOf(partition.clusterSelector), ...exclusions]),
  });
  return steps.map(({ step, partitions }) => ({ step, partitions: partitions.map(narrow) }));
}

/** The partitions of a step, followed by a barrier for each one that does not have one yet. */
function withFinalBarriers({ step, partitions }: PartitionedStep, isLastStep: boolean): readonly Partition[] {
  const lastBarrier = partitions.findLastIndex(({ maxUnavailable }) => maxUnavailable === 0);
  const lastBatch = partitions.slice(lastBarrier + 1);
  // The last step needs no barrier. But only their barriers show a reader that several partitions are one step.
  if (isLastStep && lastBatch.length <= 1) return partitions;
  return [...partitions, ...lastBatch.map((partition) => barrierFor(partition, step.tolerate))];
}

/** The partitions of the steps before `gate`, with barriers between them. A gate on the first step pauses the bundle. */
export function lowerPartitions(
  steps: readonly PartitionedStep[],
  gate?: PendingGate,
): Pick<FleetYaml, 'paused' | 'rolloutStrategy'> {
  if (steps.length === 0) return {};
  const gateIndex = steps.findIndex(({ step }) => step.name === gate?.step);
  // Without any partitions Fleet would put every cluster in one, so the first step stays and the bundle is paused.
  const included = gateIndex < 0 ? steps : steps.slice(0, Math.max(1, gateIndex));
  const partitions = included.flatMap((step, index) => withFinalBarriers(step, index === included.length - 1));
  return gateIndex === 0 ? { rolloutStrategy: { partitions }, paused: true } : { rolloutStrategy: { partitions } };
}
