import { isData, sorted, toList, unique } from '../base/data';
import type { Site } from '../base/position';
import { quote } from '../base/text';
import { requirementsOf, selectorFaults } from '../kube/selector';
import type { LabelSelector, LabelSelectorRequirement, Selector } from '../kube/types';
import type { Complain } from './finding';

export function isTextList(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === 'string');
}

/** The requirement for one `LabelTest`, or undefined if `test` is not one. */
function toRequirement(key: string, test: unknown): LabelSelectorRequirement | undefined {
  const isNegated = isData(test) && Object.keys(test).length === 1 && 'not' in test;
  const values = toList(isNegated ? test.not : test);
  if (test === undefined || !isTextList(values)) return undefined;
  return { key, operator: isNegated ? 'NotIn' : 'In', values: unique(values) };
}

/** The requirements of a selector in either form. If it is invalid, this reports why and returns none. */
export function readSelector(
  selector: Selector | undefined,
  subject: string,
  site: Site,
  complain: Complain,
): LabelSelectorRequirement[] {
  const reportInvalid = (message: string): [] => {
    complain({
      rule: 'schema/invalid',
      site,
      message: `${subject}: ${message}`,
      consequence: 'It would not select what was meant.',
      fix: "write labels as { env: 'prod' }, { env: ['dev', 'qa'] } or { env: { not: 'prod' } }",
      isFatal: true,
    });
    return [];
  };
  if (selector === undefined) return [];
  if (!isData(selector)) return reportInvalid(`a selector must be a map of labels, and is ${quote(selector)}`);
  const { matchLabels, matchExpressions, ...tests } = selector as LabelSelector & Record<string, unknown>;
  const requirements = requirementsOf({ matchLabels, matchExpressions });
  for (const key of sorted(Object.keys(tests))) {
    const requirement = toRequirement(key, tests[key]);
    if (!requirement) return reportInvalid(`the value of ${quote(key)} must be text, and is ${quote(tests[key])}`);
    requirements.push(requirement);
  }
  const [fault] = selectorFaults({ matchExpressions: requirements });
  return fault ? reportInvalid(fault.message) : requirements;
}
