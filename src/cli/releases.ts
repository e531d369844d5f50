// What the commands that write releases.yaml have in common.

import type { ChangeOptions } from '../commands/releases/change';
import { jsonText } from '../output/json-v1';
import { releaseChangeJson } from '../output/json-v1-releases';
import { type ReleaseChange, releaseChangeMarkdown, releaseChangeText } from '../output/releases-text';
import { invocationOf, paletteOf, type SharedFlags } from './options';

export interface ChangeFlags
  extends SharedFlags,
    Pick<ChangeOptions, 'status' | 'maxAge' | 'revision' | 'dryRun' | 'from' | 'output'> {}

export function changeOptionsOf(flags: ChangeFlags): ChangeOptions {
  const { status, maxAge, revision, dryRun, from, output } = flags;
  return { ...invocationOf(flags), status, maxAge, revision, dryRun, from, output };
}

/** Prints the result, and returns the exit code. */
export function printChange(change: ReleaseChange, flags: SharedFlags): number {
  const text = (): string => releaseChangeText(change, paletteOf(flags));
  if (flags.format === 'json') process.stdout.write(jsonText(releaseChangeJson(change)));
  else if (flags.format === 'text') process.stdout.write(text());
  else {
    // The Markdown goes to a file, so the log needs the findings.
    process.stdout.write(releaseChangeMarkdown(change));
    process.stderr.write(text());
  }
  return change.hasFailed ? 1 : 0;
}
