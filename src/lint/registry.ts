import { cached, sortedBy } from '../base/data';
import { InputError } from '../base/errors';
import type { Position } from '../base/position';
import { didYouMean, quote } from '../base/text';
import { ENGINES } from '../engines';
import type { Engine } from '../model/engine';
import type { Repository } from '../model/repository';
import type { Rule } from '../model/rule';
import { SHARED_RULES } from './rules';

// Finds rules by id. An engine's rules are loaded only when they are needed.

function withSharedRules(engines: readonly Engine[]): Rule[] {
  return sortedBy([...SHARED_RULES, ...engines.flatMap(({ rules }) => rules)], ({ id }) => id);
}

/** The shared rules and those of the engines that a repository has files for, sorted by id. */
export const rulesFor = cached((repository: Repository): Rule[] => withSharedRules(repository.engines()));

/** Every rule, sorted by id. This loads every engine. */
export function allRules(): Rule[] {
  return withSharedRules(ENGINES.map((entry) => entry.load()));
}

const rulesById = cached((repository: Repository) => new Map(rulesFor(repository).map((rule) => [rule.id, rule])));

/** Looks among the repository's own engines first, and loads the other engines only if the rule is not there. */
export function findRule(id: string, repository?: Repository): Rule | undefined {
  return (repository && rulesById(repository).get(id)) ?? allRules().find((rule) => rule.id === id);
}

/** `did you mean "x"? ` for an id that no rule has, or an empty string if no id is similar. */
export function suggestRule(id: string): string {
  const ids = allRules().map((rule) => rule.id);
  return didYouMean(id, ids);
}

/** The error for an id that no rule has. */
export function unknownRuleError(id: string, position?: Position): InputError {
  return new InputError(`there is no rule ${quote(id)}; ${suggestRule(id)}\`waves explain\` lists the rules`, position);
}
