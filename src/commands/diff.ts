import { withChangedParents } from '../analysis/diff/changed-parents';
import type { Comparison } from '../analysis/diff/changes';
import { compareRepositories } from '../analysis/diff/changes';
import type { DiffVerdict, Review } from '../analysis/diff/review';
import { summarize } from '../analysis/diff/review';
import { maskCredentialsIn } from '../base/credentials';
import { unique } from '../base/data';
import type { Glob } from '../base/glob';
import { subtract } from '../lint/baseline';
import { check, reportable } from '../lint/check';
import { sortFindings } from '../lint/findings';
import { rulesFor } from '../lint/registry';
import type { Finding, Problem } from '../model/finding';
import { isAbout } from '../model/finding';
import type { ChangeReport } from '../model/rule';
import type { BaselineEntry } from '../model/settings';
import type { Sides } from '../repository/sides';
import { sidesOf, sidesSince } from '../repository/sides';
import { requireComparable } from '../repository/unreadable-paths';
import type { ReadOptions } from './read';
import { hiddenOutputNotes, nameFilterOf, readingOf, warnAboutUnmatchedNames } from './read';

export interface DiffOptions extends Omit<ReadOptions, 'stdin'> {
  /** A branch, tag or commit. Without it, `paths` are the two folders to compare. */
  readonly base?: string;
  /** For a report: the ids of the units on its page, which are compared whatever the paths and `only` select. */
  readonly shownUnits?: ReadonlySet<string>;
}

/** Identifies a finding in a way that does not change when its file moves. */
function keyWithoutFile({ rule, file, subject }: BaselineEntry): string {
  return `${rule}\0${subject.replace(file, '')}`;
}

function verdictOn(
  { changes, settings, mayDelete }: Comparison,
  deletions: readonly ChangeReport[],
  hasUnknown: boolean,
): DiffVerdict {
  if (deletions.some(({ isOnlyPossible }) => !isOnlyPossible)) return 'deletes';
  if (mayDelete || deletions.length > 0) return 'may-delete';
  if (changes.length + settings.length > 0) return 'changes';
  return hasUnknown ? 'unknown' : 'none';
}

/** The lint findings of the new side that the old side does not have. */
function newFindings({ before, after }: Sides, only: Glob): Finding[] {
  const { fresh } = subtract(check(after).findings, check(before).findings, keyWithoutFile);
  return sortFindings(fresh.filter((finding) => isAbout(finding, only)));
}

/** What a change does to the units, their targets and their resources. */
export function diff(options: DiffOptions): Review {
  const { base, paths = [], shownUnits } = options;
  const reading = readingOf(options);
  const opened = base === undefined ? sidesOf(paths, reading) : sidesSince(base, paths, reading);
  const hiddenOutput = hiddenOutputNotes(opened.after);
  requireComparable(opened.before, opened.after);
  const sides = withChangedParents(opened);

  const only = nameFilterOf(options);
  const comparison = compareRepositories(sides, only, shownUnits);
  const rules = unique([...rulesFor(sides.before), ...rulesFor(sides.after)]);
  const problems = comparison.changes.flatMap((change) =>
    rules.flatMap(({ id, compare }) =>
      Array.from(compare?.(change, comparison) ?? [], (report): Problem & ChangeReport => ({ ...report, rule: id })),
    ),
  );
  const changedNames = new Set(shownUnits && comparison.changes.map(({ unit }) => unit.name));
  const lintFindings = newFindings(sides, (name) => only(name) || changedNames.has(name));
  warnAboutUnmatchedNames(options, [sides.before, sides.after], lintFindings);
  const changeFindings = reportable(sides.after, problems, { reportsUnusedSuppressions: false }).findings;

  // A suppression hides the finding, but the verdict still says what the change does.
  const deletions = problems.filter((problem) => rules.find(({ id }) => id === problem.rule)?.provesDeletion);
  const unknown = [...hiddenOutput, ...comparison.unknown];
  return {
    verdict: verdictOn(comparison, deletions, unknown.length > 0),
    ...summarize(comparison),
    ...maskCredentialsIn({
      sharedStrategies: comparison.sharedStrategies,
      settings: comparison.settings,
      unknown,
      findings: [...changeFindings, ...lintFindings],
    }),
  };
}
