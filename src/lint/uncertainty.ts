import type { Path } from '../base/data';
import { dig } from '../base/data';
import { Document } from '../kube/manifest';
import { hasPlaceholder, isPlaceholderName } from '../kube/placeholders';
import type { Problem } from '../model/finding';
import type { Repository } from '../model/repository';
import type { Rule } from '../model/rule';
import { kindsOf } from '../repository/manifests';

// A finding may depend on text that another tool will fill in or patch later, or on something that waves only guesses.

const NAME_FIELDS = ['metadata.name', 'metadata.namespace', 'name'];

/** Whether the text that a finding points at has a placeholder. */
function pointsAtPlaceholder(repository: Repository, rule: Rule, document: Document, path: Path): boolean {
  const value = dig(document.raw, ...path);
  if (rule.id === 'schema/invalid' && NAME_FIELDS.includes(path.join('.')) && isPlaceholderName(value)) return true;
  if (rule.placeholders === 'expected') return false;
  if (typeof value !== 'string' && rule.placeholders !== 'nested') return false;
  const kind = kindsOf(repository).find(({ name }) => name === document.kind);
  const controllerFillsBraces = kind?.options.isTemplate?.(path) ?? false;
  return hasPlaceholder(value, !controllerFillsBraces);
}

/** Drops a problem that depends on a placeholder or an unapplied patch. One that depends on a guess becomes info. */
export function dropOrDowngrade(repository: Repository, rule: Rule, problem: Problem): Problem | undefined {
  const { source, path } = problem.site;
  if (!(source instanceof Document)) return problem;
  // What synth wrote is final.
  const mayChange = !repository.outputOf(source.file) && rule.placeholders !== 'irrelevant';
  if (mayChange && pointsAtPlaceholder(repository, rule, source, path)) return undefined;
  if (!rule.needsFinalForm) return problem;
  const doubts = repository.engines().map((engine) => engine.doubtAbout?.(source, rule, repository));
  if (mayChange && (repository.isUnfinished(source) || doubts.includes('placeholder'))) return undefined;
  return doubts.includes('guess') ? { ...problem, severity: 'info', autofix: undefined } : problem;
}
