import {
  accessSync,
  chmodSync,
  constants,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { unique } from '../core/data';
import { InputError } from '../core/position';
import { type Files, parentPath } from '../core/tree';
import { isOutside, reasonOf, relativePath } from '../repository/disk';
import { type Changes, changesOf, isUnchanged } from './changes';
import { withLock } from './lock';

/** Beside the output, so that renames stay on one file system. Its own .gitignore hides it from Git and from lint. */
function workFolder(output: string): string {
  return join(dirname(output), `.${basename(output)}.waves-tmp`);
}

/** Undoes what a killed synth left: between the two renames of a swap, the old output is in the work folder. */
function recover(output: string): void {
  const old = join(workFolder(output), 'old');
  if (existsSync(old) && !existsSync(output)) renameSync(old, output);
  if (existsSync(old) && existsSync(join(workFolder(output), 'new'))) {
    const [aside, name] = [old, output].map((path) => relativePath(process.cwd(), path));
    throw new InputError(
      `a killed synth left the earlier output in ${aside}, and ${name} has been created again since. Take any files of your own from ${aside}, delete that folder, and run synth again.`,
    );
  }
  rmSync(workFolder(output), { recursive: true, force: true });
}

/** The old output is deleted after the swap, when it is too late to refuse. */
function checkRemovable(folder: string): void {
  accessSync(folder, constants.W_OK);
  for (const entry of readdirSync(folder, { withFileTypes: true }))
    if (entry.isDirectory()) checkRemovable(join(folder, entry.name));
}

function replace(output: string, files: Files, { foreign }: Changes): void {
  const work = workFolder(output);
  const [next, old] = [join(work, 'new'), join(work, 'old')];
  const existed = existsSync(output);
  if (existed) checkRemovable(output);
  mkdirSync(work);
  writeFileSync(join(work, '.gitignore'), '*\n');
  for (const folder of unique(['', ...[...files.keys()].map(parentPath)]))
    mkdirSync(join(next, folder), { recursive: true });
  for (const [file, content] of files) writeFileSync(join(next, file), content);
  for (const path of foreign)
    cpSync(join(output, path), join(next, path), { recursive: true, preserveTimestamps: true, verbatimSymlinks: true });
  if (existed) chmodSync(next, statSync(output).mode);
  if (existed) renameSync(output, old);
  renameSync(next, output);
}

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Runs `work` alone on the output. A signal that comes meanwhile is not allowed to stop it halfway. */
function exclusively<T>(output: string, work: () => T): T {
  const name = relativePath(process.cwd(), output) || '.';
  if (!isOutside(relativePath(output, process.cwd())) || existsSync(join(output, '.git'))) {
    throw new InputError(
      `the output folder ${name} is the project itself or a Git checkout, and synth replaces that folder whole. Choose a subfolder, such as dist.`,
    );
  }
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
export function swapIn(output: string, files: Files): Changes {
  return exclusively(output, () => {
    const changes = changesOf(output, files);
    if (!isUnchanged(changes)) replace(output, files, changes);
    return changes;
  });
}
