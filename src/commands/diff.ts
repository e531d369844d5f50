import { type Changes, compareRepositories } from '../analysis/diff/changes';
import { maskCredentialsIn } from '../base/credentials';
import type { Glob } from '../base/glob';
import { subtract } from '../lint/baseline';
import { check, reportable } from '../lint/check';
import { sortFindings } from '../lint/findings';
import { RULES } from '../lint/rules';
import type { Finding, Problem } from '../model/finding';
import { isAbout } from '../model/finding';
import type { BaselineEntry } from '../model/settings';
import type { Sides } from '../repository/sides';
import { requireComparable } from '../repository/unreadable-paths';

/** What `waves diff` says. */
export interface Review extends Changes {
  /** `unknown`: nothing changed in what could be compared, and something could not be. */
  readonly verdict: 'deletes' | 'may-delete' | 'changes' | 'unknown' | 'none';
  /** Of the `change/*` rules, and the lint findings that the old side lacks. */
  readonly findings: readonly Finding[];
}

/** A finding stays the same one when its file moves. */
const placeless = ({ rule, file, subject }: BaselineEntry): string => `${rule}\0${subject.replace(file, '')}`;

/** `unseen` says what neither side shows, though it should be compared. */
export function review(sides: Sides, only: Glob, unseen: readonly string[] = []): Review {
  requireComparable(sides.before, sides.after);
  const { compared, mayDelete, ...seen } = compareRepositories(sides, only);
  const changes = { ...seen, unknown: [...unseen, ...seen.unknown] };
  const problems = compared.flatMap((item) =>
    RULES.flatMap(({ id, compare }) =>
      Array.from(compare?.(item) ?? [], (report): Problem => ({ ...report, rule: id })),
    ),
  );
  const { fresh } = subtract(check(sides.after).findings, check(sides.before).findings, placeless);
  const own = reportable(sides.after, problems, false).findings;
  const findings = [...own, ...sortFindings(fresh.filter((finding) => isAbout(finding, only)))];
  const verdicts: [Review['verdict'], boolean][] = [
    ['deletes', problems.some(({ rule }) => rule === 'change/deletes-workload' || rule === 'change/renames-release')],
    ['may-delete', mayDelete],
    ['changes', compared.length > 0],
    ['unknown', changes.unknown.length > 0],
  ];
  return maskCredentialsIn({ verdict: verdicts.find(([, holds]) => holds)?.[0] ?? 'none', ...changes, findings });
}
