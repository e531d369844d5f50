import { maskCredentials } from '../base/credentials';
import { compareText, defined, dig, digText } from '../base/data';
import { positionOf, type Site } from '../base/position';
import { pathText } from '../base/text';
import { Document } from '../kube/manifest';
import type { Finding, Problem, Severity } from '../model/finding';
import type { Repository } from '../model/repository';
import type { Settings } from '../model/settings';
import { findRule } from './registry';

/** The object and field at a site. List items go by their name or value, so that it survives reordering. */
function subjectOf({ source, path }: Site, about: string | undefined): string {
  const raw = source instanceof Document ? source.raw : undefined;
  const stable = path.map((key, depth) => {
    const item = typeof key === 'number' ? dig(raw, ...path.slice(0, depth + 1)) : undefined;
    return typeof item === 'string' ? item : (digText(item, 'name') ?? key);
  });
  return [source.subject, pathText(stable), about].filter(Boolean).join(': ');
}

/** waves.yaml sets a rule's severity, but cannot raise what a rule could not be sure of. */
function severityOf(problem: Problem, usual: Severity, settings: Settings): Severity | 'off' {
  const configured = settings.rules?.[problem.rule];
  const own = problem.severity ?? usual;
  return configured === undefined || (configured !== 'off' && own === 'info' && usual !== 'info') ? own : configured;
}

/** Looks up positions and fills in the rules' defaults. The result is sorted, and says nothing twice. */
export function toFindings(problems: readonly Problem[], settings: Settings, repository?: Repository): Finding[] {
  const findings = new Map<string, Finding>();
  for (const problem of problems) {
    const rule = findRule(problem.rule, repository);
    if (!rule) throw new Error(`no rule has the id ${problem.rule}`);
    const severity = severityOf(problem, rule.severity, settings);
    if (severity === 'off') continue;
    const { site, consequence = rule.consequence, note, about } = problem;
    const [message, fix] = [problem.message, problem.fix ?? rule.fix].map(maskCredentials);
    const position = positionOf(site);
    const related = problem.related?.length
      ? problem.related.map((other) => ({ ...positionOf(other.site), note: other.note }))
      : undefined;
    const finding = defined({
      rule: rule.id,
      severity,
      message,
      consequence,
      fix,
      ...position,
      subject: subjectOf(site, about),
      note,
      related,
    });
    findings.set([position.file, position.line, position.column, rule.id, message].join('\0'), finding);
  }
  return sortFindings([...findings.values()]);
}

export function sortFindings(findings: readonly Finding[]): Finding[] {
  return findings.toSorted(
    (a, b) =>
      compareText(a.file, b.file) ||
      a.line - b.line ||
      a.column - b.column ||
      compareText(a.rule, b.rule) ||
      compareText(a.message, b.message),
  );
}
