import { isData, sorted, toList, unique } from '../base/data';
import { below, type Site } from '../base/position';
import { quote } from '../base/text';
import { meetsAll, requirementsOf, selectorFaults } from '../kube/selector';
import type { LabelSelector, LabelSelectorRequirement } from '../kube/types';
import type { Complain } from './finding';
import { intendedField } from './schema-faults';

/** A label's value, any of several, or none of them. `not` also matches where the label is absent. */
export type LabelTest = string | readonly string[] | { readonly not: string | readonly string[] };

/** Tests that must all hold, such as `{ env: 'prod', region: { not: 'eu' } }`, or a Kubernetes label selector. */
export type Selector = Readonly<Record<string, LabelTest>> | LabelSelector;

export interface RolloutStep {
  /** Names the step in plans, Fleet partitions, approvals and pinned revisions. */
  readonly name: string;
  /**
   * Labels of the cluster, or fields of the list element. Earlier steps keep what they select.
   * @default everything that is left, unless `clusters` or `group` is given
   */
  readonly select?: Selector;
  /** Clusters by name. */
  readonly clusters?: readonly string[];
  /** The clusters of a group, from the `Inventory` or a `FleetRepo`. */
  readonly group?: string;
  /**
   * How many of the step's targets may be in flight. A percentage rounds down, to at least 1. 0 means `manual`.
   * @default the whole step at once
   */
  readonly maxUpdate?: number | `${number}%`;
  /**
   * This step, and all after it, waits for a person at every release.
   * @default false
   */
  readonly manual?: boolean;
}

export interface RolloutStrategyProps {
  /** In the order in which they roll. Required, unless `allAtOnce` is set. */
  readonly steps?: readonly RolloutStep[];
  /** No order at all: the manifests get no strategy. */
  readonly allAtOnce?: boolean;
  /** Shown by `waves plan`. */
  readonly description?: string;
  /**
   * `Reverse` deletes the last step first when an ApplicationSet is deleted. Fleet has no equivalent.
   * @default 'AllAtOnce'
   */
  readonly deletionOrder?: 'AllAtOnce' | 'Reverse';
}

/** A step, checked and in one form. */
export interface DeclaredStep {
  readonly name: string;
  readonly requirements: readonly LabelSelectorRequirement[];
  readonly clusters?: readonly string[];
  readonly group?: string;
  readonly maxUpdate?: number | string;
  readonly manual?: boolean;
  /** In a stack, the step of the strategy that this is one level of. */
  readonly stage?: string;
  /** From the `revisions` of a set. */
  readonly revision?: string;
}

export interface Strategy {
  /** Empty for all at once. */
  readonly steps: readonly DeclaredStep[];
  readonly description?: string;
  readonly reverseDeletion: boolean;
  readonly site: Site;
}

/** Reports keys that TypeScript would refuse, since tsx and spreads let them through. */
export function checkKeys(value: object, known: readonly string[], what: string, site: Site, complain: Complain): void {
  for (const key of Object.keys(value).filter((name) => !known.includes(name))) {
    const intended = intendedField(key, known, value);
    const fix = `${intended ? `did you mean ${quote(intended)}? ` : ''}The options are ${known.join(', ')}`;
    complain({
      rule: 'schema/unknown-field',
      site,
      message: `${what} has no option ${quote(key)}`,
      consequence: 'It would be ignored.',
      fix,
      about: key,
    });
  }
}

const isTextList = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((item) => typeof item === 'string');

/** The requirements of a selector in either form. */
export function readSelector(
  selector: Selector | undefined,
  what: string,
  site: Site,
  complain: Complain,
): LabelSelectorRequirement[] {
  const fault = (message: string): [] => {
    const fix = "write labels as { env: 'prod' }, { env: ['dev', 'qa'] } or { env: { not: 'prod' } }";
    complain({
      rule: 'schema/invalid',
      site,
      message: `${what}: ${message}`,
      consequence: 'It would not select what was meant.',
      fix,
      isFatal: true,
    });
    return [];
  };
  if (selector !== undefined && !isData(selector))
    return fault(`a selector must be a map of labels, and is ${quote(selector)}`);
  const { matchLabels, matchExpressions, ...tests } = (selector ?? {}) as LabelSelector;
  const requirements = requirementsOf({ matchLabels, matchExpressions });
  for (const key of sorted(Object.keys(tests))) {
    const test: unknown = (tests as Record<string, unknown>)[key];
    const values = toList(isData(test) && Object.keys(test).length === 1 && 'not' in test ? test.not : test);
    if (!isTextList(values) || test === undefined)
      return fault(`the value of ${quote(key)} must be text, and is ${quote(test)}`);
    requirements.push({ key, operator: isData(test) ? 'NotIn' : 'In', values: unique(values) });
  }
  const [first] = selectorFaults({ matchExpressions: requirements });
  return first ? fault(first.message) : requirements;
}

