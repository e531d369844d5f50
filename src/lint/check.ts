import { groupBy, startsWith } from '../base/data';
import { positionOf } from '../base/position';
import { tracked } from '../base/progress';
import { Document } from '../kube/manifest';
import type { Finding, Problem } from '../model/finding';
import type { Repository } from '../model/repository';
import type { Rule } from '../model/rule';
import type { IndexedRepository } from '../repository/repository';
import { sortFindings, toFindings } from './findings';
import { findRule, rulesFor, unknownRuleError } from './registry';
import { applySuppressions } from './suppressions';
import { dropOrDowngrade } from './uncertainty';

/** Drops each problem that only follows from another one on the same object. */
function withoutConsequences(repository: Repository, problems: readonly Problem[]): Problem[] {
  return [...groupBy(problems, ({ site }) => site.source).values()].flatMap((ofOneObject) => {
    const reportedRules = new Set(ofOneObject.filter(({ severity }) => severity !== 'info').map(({ rule }) => rule));
    const claims = ofOneObject.flatMap((problem) => problem.claims ?? []);
    const isClaimed = ({ rule, site }: Problem): boolean =>
      rule.startsWith('schema/') && claims.some((claim) => startsWith(site.path, claim));
    const hasOtherCause = ({ rule }: Problem): boolean =>
      findRule(rule, repository)?.yieldsTo?.some((id) => reportedRules.has(id)) ?? false;
    return ofOneObject.filter((problem) => !isClaimed(problem) && !hasOtherCause(problem));
  });
}

function requireKnownRules(repository: IndexedRepository): void {
  const unknown = Object.keys(repository.settings.rules ?? {}).find((id) => !findRule(id, repository));
  if (unknown === undefined) return;
  throw unknownRuleError(unknown, repository.options.configuration.source?.locate(['rules', unknown], 'key'));
}

export interface Checked {
  readonly findings: Finding[];
  /** How many findings a comment or a construct's `suppress` hid. */
  readonly suppressed: number;
}

/** Turns problems into findings, and leaves out those that are suppressed. */
export function reportable(
  repository: IndexedRepository,
  problems: readonly Problem[],
  { reportsUnusedSuppressions = true } = {},
): Checked {
  const { settings } = repository;
  const isSuppressedByConstruct = ({ rule, site: { source } }: Problem): boolean =>
    source instanceof Document && Boolean(repository.intentOf(source)?.suppressions?.[rule]);
  const fatal = problems.filter(({ isFatal }) => isFatal);
  const suppressible = problems.filter(({ isFatal }) => !isFatal);
  const remaining = suppressible.filter((problem) => !isSuppressedByConstruct(problem));
  const findings = toFindings(remaining, settings, repository);
  const { kept, problems: unused } = applySuppressions(repository, findings);
  const suppressedByConstructs = suppressible.length - remaining.length;
  const suppressedByComments = findings.length - kept.length;
  return {
    findings: sortFindings([
      // No setting applies to a fatal problem.
      ...toFindings(fatal, {}, repository),
      ...kept,
      ...toFindings(reportsUnusedSuppressions ? unused : [], settings, repository),
    ]),
    suppressed: suppressedByConstructs + suppressedByComments,
  };
}

/** Runs a rule's own check, and the checks that the engines add to it. */
function runRule(rule: Rule, repository: Repository): Problem[] {
  const checks = [rule.check, ...repository.engines().map(({ sharedChecks }) => sharedChecks?.[rule.id])];
  return checks.flatMap((run) =>
    Array.from(run?.(repository) ?? [], (report): Problem => ({ ...report, rule: rule.id })),
  );
}

function isInSelectedFile(repository: IndexedRepository, { site, related = [] }: Problem): boolean {
  const sites = [site, ...related.map((other) => other.site)];
  if (sites.some(({ source }) => repository.isSelected(source.file))) return true;
  // A rendered object belongs both to its kustomization and to the file that it came from.
  return repository.options.render !== undefined && repository.isSelected(positionOf(site).file);
}

/** Runs every rule. `fromLowering` has the problems that came up before there were manifests. */
export function check(repository: IndexedRepository, fromLowering: readonly Problem[] = []): Checked {
  requireKnownRules(repository);
  const active = rulesFor(repository).filter(({ id }) => repository.settings.rules?.[id] !== 'off');
  const found = Array.from(tracked('checking rule', active), (rule) => runRule(rule, repository)).flat();
  const certain = withoutConsequences(repository, found)
    .filter((problem) => isInSelectedFile(repository, problem))
    .flatMap((problem) => {
      const rule = findRule(problem.rule, repository);
      if (!rule) return [];
      return dropOrDowngrade(repository, rule, problem) ?? [];
    });
  return reportable(repository, [...fromLowering, ...certain]);
}
