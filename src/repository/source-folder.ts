import { existsSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { once, remember } from '../base/data';
import { InputError } from '../base/errors';
import {
  baseName,
  childPath,
  type Entry,
  isWithin,
  parentPath,
  pathFrom,
  type Tree,
  UnreadablePath,
} from '../base/tree';
import { type CheckoutGap, checkoutGaps } from './checkout-gaps';
import { diskTree, gitTopLevel, isOutside, reasonOf, relativePath } from './disk';
import { GitError } from './git';
import {
  askTrackedIgnored,
  type IgnoreLine,
  type IgnoreRules,
  ignoredPathFinder,
  ignoreRulesOf,
  localIgnoreFiles,
  withoutIgnored,
} from './gitignore';

/** A file that synth copies or compiles. */
export interface SourceFile {
  readonly bytes: Buffer;
  readonly mode: number;
  /** Its absolute path, with links followed. */
  readonly real: string;
}

/** Whether to read an entry. For a folder, `inside` lists what it holds. */
export type EntryFilter = (entry: Entry, inside: () => readonly Entry[]) => boolean;

/** The files below an absolute, real folder, by their paths within it. */
export type FolderReader = (folder: string, keep?: EntryFilter) => Map<string, SourceFile>;

/** A repository as Git would commit it. */
interface View {
  readonly root: string;
  readonly tree: Tree;
  readonly rules: IgnoreRules;
  readonly brokenLinks: readonly string[];
  readonly gaps: ReadonlyMap<string, readonly CheckoutGap[]>;
  /** The same repository, as if one more line of its .gitignore files were not there. */
  readonly without: (line: IgnoreLine) => View;
}

/** Asked only once a source matches .gitignore. A guess could delete the output of a file that Git tracks. */
function trackedSources(root: string): string[] {
  try {
    return askTrackedIgnored(root);
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    throw new InputError(
      `a source file matches .gitignore, and only Git knows whether it is tracked: ${error.message}`,
    );
  }
}

function viewOf(root: string): View {
  const brokenLinks: string[] = [];
  const disk = diskTree(root, (path) => void brokenLinks.push(path));
  const local = localIgnoreFiles(root);
  const gaps = checkoutGaps(root);
  const tracked = once(() => trackedSources(root));
  const waiving = (waived: readonly IgnoreLine[]): View => {
    const rules = ignoreRulesOf(disk, local, waived);
    const tree = withoutIgnored(disk, [], tracked, rules);
    return { root, rules, brokenLinks, gaps, tree, without: (line) => waiving([...waived, line]) };
  };
  return waiving([]);
}

/** A folder that is ignored whole, such as the result of a build, was named on purpose. The other lines still apply in it. */
function viewInto(view: View, folder: string): View {
  const lineFor = ({ rules }: View) => ignoredPathFinder(rules)(childPath(folder, 'any-file'))?.by;
  if (!lineFor(view) || view.tree.list(folder)?.length) return view;
  let result = view;
  for (let line = lineFor(result); line; line = lineFor(result)) result = result.without(line);
  return result;
}

function isVisible({ tree }: View, path: string): boolean {
  return tree.list(parentPath(path))?.some(({ name }) => name === baseName(path)) ?? false;
}

function readFile(root: string, path: string): SourceFile {
  const real = join(root, path);
  try {
    return { bytes: readFileSync(real), mode: statSync(real).mode & 0o777, real };
  } catch (error) {
    throw new UnreadablePath(path, reasonOf(error));
  }
}

function readFolder(view: View, top: string, keep: EntryFilter, readSubmodule: FolderReader): Map<string, SourceFile> {
  const { root, tree, rules } = view;
  const files = new Map<string, SourceFile>();
  const badLink = (path: string, problem: string): InputError =>
    new InputError(
      `${path} is a link to ${readlinkSync(join(root, path))}, which ${problem}. Correct or remove the link, or add it to .gitignore.`,
    );

  /** `folder` has no link in its path. `name` is the same folder as seen from the top, through links. */
  const visit = (folder: string, name: string, above: readonly string[]): void => {
    if (folder !== '' && existsSync(join(root, folder, '.git'))) {
      for (const [path, file] of readSubmodule(join(root, folder), keep)) files.set(childPath(name, path), file);
      return;
    }
    const entries = tree.list(folder) ?? [];
    for (const { path, problem, remedy } of view.gaps.get(folder) ?? []) {
      // The files of a submodule may be there without its repository, as in an archive.
      if (path === folder && entries.length > 0) continue;
      const [first, ...below] = pathFrom(folder, path).split('/');
      if (keep({ name: first, directory: below.length > 0 }, () => []))
        throw new InputError(`${path} ${problem}, so its output would be deleted. ${remedy}.`);
    }
    for (const path of view.brokenLinks.filter((link) => parentPath(link) === folder)) {
      if (!rules(path, false) && keep({ name: baseName(path), directory: false }, () => []))
        throw badLink(path, 'does not exist in this repository');
    }
    for (const entry of entries) {
      const path = childPath(folder, entry.name);
      const real = tree.real(path);
      if (!keep(entry, () => tree.list(real) ?? [])) continue;
      if (entry.link && [folder, ...above].some((other) => isWithin(other, real)))
        throw badLink(path, 'holds the link itself');
      if (entry.link && !isVisible(view, real)) throw badLink(path, 'Git ignores');
      if (entry.directory) visit(real, childPath(name, entry.name), [folder, ...above]);
      else files.set(childPath(name, entry.name), readFile(root, real));
    }
  };
  visit(top, '', []);
  return files;
}

/**
 * Reads the folders that synth copies or compiles, as Git would commit them: without ignored files, and with links
 * followed to anywhere in the repository. Whatever cannot be read is an error, since its output would be deleted.
 */
export function folderReader(cwd: string): FolderReader {
  const views = new Map<string, View>();
  const viewAt = (root: string): View => remember(views, root, () => viewOf(root));
  const read: FolderReader = (folder, keep = () => true) => {
    const view = viewAt(gitTopLevel(folder) ?? (isOutside(relativePath(cwd, folder)) ? folder : cwd));
    const path = relativePath(view.root, folder);
    // An installed package is not subject to the rules of the repository that installs it.
    if (path.split('/').includes('node_modules')) return readFolder(viewAt(folder), '', keep, read);
    return readFolder(viewInto(view, path), path, keep, read);
  };
  return read;
}
