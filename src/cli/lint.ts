import { type LintOptions, lint } from '../commands/lint';
import type { LintOutcome } from '../lint/outcome';
import { hasErrors } from '../model/finding';
import { findingsText } from '../output/findings-text';
import { dryRunText, fixedText, patchForTerminal } from '../output/fix-text';
import { framesOf } from '../output/frames';
import { annotations } from '../output/github';
import { jsonText, lintJson } from '../output/json-v1';
import { summaryText } from '../output/lint-text';
import { patchOf } from '../output/patch';
import { sarif } from '../output/sarif';
import { linesText, printable } from '../output/terminal';
import type { ReadFlags } from './input';
import { readOptionsOf, warn } from './input';
import { paletteOf } from './options';

interface Flags extends ReadFlags {
  readonly maxWarnings?: number;
  readonly baseline?: string;
  readonly updateBaseline?: boolean;
  readonly pruneBaseline?: boolean;
  readonly fix?: boolean;
  readonly fixDryRun?: boolean;
}

function baselineEditOf({ updateBaseline, pruneBaseline }: Flags): LintOptions['baselineEdit'] {
  if (updateBaseline) return 'update';
  return pruneBaseline ? 'prune' : undefined;
}

function fixModeOf({ fix, fixDryRun, format }: Flags): LintOptions['fixes'] {
  if (fix) return 'write';
  if (fixDryRun) return 'dry-run';
  return format === 'json' || format === 'sarif' ? 'offer' : 'count';
}

function sarifText(outcome: LintOutcome): string {
  return sarif(outcome, require('cdk8s-waves/package.json').version);
}

/** The patch is all that goes to stdout, so that `git apply` can read it from a pipe. */
function printPatch(outcome: LintOutcome, flags: Flags): void {
  const { files, fixes } = outcome;
  const palette = paletteOf(flags);
  const patch = patchOf(fixes?.files ?? []);
  process.stdout.write(process.stdout.isTTY || flags.color ? patchForTerminal(patch.text, palette) : patch.text);
  process.stderr.write(dryRunText(outcome, patch, framesOf(files)));
}

function print(outcome: LintOutcome, flags: Flags): void {
  const { findings, files } = outcome;
  if (flags.format === 'json') process.stdout.write(jsonText(lintJson(outcome)));
  else if (flags.format !== 'text') {
    process.stdout.write(flags.format === 'github' ? annotations(findings) : sarifText(outcome));
    process.stderr.write(fixedText(outcome, framesOf(files)) + summaryText(outcome));
  } else if (flags.fixDryRun) printPatch(outcome, flags);
  else {
    const options = { ...framesOf(files), palette: paletteOf(flags) };
    process.stdout.write(fixedText(outcome, options) + findingsText(findings, options) + summaryText(outcome));
  }
}

export function run(paths: string[], flags: Flags): number {
  const outcome = lint({
    ...readOptionsOf(paths, flags),
    baseline: flags.baseline,
    baselineEdit: baselineEditOf(flags),
    fixes: fixModeOf(flags),
  });
  print(outcome, flags);
  if (outcome.writtenBaseline) process.stderr.write(linesText([printable(`Wrote ${outcome.writtenBaseline}.`)]));
  const warnings = outcome.findings.filter(({ severity }) => severity === 'warning').length;
  const hasTooManyWarnings = flags.maxWarnings !== undefined && warnings > flags.maxWarnings;
  if (hasTooManyWarnings) warn(`there are more warnings than --max-warnings ${flags.maxWarnings} allows`);
  return hasErrors(outcome.findings) || hasTooManyWarnings ? 1 : 0;
}
