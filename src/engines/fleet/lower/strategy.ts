import { defined, digText } from '../../../base/data';
import { below } from '../../../base/position';
import { formatList, quote } from '../../../base/text';
import { labelOf, requirementsOf, selectorOf } from '../../../kube/selector';
import { implies, satisfiable } from '../../../kube/selector-logic';
import type { LabelSelectorRequirement as Requirement } from '../../../kube/types';
import { disjointSteps, type LabelledStep } from '../../../model/disjoint-steps';
import type { Complain } from '../../../model/finding';
import type { PendingGate } from '../../../model/intent';
import type { ClusterGroup } from '../../../model/inventory';
import { type DeclaredStep, intendedStep, type Strategy } from '../../../model/strategy';
import type { Member } from '../clusters';
import { DISPLAY_NAME } from '../kinds';
import type { FleetYaml, Partition, Target } from '../types';

export interface StrategyContext {
  /** What is known about the labels of every cluster that the bundle targets. */
  readonly scope: readonly Requirement[];
  readonly groups: readonly ClusterGroup[];
  /** The clusters of the workspace, where an inventory is known. */
  readonly members: readonly Member[] | undefined;
  readonly complain: Complain;
}

/** A step as the partitions that do its work: one, or one for each named cluster. */
export interface PartitionedStep {
  readonly step: DeclaredStep;
  readonly parts: readonly Partition[];
}

/** Names can be negated, and share a limit, only through the label in which Rancher repeats them. */
function namesAsLabel(names: readonly string[], members: readonly Member[] | undefined): Requirement | undefined {
  const labelled = (name: string): boolean => {
    const named = members?.filter((member) => member.isNamed(name)) ?? [];
    return named.length > 0 && named.every((member) => labelOf(member.labels, DISPLAY_NAME) === name);
  };
  return names.every(labelled) ? { key: DISPLAY_NAME, operator: 'In', values: [...names] } : undefined;
}

interface Criteria extends LabelledStep {
  /** Those of `requirements` that the partition's group already stands for. */
  readonly ofGroup: readonly Requirement[];
  readonly names?: readonly string[];
}

function criteriaOf(step: DeclaredStep, { groups, members }: StrategyContext): Criteria {
  const selector = groups.find(({ name }) => name === step.group)?.selector;
  const label = step.clusters && namesAsLabel(step.clusters, members);
  const names = label ? undefined : step.clusters;
  const ofGroup = requirementsOf(selector);
  return {
    name: step.name,
    requirements: [...step.requirements, ...ofGroup, ...(label ? [label] : [])],
    ofGroup,
    names,
    opaque: Boolean(names) || (step.group !== undefined && !selector),
  };
}

/**
 * A step by name cannot be negated. A later partition may hold its clusters too, which is harmless, as they are done
 * by then, unless that partition's limit is a percentage of its size.
 */
function checkOverlap(
  strategy: Strategy,
  criteria: readonly Criteria[],
  disjoint: readonly Requirement[],
  index: number,
  { members, complain }: StrategyContext,
): void {
  const step = strategy.steps[index];
  if (typeof step.maxUpdate !== 'string' || criteria[index].names) return;
  const own = [{ ...step, requirements: disjoint }];
  const counted = (earlier: DeclaredStep): boolean =>
    members?.some((member) => intendedStep([earlier], member) === 0 && intendedStep(own, member) === 0) ?? true;
  const other = strategy.steps
    .slice(0, index)
    .find(
      (earlier, at) =>
        criteria[at].opaque && satisfiable([...disjoint, ...criteria[at].requirements]) && counted(earlier),
    );
  if (!other) return;
  complain({
    rule: 'strategy/unsupported',
    site: below(strategy.site, 'steps', index),
    message: `on Fleet, step ${quote(step.name)} cannot leave out ${other.clusters ? formatList(other.clusters) : `the group ${quote(other.group)}`}, which step ${quote(other.name)} takes`,
    consequence: `A partition cannot exclude a name or an undeclared group, so ${step.maxUpdate} would count those clusters too.`,
    fix: `label those clusters and select ${quote(other.name)} by that label, or give ${quote(step.name)} a count in place of a percentage`,
  });
}

