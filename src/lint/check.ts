import { dig, groupBy, startsWith } from '../base/data';
import { InputError } from '../base/errors';
import { positionOf } from '../base/position';
import { tracked } from '../base/progress';
import { didYouMean, quote } from '../base/text';
import { APPLICATION_SET } from '../engines/argocd/kinds';
import { leavesOf } from '../engines/argocd/parameters';
import { Document } from '../kube/manifest';
import { hasPlaceholder, isPlaceholderName } from '../kube/placeholders';
import type { Finding, Problem } from '../model/finding';
import type { IndexedRepository } from '../repository/repository';
import { sortFindings, toFindings } from './findings';
import { RULES, RULES_BY_ID } from './rules';
import { applySuppressions } from './suppressions';

/** Drops what only follows from another finding on the same object. */
function causesOnly(problems: readonly Problem[]): Problem[] {
  return [...groupBy(problems, ({ site }) => site.source).values()].flatMap((own) => {
    const fired = new Set(own.filter(({ severity }) => severity !== 'info').map(({ rule }) => rule));
    const claims = own.flatMap((problem) => problem.claims ?? []);
    const isClaimed = ({ rule, site }: Problem): boolean =>
      rule.startsWith('schema/') && claims.some((claim) => startsWith(site.path, claim));
    return own.filter(
      (problem) => !isClaimed(problem) && !RULES_BY_ID.get(problem.rule)?.yieldsTo?.some((id) => fired.has(id)),
    );
  });
}

/** Whether a finding rests on text that some other tool has yet to fill in or patch. */
function isPremature(repository: IndexedRepository, { rule, site: { source, path } }: Problem): boolean {
  if (!(source instanceof Document) || repository.outputOf(source.file) || rule === 'wave/in-template') return false;
  const value = dig(source.raw, ...path);
  const isName = /^(metadata,name(space)?|name)$/.test(path.join());
  if (rule === 'schema/invalid' && isName && isPlaceholderName(value)) return true;
  const ownsBraces = source.kind === 'ApplicationSet' && /^(template|generators)/.test(String(path[1]));
  if (
    rule !== 'appset/template' &&
    hasPlaceholder(typeof value === 'string' || /^(fleet|graph)\//.test(rule) ? value : undefined, !ownsBraces)
  )
    return true;
  if (!RULES_BY_ID.get(rule)?.needsFinalForm) return false;
  const inputs = [dig(source.raw, 'spec', 'generators'), dig(source.raw, 'spec', 'template', 'metadata', 'labels')];
  return (
    repository.isUnfinished(source) ||
    hasPlaceholder(dig(source.raw, 'spec', 'strategy'), source.kind === 'ApplicationSet') ||
    (rule !== 'appset/template' && hasPlaceholder(inputs, false))
  );
}

/** Cluster Secrets that happen to be in the repository may be another installation's, so they prove nothing. */
function softened(repository: IndexedRepository, problem: Problem): Problem {
  const {
    rule,
    site: { source },
  } = problem;
  const usesClusters =
    source instanceof Document &&
    APPLICATION_SET.has(source) &&
    leavesOf(APPLICATION_SET.read(source).value.spec.generators).some(({ clusters }) => clusters);
  const isGuess =
    usesClusters &&
    RULES_BY_ID.get(rule)?.needsFinalForm &&
    rule !== 'appset/step-label' &&
    repository.inventoryFor(source.file)?.partial;
  return isGuess ? { ...problem, severity: 'info' } : problem;
}

function checkRuleNames({ settings, options }: IndexedRepository): void {
  const unknown = Object.keys(settings.rules ?? {}).find((id) => !RULES_BY_ID.has(id));
  if (unknown === undefined) return;
  throw new InputError(
    `there is no rule ${quote(unknown)}; ${didYouMean(unknown, RULES_BY_ID.keys())}\`waves explain\` lists them`,
    options.configuration.source?.locate(['rules', unknown], 'key'),
  );
}

export interface Checked {
  readonly findings: Finding[];
  /** How many findings a comment or a construct's `suppress` hid. */
  readonly suppressed: number;
}

/** Turns problems into findings, less those that are suppressed. */
export function reportable(repository: IndexedRepository, problems: readonly Problem[], withIdle = true): Checked {
  const isExcused = ({ rule, site: { source } }: Problem): boolean =>
    source instanceof Document && Boolean(repository.intentOf(source)?.suppressions?.[rule]);
  const fatal = toFindings(
    problems.filter(({ isFatal }) => isFatal),
    {},
  );
  const others = problems.filter(({ isFatal }) => !isFatal);
  const findings = toFindings(
    others.filter((problem) => !isExcused(problem)),
    repository.settings,
  );
  const { kept, problems: idle } = applySuppressions(repository, findings);
  return {
    findings: sortFindings([...fatal, ...kept, ...toFindings(withIdle ? idle : [], repository.settings)]),
    suppressed: others.filter(isExcused).length + findings.length - kept.length,
  };
}

/** Runs every rule. `lowering` holds the problems that came up before there were manifests. */
export function check(repository: IndexedRepository, lowering: readonly Problem[] = []): Checked {
  checkRuleNames(repository);
  const active = RULES.filter(({ id }) => repository.settings.rules?.[id] !== 'off');
  const found = Array.from(tracked('checking rule', active), ({ id, check }) =>
    Array.from(check?.(repository) ?? [], (report): Problem => ({ ...report, rule: id })),
  ).flat();
  // A rendered object belongs both to its kustomization and to the file that it came from.
  const isSelected = ({ site, related = [] }: Problem): boolean =>
    [site, ...related.map((other) => other.site)].some(({ source }) => repository.isSelected(source.file)) ||
    (repository.options.render !== undefined && repository.isSelected(positionOf(site).file));
  return reportable(repository, [
    ...lowering,
    ...causesOnly(found)
      .filter((problem) => isSelected(problem) && !isPremature(repository, problem))
      .map((problem) => softened(repository, problem)),
  ]);
}
