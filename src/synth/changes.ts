import { lstatSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { sorted } from '../base/data';
import { InputError } from '../base/errors';
import { formatList, quote } from '../base/text';
import { childPath, type Files, parentPath, staysInside } from '../base/tree';
import { relativePath } from '../repository/disk';
import { hasHeader } from './output-folder';
import { checkOutputFolder, checkSameSource } from './output-guards';
import { ownedFiles } from './owned-files';
import type { NewOutput } from './staging';

/** How new output differs from the output folder. Paths are relative to that folder. */
export interface Changes {
  readonly added: readonly string[];
  readonly changed: readonly string[];
  readonly removed: readonly string[];
  /** Files, links and empty folders that synth did not write. */
  readonly foreign: readonly string[];
}

export function isUnchanged({ added, changed, removed }: Changes): boolean {
  return added.length + changed.length + removed.length === 0;
}

/** Every file, link and empty folder below `root`. */
export function leavesOf(root: string, folder = ''): string[] {
  const entries = readdirSync(join(root, folder), { withFileTypes: true });
  if (entries.length === 0 && folder !== '') return [folder];
  return entries.flatMap((entry) =>
    entry.isDirectory() ? leavesOf(root, childPath(folder, entry.name)) : [childPath(folder, entry.name)],
  );
}

/** Git may have checked a text file out with other line ends. */
function isSame(existing: Buffer, content: string | Uint8Array): boolean {
  return (
    existing.equals(Buffer.from(content)) ||
    (typeof content === 'string' && existing.toString().replaceAll('\r\n', '\n') === content)
  );
}

const isRunnable = (mode = 0): boolean => process.platform !== 'win32' && (mode & 0o100) !== 0;

/** Refuses output that would take the place of something that synth did not write. */
export function changesOf({ output, files, modes }: NewOutput): Changes {
  checkOutputFolder(output);
  const name = relativePath(process.cwd(), output) || '.';
  const stray = [...files.keys()].find((file) => !staysInside(file));
  if (stray !== undefined) throw new InputError(`cannot write ${quote(stray)}: it is not inside ${name}`);
  const stat = statSync(output, { throwIfNoEntry: false });
  if (stat && !stat.isDirectory()) throw new InputError(`cannot write to ${name}: it is not a folder`);
  checkSameSource(output, files);
  const existing = new Set(stat ? leavesOf(output) : []);
  const owned = ownedFiles(output, files);
  const folders = new Set<string>();
  for (const file of files.keys())
    for (let folder = parentPath(file); folder !== ''; folder = parentPath(folder)) folders.add(folder);
  const [changed, removed, foreign, blocking]: string[][] = [[], [], [], []];
  for (const path of existing) {
    const content = files.get(path);
    const kind = lstatSync(join(output, path));
    if (content !== undefined) {
      const old = kind.isFile() ? readFileSync(join(output, path)) : undefined;
      if (!old) blocking.push(path);
      else if (!isSame(old, content)) (owned.has(path) || hasHeader(old) ? changed : blocking).push(path);
      // Git keeps only this one bit of a copied file's mode.
      else if (modes?.has(path) && isRunnable(modes.get(path)) !== isRunnable(kind.mode)) changed.push(path);
    } else if (kind.isFile() && owned.has(path)) removed.push(path);
    else if (folders.has(path) ? !kind.isDirectory() : hasAncestorIn(path, files)) blocking.push(path);
    else if (!folders.has(path)) foreign.push(path);
  }
  if (blocking.length > 0) {
    throw new InputError(
      `synth would overwrite what it did not write, in ${name}: ${formatList(sorted(blocking))}. Move or delete that, and run synth again. Nothing was changed.`,
    );
  }
  return {
    added: sorted([...files.keys()].filter((file) => !existing.has(file))),
    changed: sorted(changed),
    removed: sorted(removed),
    foreign,
  };
}

function hasAncestorIn(path: string, files: Files): boolean {
  return path !== '' && (files.has(parentPath(path)) || hasAncestorIn(parentPath(path), files));
}
