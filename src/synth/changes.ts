import { lstatSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy, sorted } from '../base/data';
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

/** Git may have checked out a text file with other line endings. */
function hasSameContent(existing: Buffer, content: string | Uint8Array): boolean {
  if (existing.equals(Buffer.from(content))) return true;
  return typeof content === 'string' && existing.toString().replaceAll('\r\n', '\n') === content;
}

const isExecutable = (mode = 0): boolean => process.platform !== 'win32' && (mode & 0o100) !== 0;

function hasAncestorIn(path: string, files: Files): boolean {
  if (path === '') return false;
  const parent = parentPath(path);
  return files.has(parent) || hasAncestorIn(parent, files);
}

/** Every folder that contains one of the files, at any depth. */
function foldersOf(files: Files): Set<string> {
  const folders = new Set<string>();
  for (const file of files.keys()) {
    for (let folder = parentPath(file); folder !== ''; folder = parentPath(folder)) folders.add(folder);
  }
  return folders;
}

/** What the new output does to an existing path. A `conflict` is in its way, and synth did not write it. */
type Outcome = 'unchanged' | 'changed' | 'removed' | 'foreign' | 'conflict';

/** `owned` lists the files that an earlier synth wrote. `folders` lists the folders of the new output. */
function outcomeOf(
  path: string,
  { output, files, modes }: NewOutput,
  owned: ReadonlySet<string>,
  folders: ReadonlySet<string>,
): Outcome {
  const stat = lstatSync(join(output, path));
  const content = files.get(path);
  if (content === undefined) {
    if (stat.isFile() && owned.has(path)) return 'removed';
    if (folders.has(path)) return stat.isDirectory() ? 'unchanged' : 'conflict';
    return hasAncestorIn(path, files) ? 'conflict' : 'foreign';
  }
  if (!stat.isFile()) return 'conflict';
  const existing = readFileSync(join(output, path));
  if (!hasSameContent(existing, content)) return owned.has(path) || hasHeader(existing) ? 'changed' : 'conflict';
  // Of a copied file's mode, Git keeps only whether the file is executable.
  const modeDiffers = modes?.has(path) && isExecutable(modes.get(path)) !== isExecutable(stat.mode);
  return modeDiffers ? 'changed' : 'unchanged';
}

/** Compares new output with the output folder. Throws if it would replace something that synth did not write. */
export function changesOf(next: NewOutput): Changes {
  const { output, files } = next;
  checkOutputFolder(output);
  const name = relativePath(process.cwd(), output) || '.';
  const outsidePath = [...files.keys()].find((file) => !staysInside(file));
  if (outsidePath !== undefined) throw new InputError(`cannot write ${quote(outsidePath)}: it is not inside ${name}`);
  const stat = statSync(output, { throwIfNoEntry: false });
  if (stat && !stat.isDirectory()) throw new InputError(`cannot write to ${name}: it is not a folder`);
  checkSameSource(output, files);

  const existing = new Set(stat ? leavesOf(output) : []);
  const owned = ownedFiles(output, files);
  const folders = foldersOf(files);
  const byOutcome = groupBy(existing, (path) => outcomeOf(path, next, owned, folders));
  const conflicts = byOutcome.get('conflict');
  if (conflicts) {
    throw new InputError(
      `synth would overwrite files in ${name} that it did not write: ${formatList(sorted(conflicts))}. Move or delete them, and run synth again. Nothing was changed.`,
    );
  }
  return {
    added: sorted([...files.keys()].filter((file) => !existing.has(file))),
    changed: sorted(byOutcome.get('changed') ?? []),
    removed: sorted(byOutcome.get('removed') ?? []),
    foreign: byOutcome.get('foreign') ?? [],
  };
}
