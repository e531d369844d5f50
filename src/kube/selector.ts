import type { Path } from '../base/data';
import { quote } from '../base/text';
import { labelKeyFault, labelValueFault } from './names';
import type { LabelSelector, LabelSelectorRequirement, Labels } from './types';

export const OPERATORS = ['In', 'NotIn', 'Exists', 'DoesNotExist'];

export function labelOf(labels: Readonly<Labels> | undefined, key: string): string | undefined {
  const value = labels?.[key];
  return typeof value === 'string' ? value : undefined;
}

export function requirementsOf(selector: LabelSelector | undefined): LabelSelectorRequirement[] {
  const equal = Object.entries(selector?.matchLabels ?? {});
  return [
    ...equal.map(([key, value]) => ({ key, operator: 'In', values: [value] })),
    ...(selector?.matchExpressions ?? []),
  ];
}

/** The shortest selector with these requirements. */
export function selectorOf(requirements: readonly LabelSelectorRequirement[]): LabelSelector {
  const equal = new Map<string, string>();
  const rest: LabelSelectorRequirement[] = [];
  for (const item of requirements) {
    if (item.operator === 'In' && item.values?.length === 1 && !equal.has(item.key))
      equal.set(item.key, item.values[0]);
    else rest.push(item);
  }
  return {
    ...(equal.size > 0 && { matchLabels: Object.fromEntries(equal) }),
    ...(rest.length > 0 && { matchExpressions: rest }),
  };
}

export function holds({ operator, values }: LabelSelectorRequirement, value: string | undefined): boolean {
  if (operator === 'Exists') return value !== undefined;
  if (operator === 'DoesNotExist') return value === undefined;
  const listed = value !== undefined && Boolean(values?.includes(value));
  return operator === 'In' ? listed : operator === 'NotIn' && !listed;
}

export function meetsAll(
  requirements: readonly LabelSelectorRequirement[],
  labels: Readonly<Labels> | undefined,
): boolean {
  return requirements.every((item) => holds(item, labelOf(labels, item.key)));
}

/** A test with Kubernetes' meaning: requirements are ANDed, and an empty selector matches everything. */
export function matcher(selector: LabelSelector | undefined): (labels: Readonly<Labels> | undefined) => boolean {
  const requirements = requirementsOf(selector);
  return (labels) => meetsAll(requirements, labels);
}

export interface SelectorFault {
  readonly path: Path;
  readonly message: string;
}

/** What makes Kubernetes refuse a selector. Argo CD's post selectors take any text as a value. */
export function selectorFaults(
  selector: LabelSelector | undefined,
  values: 'labels' | 'any' = 'labels',
): SelectorFault[] {
  const equal = Object.keys(selector?.matchLabels ?? {});
  return requirementsOf(selector).flatMap((item, index) => {
    const message = requirementFault(item, values);
    const path = index < equal.length ? ['matchLabels', item.key] : ['matchExpressions', index - equal.length];
    return message ? [{ path, message }] : [];
  });
}

function requirementFault(
  { key, operator, values = [] }: LabelSelectorRequirement,
  kind: 'labels' | 'any',
): string | undefined {
  const badKey = labelKeyFault(key);
  if (badKey) return `the label key ${quote(key)} ${badKey}`;
  if (!OPERATORS.includes(operator)) return `the operator ${quote(operator)} is not one of ${OPERATORS.join(', ')}`;
  if (operator.endsWith('In') !== values.length > 0)
    return `${operator} on ${quote(key)} ${values.length > 0 ? 'takes no values' : 'needs at least one value'}`;
  const bad = kind === 'labels' ? values.find(labelValueFault) : undefined;
  return bad === undefined ? undefined : `the label value ${quote(bad)} ${labelValueFault(bad)}`;
}

/** In the syntax of `kubectl --selector`. */
export function selectorText(requirements: readonly Partial<LabelSelectorRequirement>[]): string {
  const part = ({ key = '', operator = '', values = [] }: Partial<LabelSelectorRequirement>): string => {
    if (operator === 'Exists') return key;
    if (operator === 'DoesNotExist') return `!${key}`;
    if (values.length === 1 && operator.endsWith('In')) return `${key}${operator === 'In' ? '=' : '!='}${values[0]}`;
    return `${key} ${operator.toLowerCase()} (${values.join(', ')})`;
  };
  return requirements.map(part).join(', ') || 'everything';
}
