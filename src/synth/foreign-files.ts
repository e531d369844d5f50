// A foreign file is one in the output folder that synth did not write. It must survive when that folder is replaced.
import {
  chmodSync,
  cpSync,
  existsSync,
  lchownSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  renameSync,
  type Stats,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { InputError } from '../base/errors';
import { formatList } from '../base/text';
import { parentPath } from '../base/tree';
import { relativePath } from '../repository/disk';
import { leavesOf } from './changes';
import { ownedFiles } from './owned-files';

/** Prefers a hard link, which keeps the mode and owner, and also receives what is written to the file during the swap. */
function linkOrCopy(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true });
  try {
    if (lstatSync(from).isFile()) linkSync(from, to);
  } catch (error) {
    // Another user's file cannot be linked. A copy takes its place until `rescueForeign` moves the file itself.
    if (!/^(EPERM|EXDEV|ENOTSUP)$/.test((error as NodeJS.ErrnoException).code ?? '')) throw error;
  }
  if (!existsSync(to)) cpSync(from, to, { recursive: true, preserveTimestamps: true, verbatimSymlinks: true });
}

/** Only root may change the owner of a folder or link. For any other user, this copies at most the group. */
function copyOwner({ uid, gid }: Stats, to: string): void {
  const current = lstatSync(to);
  if (current.uid === uid && current.gid === gid) return;
  const isRoot = process.getuid?.() === 0;
  try {
    lchownSync(to, isRoot ? uid : current.uid, gid);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EPERM') throw error;
  }
}

/** Adds the foreign files to the new output in `next`, and copies the modes and owners of their folders. */
export function carryForeign(output: string, next: string, foreign: readonly string[]): void {
  const folders = new Set(['']);
  for (const path of foreign) {
    linkOrCopy(join(output, path), join(next, path));
    for (let folder = path; folder !== ''; folder = parentPath(folder)) folders.add(folder);
  }
  for (const folder of folders) {
    const stat = lstatSync(join(output, folder));
    if (!stat.isFile()) copyOwner(stat, join(next, folder));
    if (stat.isDirectory()) chmodSync(join(next, folder), stat.mode);
  }
}

/** The modification time of a copy may be rounded down by this much. */
const TIME_ROUNDING_MS = 2;

/**
 * After a swap, moves the foreign files that only the old output has. These were created or replaced while the new one was built.
 * It never overwrites a generated file, or a file that has been changed since.
 */
export function rescueForeign(old: string, output: string): void {
  const ownedBefore = ownedFiles(old);
  const foreign = leavesOf(old).filter((path) => !ownedBefore.has(path));
  const ownedNow = foreign.length > 0 ? ownedFiles(output) : new Set();
  const conflicts: string[] = [];
  for (const path of foreign) {
    const from = join(old, path);
    const to = join(output, path);
    const original = lstatSync(from);
    const present = lstatSync(to, { throwIfNoEntry: false });
    if (present && (present.ino === original.ino || original.isDirectory())) continue;
    if (present && (ownedNow.has(path) || present.isDirectory())) {
      const isIdentical = original.isFile() && present.isFile() && readFileSync(from).equals(readFileSync(to));
      if (!isIdentical) conflicts.push(path);
    } else if (!present || present.mtimeMs <= original.mtimeMs + TIME_ROUNDING_MS) {
      mkdirSync(dirname(to), { recursive: true });
      renameSync(from, to);
    }
  }
  if (conflicts.length === 0) return;
  const oldName = relativePath(process.cwd(), old);
  const outputName = relativePath(process.cwd(), output);
  throw new InputError(
    `another program wrote ${formatList(conflicts)} in ${outputName} while synth was writing the same paths. Take what you need from ${oldName}, delete that folder, and run synth again.`,
  );
}
