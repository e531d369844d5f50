// Writes releases.yaml together with the output that was made from it.

import { existsSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { InputError } from '../base/errors';
import { readBytes, readText } from '../repository/disk';
import type { Changes } from './changes';
import type { NewOutput } from './staging';
import { swapIn, withOutputLocked } from './swap';

export interface FileEdit {
  /** As messages name it. */
  readonly name: string;
  /** Its absolute, real path. */
  readonly path: string;
  /** The text that the command read. It is empty if there was no file. */
  readonly before: string;
  readonly after: string;
}

/** A reader sees the old content or the new, and never a part. */
function replaceFile(path: string, content: string | Uint8Array): void {
  const temporary = join(dirname(path), `.${basename(path)}.waves-tmp`);
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(temporary, content, { mode: statSync(path, { throwIfNoEntry: false })?.mode });
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}

/**
 * Writes the files and then swaps in the output, unless `keepsOutput`. If either fails, the files are put back.
 * If the process is killed in between, the next synth brings the output up to date.
 */
export function writeWithOutput(
  edits: readonly FileEdit[],
  output: NewOutput,
  keepsOutput = false,
): Changes | undefined {
  const around = (swap: () => void): void => {
    const written: { path: string; old?: Uint8Array }[] = [];
    try {
      for (const { name, path, before, after } of edits) {
        const old = existsSync(path) ? readBytes(path, name) : undefined;
        if ((old ? readText(path, name) : '') !== before)
          throw new InputError(
            `${name} was changed while this command ran. Nothing was written; run the command again.`,
          );
        replaceFile(path, after);
        written.push({ path, old });
      }
      swap();
    } catch (error) {
      for (const { path, old } of written) {
        if (old) replaceFile(path, old);
        else rmSync(path);
      }
      throw error;
    }
  };
  if (!keepsOutput) return swapIn(output, around);
  withOutputLocked(output.output, () => around(() => {}));
  return undefined;
}
