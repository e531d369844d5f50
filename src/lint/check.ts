import { maskCredentials } from '../base/credentials';
import { groupBy, once, startsWith } from '../base/data';
import { positionOf } from '../base/position';
import { tracked } from '../base/progress';
import { Document } from '../kube/manifest';
import type { Finding, Problem } from '../model/finding';
import type { Repository } from '../model/repository';
import type { Rule } from '../model/rule';
import { kindsOf } from '../repository/manifests';
import type { IndexedRepository } from '../repository/repository';
import { findingKey, sortFindings, toFindings } from './findings';
import { findRule, rulesFor, unknownRuleError } from './registry';
import { applySuppressions, coversTopic } from './suppressions';
import { dropOrDowngrade } from './uncertainty';

/** Drops each problem that only follows from another one on the same object. */
function withoutConsequences(repository: Repository, problems: readonly Problem[]): Problem[] {
  const claimants = groupBy(problems, ({ site, claimsIn }) => claimsIn ?? site.source);
  return [...groupBy(problems, ({ site }) => site.source)].flatMap(([source, ofOneObject]) => {
    const reportedRules = new Set(ofOneObject.filter(({ severity }) => severity !== 'info').map(({ rule }) => rule));
    const claims = (claimants.get(source) ?? []).flatMap((problem) => problem.claims ?? []);
    const isClaimed = ({ rule, site }: Problem): boolean =>
      rule.startsWith('schema/') && claims.some((claim) => startsWith(site.path, claim));
    const hasOtherCause = ({ rule }: Problem): boolean =>
      findRule(rule, repository)?.yieldsTo?.some((id) => reportedRules.has(id)) ?? false;
    return ofOneObject.filter((problem) => !isClaimed(problem) && !hasOtherCause(problem));
  });
}

/** Drops each problem whose file has a finding that says the same in more detail. */
function withoutRepeatsInFile(repository: Repository, problems: readonly Problem[]): Problem[] {
  const errors = problems.filter(({ severity }) => severity !== 'info');
  const reported = new Set(errors.map(({ rule, site }) => `${rule} ${site.source.file}`));
  const isRepeat = ({ rule, site }: Problem): boolean =>
    (findRule(rule, repository)?.yieldsInFileTo ?? []).some((id) => reported.has(`${id} ${site.source.file}`));
  return problems.filter((problem) => !isRepeat(problem));
}

/** What earlier releases did not check is at most a warning in synth, so that a program which synthesized still does. */
function cappedInSynth(repository: Repository, rule: Rule, problem: Problem): Problem {
  const { source } = problem.site;
  const isNewObject =
    source instanceof Document &&
    (!repository.documentsIn(source.file).includes(source) ||
      repository.renderedWith(source) !== undefined ||
      // No older program has a construct of waves for such a kind.
      (!source.isFromConstruct &&
        kindsOf(repository).some((kind) => kind.options.onlyWarnsInSynth && kind.has(source))));
  const isError = (problem.severity ?? rule.severity) === 'error';
  return isError && (rule.onlyWarnsInSynth || problem.onlyWarnsInSynth || isNewObject)
    ? { ...problem, severity: 'warning' }
    : problem;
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
  readonly listSuppressed: () => Finding[];
  /** The findings that are left out for now, because another finding on their object may be their cause. */
  readonly listYielded: () => Finding[];
  /** The problems behind a finding that have a proposal for `lint --fix`. */
  readonly proposalsFor: (finding: Finding) => readonly Problem[];
}

function proposalFinder(problems: readonly Problem[]): Checked['proposalsFor'] {
  const byKey = once(() =>
    groupBy(
      problems.filter(({ autofix }) => autofix),
      ({ site, rule, message }) => findingKey(positionOf(site), rule, maskCredentials(message)),
    ),
  );
  return (finding) => byKey().get(findingKey(finding, finding.rule, finding.message)) ?? [];
}