function limitFault(limit: unknown): string | undefined {
  if (limit === undefined || (Number.isInteger(limit) && Number(limit) >= 0 && Number(limit) < 2 ** 31))
    return undefined;
  if (typeof limit === 'string' && /^([1-9]\d?|100)%$/.test(limit)) return undefined;
  if (limit === '0%' || limit === '0') return 'for a gate, write `manual: true`';
  return "give a whole number, without quotes, or a whole percentage from '1%' to '100%'";
}

const STEP_KEYS = ['name', 'select', 'clusters', 'group', 'maxUpdate', 'manual'];

function readStep(step: RolloutStep, site: Site, complain: Complain): DeclaredStep {
  const what = `step ${quote(step.name)}`;
  const invalid = (message: string, fix: string): void => complain({ rule: 'strategy/invalid', site, message, fix });
  checkKeys(step, STEP_KEYS, what, site, complain);
  if (typeof step.name !== 'string' || step.name === '')
    invalid(`step ${Number(site.path.at(-1)) + 1} has no name`, 'give it a `name`');
  const fix = limitFault(step.maxUpdate);
  if (fix)
    invalid(
      `maxUpdate of ${what} is ${quote(step.maxUpdate)}, which is no count or percentage that the controllers read as written`,
      fix,
    );
  const named = isTextList(step.clusters) && step.clusters.length > 0 && !step.clusters.includes('');
  if (step.clusters !== undefined && !named)
    invalid(
      `clusters of ${what} must be a list of names, and is ${quote(step.clusters)}`,
      'name at least one cluster, or use `select` for labels',
    );
  if (!['undefined', 'boolean'].includes(typeof step.manual))
    invalid(`manual of ${what} is ${quote(step.manual)}`, 'write true or false');
  return {
    name: String(step.name),
    requirements: readSelector(step.select, what, site, complain),
    ...(named && { clusters: sorted(unique(step.clusters ?? [])) }),
    ...(step.group !== undefined && { group: step.group }),
    ...(Boolean(step.maxUpdate) && { maxUpdate: step.maxUpdate }),
    ...((step.manual === true || step.maxUpdate === 0) && { manual: true }),
  };
}

/** Checks what a user declared. The result is undefined if there was a problem. */
export function readStrategy(props: RolloutStrategyProps, site: Site, onProblem: Complain): Strategy | undefined {
  let sound = true;
  const complain: Complain = (problem) => {
    sound = false;
    onProblem({ ...problem, isFatal: true });
  };
  const invalid = (message: string, fix: string): void => complain({ rule: 'strategy/invalid', site, message, fix });
  checkKeys(props, ['steps', 'allAtOnce', 'description', 'deletionOrder'], 'a strategy', site, complain);
  const steps = toList(props.steps).map((step, index) => readStep(step ?? {}, below(site, 'steps', index), complain));
  if (steps.length === 0 && !props.allAtOnce)
    invalid('the strategy has no steps', 'add `steps`, or set `allAtOnce: true`');
  if (steps.length > 0 && props.allAtOnce)
    invalid('the strategy has both `steps` and `allAtOnce`', 'remove one of them');
  for (const [index, { name }] of steps.entries()) {
    if (steps.findIndex((step) => step.name === name) < index)
      invalid(`two steps are named ${quote(name)}`, 'give each step its own name');
  }
  const reverseDeletion = props.deletionOrder === 'Reverse';
  if (!reverseDeletion && (props.deletionOrder ?? 'AllAtOnce') !== 'AllAtOnce')
    invalid(`deletionOrder is ${quote(props.deletionOrder)}`, "write 'Reverse' or 'AllAtOnce'");
  if (reverseDeletion && props.allAtOnce)
    invalid('an all-at-once strategy has no steps to delete in reverse', 'add `steps`, or remove `deletionOrder`');
  return sound ? { steps, description: props.description, reverseDeletion, site } : undefined;
}

/** What a step can tell about a target. */
export interface Selectable {
  readonly labels: Readonly<Record<string, string>> | undefined;
  isNamed(name: string): boolean;
  isIn(group: string): boolean;
}

/** The index of the first step that selects a target, or -1. */
export function intendedStep(steps: readonly DeclaredStep[], target: Selectable): number {
  return steps.findIndex(
    (step) =>
      meetsAll(step.requirements, target.labels) &&
      (step.clusters?.some(target.isNamed) ?? true) &&
      (step.group === undefined || target.isIn(step.group)),
  );
}

/** How many of a step's `size` targets its strategy lets be in flight. */
export function intendedLimit({ maxUpdate }: DeclaredStep, size: number): number {
  return typeof maxUpdate === 'string'
    ? Math.max(1, Math.floor((Number.parseInt(maxUpdate, 10) * size) / 100))
    : (maxUpdate ?? size);
}
