import { maskCredentials } from '../base/credentials';
import { append, compareText, defined, dig, digText } from '../base/data';
import { type Position, positionOf, type Site } from '../base/position';
import { pathText } from '../base/text';
import { Document } from '../kube/manifest';
import type { Finding, Problem, Severity } from '../model/finding';
import type { Repository } from '../model/repository';
import type { Settings } from '../model/settings';
import { findRule } from './registry';

/** The object and field at a site. A list item is identified by its name or value, so reordering changes nothing. */
function subjectOf({ source, path }: Site, about: string | undefined): string {
  const raw = source instanceof Document ? source.raw : undefined;
  const stable = path.map((key, depth) => {
    const item = typeof key === 'number' ? dig(raw, ...path.slice(0, depth + 1)) : undefined;
    return typeof item === 'string' ? item : (digText(item, 'name') ?? key);
  });
  return [source.subject, pathText(stable), about].filter(Boolean).join(': ');
}

/** waves.yaml can set a rule's severity, but it cannot raise a finding that is info because the rule was not sure. */
function severityOf(problem: Problem, ruleSeverity: Severity, settings: Settings): Severity | 'off' {
  const configured = settings.rules?.[problem.rule];
  if (configured === undefined) return problem.severity ?? ruleSeverity;
  const isUnsure = problem.severity === 'info' && ruleSeverity !== 'info';
  return isUnsure && configured !== 'off' ? 'info' : configured;
}

/** Findings with the same key are one finding. */
export function findingKey({ file, line, column }: Position, rule: string, message: string): string {
  return [file, line, column, rule, message].join('\0');
}

/** Looks up positions and fills in the rules' defaults. The result is sorted, and has no duplicates. */
export function toFindings(problems: readonly Problem[], settings: Settings, repository?: Repository): Finding[] {
  const findings = new Map<string, Finding>();
  const targets = new Map<string, string[]>();
  for (const problem of problems) {
    const rule = findRule(problem.rule, repository);
    if (!rule) throw new Error(`no rule has the id ${problem.rule}`);
    const severity = severityOf(problem, rule.severity, settings);
    if (severity === 'off') continue;
    const { site, consequence = rule.consequence, note, about, causeKey, causePlace, topic } = problem;
    const message = maskCredentials(problem.message);
    const fix = maskCredentials(problem.fix ?? rule.fix);
    const position = positionOf(site);
    const related = problem.related?.length
      ? problem.related.map((other) => ({ ...positionOf(other.site), note: other.note }))
      : undefined;
    const key = findingKey(position, rule.id, message);
    const target = site.source instanceof Document ? site.source.renderedBy?.id : undefined;
    if (target !== undefined) append(targets, key, target);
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
      renderedFor: targets.get(key),
      causeKey,
      causePlace,
      topic,
    });
    findings.set(key, finding);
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
