import type { Path } from '../base/data';
import { quote } from '../base/text';
import { labelKeyFault, labelValueFault } from './names';
import type { LabelSelector, LabelSelectorRequirement, Labels } from './types';

export const OPERATORS = ['In', 'NotIn', 'Exists', 'DoesNotExist'];

export function labelOf(labels: Readonly<Labels> | undefined, key: string): string | undefined {
  const value = labels?.[key];
  return typeof value === 'string' ? value : undefined;
}

/** A selector as one list of requirements: first its `matchLabels`, then its `matchExpressions`. */
export function requirementsOf(selector: LabelSelector | undefined): LabelSelectorRequirement[] {
  const labels = Object.entries(selector?.matchLabels ?? {});
  const fromLabels = labels.map(([key, value]) => ({ key, operator: 'In', values: [value] }));
  return [...fromLabels, ...(selector?.matchExpressions ?? [])];
}

/** The shortest selector with these requirements. */
export function selectorOf(requirements: readonly LabelSelectorRequirement[]): LabelSelector {
  const labels = new Map<string, string>();
  const expressions: LabelSelectorRequirement[] = [];
  for (const requirement of requirements) {
    const { key, operator, values } = requirement;
    if (operator === 'In' && values?.length === 1 && !labels.has(key)) labels.set(key, values[0]);
    else expressions.push(requirement);
  }
  return {
    ...(labels.size > 0 && { matchLabels: Object.fromEntries(labels) }),
    ...(expressions.length > 0 && { matchExpressions: expressions }),
  };
}

/** Whether the value of a label meets a requirement. The value is undefined if the label is absent. */
export function holds({ operator, values }: LabelSelectorRequirement, value: string | undefined): boolean {
  if (operator === 'Exists') return value !== undefined;
  if (operator === 'DoesNotExist') return value === undefined;
  const isListed = value !== undefined && Boolean(values?.includes(value));
  if (operator === 'In') return isListed;
  if (operator === 'NotIn') return !isListed;
  return false;
}

export function meetsAll(
  requirements: readonly LabelSelectorRequirement[],
  labels: Readonly<Labels> | undefined,
): boolean {
  return requirements.every((item) => holds(item, labelOf(labels, item.key)));
}

/** Returns a test for labels. As in Kubernetes, all requirements must be met, and an empty selector matches everything. */
export function matcher(selector: LabelSelector | undefined): (labels: Readonly<Labels> | undefined) => boolean {
  const requirements = requirementsOf(selector);
  return (labels) => meetsAll(requirements, labels);
}

export interface SelectorFault {
  readonly path: Path;
  readonly message: string;
}

/**
 * The reasons why Kubernetes would reject a selector.
 * Pass `'any'` for the post selector of an ApplicationSet's generator, which accepts any text as a value.
 */
export function selectorFaults(
  selector: LabelSelector | undefined,
  allowedValues: 'labels' | 'any' = 'labels',
): SelectorFault[] {
  const labelCount = Object.keys(selector?.matchLabels ?? {}).length;
  return requirementsOf(selector).flatMap((requirement, index) => {
    const message = requirementFault(requirement, allowedValues);
    if (!message) return [];
    const path = index < labelCount ? ['matchLabels', requirement.key] : ['matchExpressions', index - labelCount];
    return [{ path, message }];
  });
}

function requirementFault(
  { key, operator, values = [] }: LabelSelectorRequirement,
  allowedValues: 'labels' | 'any',
): string | undefined {
  const keyFault = labelKeyFault(key);
  if (keyFault) return `the label key ${quote(key)} ${keyFault}`;
  if (!OPERATORS.includes(operator)) return `the operator ${quote(operator)} is not one of ${OPERATORS.join(', ')}`;
  const needsValues = operator === 'In' || operator === 'NotIn';
  if (needsValues && values.length === 0) return `${operator} on ${quote(key)} needs at least one value`;
  if (!needsValues && values.length > 0) return `${operator} on ${quote(key)} takes no values`;
  if (allowedValues === 'any') return undefined;
  for (const value of values) {
    const valueFault = labelValueFault(value);
    if (valueFault) return `the label value ${quote(value)} ${valueFault}`;
  }
  return undefined;
}

function requirementText({ key = '', operator = '', values = [] }: Partial<LabelSelectorRequirement>): string {
  if (operator === 'Exists') return key;
  if (operator === 'DoesNotExist') return `!${key}`;
  if (values.length === 1 && operator === 'In') return `${key}=${values[0]}`;
  if (values.length === 1 && operator.endsWith('In')) return `${key}!=${values[0]}`;
  return `${key} ${operator.toLowerCase()} (${values.join(', ')})`;
}

/** Formats requirements in the syntax of `kubectl --selector`. */
export function selectorText(requirements: readonly Partial<LabelSelectorRequirement>[]): string {
  return requirements.map(requirementText).join(', ') || 'everything';
}
