// The part of `waves lint` that tries the rules' fixes, and with `--fix` writes them.
import { join } from 'node:path';
import { sortFindings } from '../lint/findings';
import { planFixes } from '../lint/fix';
import { candidatesFor, type Linted } from '../lint/fix/candidates';
import { annotator, mendedFindings } from '../lint/fix/results';
import type { LintOutcome } from '../lint/outcome';
import type { Finding } from '../model/finding';
import { writeFiles } from '../repository/write-files';

/**
 * - `count` only says how many findings have an edit, which is quick.
 * - `offer` tries the edits in memory for a short while, and puts the result on each finding.
 * - `dry-run` tries all of them.
 * - `write` also edits the files.
 */
export type FixMode = 'count' | 'offer' | 'dry-run' | 'write';

/** Each trial runs the rules again. Most repositories need one to four. */
const TRIALS_FOR_AN_OFFER = 6;

interface Fixed<Run> extends Pick<LintOutcome, 'fixes'> {
  /** The run of the rules on the files as they are on disk afterwards. */
  readonly run: Run;
  /** Adds to a finding of that run what `--fix` would do about it, or why it leaves it. */
  readonly annotate?: (finding: Finding) => Finding;
  readonly fixable?: readonly Finding[];
}

/** `relint` runs the rules as if some files, given by their absolute paths, had other content. */
export function withFixes<Run extends Linted>(
  run: Run,
  mode: FixMode,
  relint: (editedFiles: ReadonlyMap<string, Uint8Array>) => Run,
  isWanted: (finding: Finding) => boolean,
): Fixed<Run> {
  const isWritten = mode === 'write';
  const proposed = run.findings.filter((finding) => isWanted(finding) && run.proposalsFor(finding).length > 0);
  if (proposed.length === 0) return { run, fixes: isWritten ? { isWritten, mended: [], files: [] } : undefined };
  if (mode === 'count') {
    return { run, fixable: candidatesFor(run, proposed).candidates.flatMap(({ findings }) => findings) };
  }

  const { root } = run.repository;
  const plan = planFixes(
    run,
    (files) => relint(new Map([...files].map(([file, bytes]) => [join(root, file), bytes]))),
    isWanted,
    mode === 'offer' ? TRIALS_FOR_AN_OFFER : Infinity,
  );
  if (isWritten) writeFiles(root, plan.files);
  const needsSynth = plan.files.some(({ file }) => run.repository.isInput(file));
  return {
    run: isWritten ? plan.run : run,
    annotate: annotator(isWritten ? { ...plan, first: [], later: [] } : plan),
    fixes: { isWritten, mended: sortFindings(mendedFindings(plan)), files: plan.files, needsSynth },
  };
}