export function partitionSteps(strategy: Strategy, context: StrategyContext): PartitionedStep[] {
  const { complain } = context;
  if (strategy.reverseDeletion) {
    complain({
      rule: 'strategy/unsupported',
      site: strategy.site,
      message: "Fleet has no deletion order, and a bundle uses this strategy with deletionOrder 'Reverse'",
      consequence: 'Deleting the bundle removes it from all clusters at once.',
      fix: 'give the bundle the steps alone: `strategy: { steps: shared.steps }`',
    });
  }
  const criteria = strategy.steps.map((step) => criteriaOf(step, context));
  const disjoint = disjointSteps(criteria, context.scope, strategy.site, complain);
  return strategy.steps.map((step, index) => {
    checkOverlap(strategy, criteria, disjoint[index], index, context);
    const { names, ofGroup } = criteria[index];
    const rest = disjoint[index].filter((item) => !implies(ofGroup, [item]));
    const target: Target = defined({
      clusterGroup: step.group,
      clusterSelector: rest.length > 0 || (!names && !step.group) ? selectorOf(rest) : undefined,
    });
    if (!names) return { step, parts: [defined({ name: step.name, maxUnavailable: step.maxUpdate, ...target })] };
    const covers =
      typeof step.maxUpdate === 'number' ? step.maxUpdate >= names.length : (step.maxUpdate ?? '100%') === '100%';
    // The parts of a union cannot share a limit, so a limited step by name goes in batches, each behind a barrier.
    const batch = covers
      ? names.length
      : typeof step.maxUpdate === 'number'
        ? step.maxUpdate
        : Math.max(1, Math.floor((Number.parseInt(String(step.maxUpdate), 10) * names.length) / 100));
    const parts = names.map((clusterName) => ({
      name: names.length === 1 ? step.name : `${step.name}/${clusterName}`,
      clusterName,
      ...target,
    }));
    return {
      step,
      parts: parts.flatMap((part, at) =>
        (at + 1) % batch === 0 && at + 1 < parts.length
          ? [part, ...parts.slice(at + 1 - batch, at + 1).map(barrier)]
          : [part],
      ),
    };
  });
}

/** The same clusters with a limit of 0: it starts nothing, and counts as unavailable until all of them are done. */
function barrier(partition: Partition): Partition {
  return { ...partition, name: `${partition.name}-done`, maxUnavailable: 0 };
}

/** The first gate that `approved` does not open for this digest. */
export function pendingGate(
  steps: readonly PartitionedStep[],
  approved: Readonly<Record<string, string>> | undefined,
  digest: string,
): PendingGate | undefined {
  const gated = steps.find(({ step }) => step.manual && digText(approved, step.name) !== digest);
  return gated && { step: gated.step.name, digest };
}

/** The partitions of the steps before `gate`, with barriers between them. A gate on the first step pauses the bundle. */
export function lowerPartitions(
  steps: readonly PartitionedStep[],
  gate?: PendingGate,
): Pick<FleetYaml, 'paused' | 'rolloutStrategy'> {
  if (steps.length === 0) return {};
  const gated = steps.findIndex(({ step }) => step.name === gate?.step);
  // With no partitions at all Fleet would make one of every cluster, so the first step stays, behind `paused`.
  const open = gated < 0 ? steps : steps.slice(0, Math.max(1, gated));
  const partitions = open.flatMap(({ parts }, index) => {
    const unbarred = parts.slice(parts.findLastIndex((part) => part.maxUnavailable === 0) + 1);
    // The last step needs no barrier, but the parts of a union are only seen to be one step by theirs.
    return index < open.length - 1 || unbarred.length > 1 ? [...parts, ...unbarred.map(barrier)] : parts;
  });
  return { rolloutStrategy: { partitions }, ...(gated === 0 && { paused: true }) };
}
