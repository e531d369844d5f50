import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { unique } from '../base/data';
import { InputError } from '../base/errors';
import { parentPath } from '../base/tree';
import { reasonOf, relativePath } from '../repository/disk';
import { type Changes, changesOf, isUnchanged } from './changes';
import { carryForeign, rescueForeign } from './foreign-files';
import { withLock } from './lock';
import { checkOutputFolder } from './output-guards';
import type { NewOutput } from './staging';

/** The work folder is beside the output, so that renames stay on one file system. Its .gitignore hides it from Git and lint. */
function workFolder(output: string): string {
  return join(dirname(output), `.${basename(output)}.waves-tmp`);
}

/**
 * Removes the work folder after a swap, or after a synth that was killed. A swap first moves the old output in there,
 * so that is moved back if the new output never arrived.
 */
function recover(output: string): void {
  const old = join(workFolder(output), 'old');
  if (existsSync(old) && !existsSync(output)) renameSync(old, output);
  if (existsSync(old) && existsSync(join(workFolder(output), 'new'))) {
    const oldName = relativePath(process.cwd(), old);
    const outputName = relativePath(process.cwd(), output);
    throw new InputError(
      `a killed synth left the earlier output in ${oldName}, and ${outputName} has been created again since. Take any files of your own from ${oldName}, delete that folder, and run synth again.`,
    );
  }
  if (existsSync(old)) {
    rescueForeign(old, output);
    // It is renamed before it is deleted. In a half-deleted output, a later run could not tell which files are foreign.
    renameSync(old, join(workFolder(output), 'spent'));
  }
  rmSync(workFolder(output), { recursive: true, force: true });
}

/** The old output is deleted after the swap, when it is too late to stop, so this checks beforehand. */
function checkRemovable(folder: string): void {
  accessSync(folder, constants.W_OK);
  for (const entry of readdirSync(folder, { withFileTypes: true }))
    if (entry.isDirectory()) checkRemovable(join(folder, entry.name));
}

function replace({ output, files, modes }: NewOutput, { foreign }: Changes): void {
  const work = workFolder(output);
  const next = join(work, 'new');
  const old = join(work, 'old');
  const existed = existsSync(output);
  if (existed) checkRemovable(output);
  mkdirSync(work);
  writeFileSync(join(work, '.gitignore'), '*\n');
  const folders = unique(['', ...Array.from(files.keys(), parentPath)]);
  for (const folder of folders) mkdirSync(join(next, folder), { recursive: true });
  for (const [file, content] of files) writeFileSync(join(next, file), content);
  for (const [file, mode] of modes ?? []) if (files.has(file)) chmodSync(join(next, file), mode);
  if (existed) {
    carryForeign(output, next, foreign);
    renameSync(output, old);
  }
  renameSync(next, output);
}

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Runs `work` while no other synth can use the output. Signals are ignored meanwhile, so that it cannot stop halfway. */
export function withOutputLocked<T>(output: string, work: () => T): T {
  const name = relativePath(process.cwd(), output) || '.';
  checkOutputFolder(output);
  const ignore = (): void => {};
  for (const signal of SIGNALS) process.on(signal, ignore);
  try {
    mkdirSync(dirname(output), { recursive: true });
    return withLock(`${workFolder(output)}.lock`, () => {
      try {
        recover(output);
        return work();
      } finally {
        recover(output);
      }
    });
  } catch (error) {
    if (error instanceof InputError || !(error as NodeJS.ErrnoException).code) throw error;
    throw new InputError(`cannot write ${name}: ${reasonOf(error)}. Nothing was changed.`);
  } finally {
    for (const signal of SIGNALS) process.off(signal, ignore);
  }
}

/** Puts back an output folder that a killed synth had moved aside. */
export function restore(output: string): void {
  if (existsSync(workFolder(output))) withOutputLocked(output, () => {});
}

/**
 * Builds the new output beside the old, including the files that synth did not write, and then exchanges the two.
 * `around` can do more under the same lock.
 */
export function swapIn(next: NewOutput, around: (swap: () => void) => void = (swap) => swap()): Changes {
  return withOutputLocked(next.output, () => {
    const changes = changesOf(next);
    around(() => {
      if (!isUnchanged(changes)) replace(next, changes);
    });
    return changes;
  });
}
