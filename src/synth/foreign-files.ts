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

/** A second name for the same file keeps its mode and owner, and sees what is written to it during the swap. */
function share(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true });
  try {
    if (lstatSync(from).isFile()) linkSync(from, to);
  } catch (error) {
    // Another user's file cannot be linked. Its copy stands in until `rescueForeign` moves the file itself.
    if (!/^(EPERM|EXDEV|ENOTSUP)$/.test((error as NodeJS.ErrnoException).code ?? '')) throw error;
  }
  if (!existsSync(to)) cpSync(from, to, { recursive: true, preserveTimestamps: true, verbatimSymlinks: true });
}

/** Only root may give a folder or link away, so for anyone else this keeps the group at most. */
function copyOwner({ uid, gid }: Stats, to: string): void {
  const own = lstatSync(to);
  try {
    if (own.uid !== uid || own.gid !== gid) lchownSync(to, process.getuid?.() === 0 ? uid : own.uid, gid);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EPERM') throw error;
  }
}

/** Puts what synth did not write into the new output too, and gives its folders the modes and owners that they have now. */
export function carryForeign(output: string, next: string, foreign: readonly string[]): void {
  const folders = new Set(['']);
  for (const path of foreign) {
    share(join(output, path), join(next, path));
    for (let folder = path; folder !== ''; folder = parentPath(folder)) folders.add(folder);
  }
  for (const folder of folders) {
    const stat = lstatSync(join(output, folder));
    if (!stat.isFile()) copyOwner(stat, join(next, folder));
    if (stat.isDirectory()) chmodSync(join(next, folder), stat.mode);
  }
}

/** A copy's time may be rounded down by this much. */
const TIME_ROUNDING_MS = 2;

/**
 * After a swap, moves over what only the old output has: files that were made or replaced while the new one was built.
 * It never overwrites a generated file, or a file that has been changed since.
 */
export function rescueForeign(old: string, output: string): void {
  const wasOurs = ownedFiles(old);
  const leaves = leavesOf(old).filter((path) => !wasOurs.has(path));
  const isOurs = leaves.length > 0 ? ownedFiles(output) : new Set();
  const clashes: string[] = [];
  for (const path of leaves) {
    const from = join(old, path);
    const to = join(output, path);
    const original = lstatSync(from);
    const present = lstatSync(to, { throwIfNoEntry: false });
    if (present && (present.ino === original.ino || original.isDirectory())) continue;
    if (present && (isOurs.has(path) || present.isDirectory())) {
      if (!original.isFile() || !present.isFile() || !readFileSync(from).equals(readFileSync(to))) clashes.push(path);
    } else if (!present || present.mtimeMs <= original.mtimeMs + TIME_ROUNDING_MS) {
      mkdirSync(dirname(to), { recursive: true });
      renameSync(from, to);
    }
  }
  if (clashes.length === 0) return;
  const [aside, name] = [old, output].map((path) => relativePath(process.cwd(), path));
  throw new InputError(
    `something else wrote ${formatList(clashes)} in ${name} while synth wrote the same. Take what you need from ${aside}, delete that folder, and run synth again.`,
  );
}