/** Turns problems into findings, and leaves out those that are suppressed. */
export function reportable(
  repository: IndexedRepository,
  problems: readonly Problem[],
  { reportsUnusedSuppressions = true } = {},
): Omit<Checked, 'listYielded'> {
  const { settings } = repository;
  const isSuppressedByConstruct = ({ rule, topic, site: { source } }: Problem): boolean => {
    const reason = source instanceof Document ? repository.intentOf(source)?.suppressions?.[rule] : undefined;
    return reason ? coversTopic(reason, topic) : false;
  };
  const fatal = problems.filter(({ isFatal }) => isFatal);
  const suppressible = problems.filter(({ isFatal }) => !isFatal);
  const remaining = suppressible.filter((problem) => !isSuppressedByConstruct(problem));
  const findings = toFindings(remaining, settings, repository);
  const { kept, hidden, problems: unused } = applySuppressions(repository, findings);
  const hiddenByConstructs = suppressible.filter(isSuppressedByConstruct);
  return {
    findings: sortFindings([
      // No setting applies to a fatal problem.
      ...toFindings(fatal, {}, repository),
      ...kept,
      ...toFindings(reportsUnusedSuppressions ? unused : [], settings, repository),
    ]),
    suppressed: hiddenByConstructs.length + hidden.length,
    proposalsFor: proposalFinder(problems),
    listSuppressed: () => sortFindings([...toFindings(hiddenByConstructs, settings, repository), ...hidden]),
  };
}

/** Runs a rule's own check, and the checks that the engines add to it. */
function runRule(rule: Rule, repository: Repository): Problem[] {
  const checks = [rule.check, ...repository.engines().map(({ sharedChecks }) => sharedChecks?.[rule.id])];
  return checks.flatMap((run) =>
    Array.from(run?.(repository) ?? [], (report): Problem => ({ ...report, rule: rule.id })),
  );
}

function isSelected(repository: IndexedRepository, { site, related = [], inputs = [] }: Problem): boolean {
  const { source } = site;
  const isRendered = source instanceof Document && source.renderedBy !== undefined;
  const hasSelectedSource = [site, ...related.map((other) => other.site)].some((place) =>
    place.source instanceof Document ? repository.selects(place.source) : repository.isSelected(place.source.file),
  );
  // A rendered object belongs to its template, and also to the file that has the value.
  return (
    hasSelectedSource ||
    inputs.some((input) => repository.touches(input)) ||
    (isRendered && repository.isSelected(positionOf(site).file))
  );
}

/** Runs every rule. `fromLowering` has the problems that came up before there were manifests. */
export function check(
  repository: IndexedRepository,
  fromLowering: readonly Problem[] = [],
  { isForSynth = false } = {},
): Checked {
  requireKnownRules(repository);
  // What such output would deploy only follows from the fault that synth has already found in it.
  const isBrokenOutput = fromLowering.some(
    ({ rule, severity = 'error', breaksOutput }) =>
      breaksOutput || (severity === 'error' && (rule === 'synth/invalid' || rule === 'synth/collision')),
  );
  const active = rulesFor(repository).filter(
    ({ id, onlyWarnsInSynth }) => repository.settings.rules?.[id] !== 'off' && !(isBrokenOutput && onlyWarnsInSynth),
  );
  const found = Array.from(tracked('checking rule', active), (rule) => runRule(rule, repository)).flat();
  const certainAmong = (problems: readonly Problem[]): Problem[] =>
    problems
      .filter((problem) => isSelected(repository, problem) && !repository.isIgnored(problem.site.source.file))
      .flatMap((problem) => {
        const rule = findRule(problem.rule, repository);
        if (!rule) return [];
        const kept = dropOrDowngrade(repository, rule, problem);
        return (kept && isForSynth ? cappedInSynth(repository, rule, kept) : kept) ?? [];
      });
  const causes = withoutRepeatsInFile(repository, withoutConsequences(repository, found));
  const listYielded = once((): Finding[] => {
    const shown = new Set(causes);
    const yielded = found.filter((problem) => !shown.has(problem) && !problem.rule.startsWith('schema/'));
    return toFindings(certainAmong(yielded), repository.settings, repository);
  });
  return { ...reportable(repository, [...fromLowering, ...certainAmong(causes)]), listYielded };
}
