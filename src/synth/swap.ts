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

/** Beside the output, so that renames stay on one file system. Its own .gitignore hides it from Git and from lint. */
function workFolder(output: string): string {
  return join(dirname(output), `.${basename(output)}.waves-tmp`);
}

/** Empties the work folder, after a swap or a kill. Between the two renames of a swap, the old output is in there. */
function recover(output: string): void {
  const old = join(workFolder(output), 'old');
  if (existsSync(old) && !existsSync(output)) renameSync(old, output);
  if (existsSync(old) && existsSync(join(workFolder(output), 'new'))) {
    const [aside, name] = [old, output].map((path) => relativePath(process.cwd(), path));
    throw new InputError(
      `a killed synth left the earlier output in ${aside}, and ${name} has been created again since. Take any files of your own from ${aside}, delete that folder, and run synth again.`,
    );
  }
  if (existsSync(old)) {
    rescueForeign(old, output);
    // Once a part of it is deleted, nothing could tell which of the rest is foreign.
    renameSync(old, join(workFolder(output), 'spent'));
  }
  rmSync(workFolder(output), { recursive: true, force: true });
}

/** The old output is deleted after the swap, when it is too late to refuse. */
function checkRemovable(folder: string): void {
  accessSync(folder, constants.W_OK);
  for (const entry of readdirSync(folder, { withFileTypes: true }))
    if (entry.isDirectory()) checkRemovable(join(folder, entry.name));
}

function replace({ output, files, modes }: NewOutput, { foreign }: Changes): void {
  const work = workFolder(output);
  const [next, old] = [join(work, 'new'), join(work, 'old')];
  const existed = existsSync(output);
  if (existed) checkRemovable(output);
  mkdirSync(work);
  writeFileSync(join(work, '.gitignore'), '*\n');
  for (const folder of unique(['', ...[...files.keys()].map(parentPath)]))
    mkdirSync(join(next, folder), { recursive: true });
  for (const [file, content] of files) writeFileSync(join(next, file), content);
  for (const [file, mode] of modes ?? []) if (files.has(file)) chmodSync(join(next, file), mode);
  if (existed) carryForeign(output, next, foreign);
  if (existed) renameSync(output, old);
  renameSync(next, output);
}

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Runs `work` alone on the output. A signal that comes meanwhile is not allowed to stop it halfway. */
function exclusively<T>(output: string, work: () => T): T {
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
  if (existsSync(workFolder(output))) exclusively(output, () => {});
}

/** Builds the new output beside the old, with everything in it that is not ours, and then exchanges the two. */
export function swapIn(next: NewOutput): Changes {
  return exclusively(next.output, () => {
    const changes = changesOf(next);
    if (!isUnchanged(changes)) replace(next, changes);
    return changes;
  });
}
