import { allRules, findRule, unknownRuleError } from '../lint/registry';
import type { Rule } from '../model/rule';

/** The rule with an id, or every rule. */
export function explain(id?: string): Rule[] {
  if (id === undefined) return allRules();
  const rule = findRule(id);
  if (!rule) throw unknownRuleError(id);
  return [rule];
}
