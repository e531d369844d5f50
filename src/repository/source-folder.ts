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

/** Whether to read an entry. For a folder, `inside` lists its entries. */
export type EntryFilter = (entry: Entry, inside: () => readonly Entry[]) => boolean;

/** Reads the files below a folder, by their paths within it. `folder` is absolute and has no links. */
export type FolderReader = (folder: string, keep?: EntryFilter) => Map<string, SourceFile>;

/** A repository as Git would commit it. */
interface View {
  readonly root: string;
  readonly tree: Tree;
  readonly rules: IgnoreRules;
  readonly brokenLinks: readonly string[];
  readonly gaps: ReadonlyMap<string, readonly CheckoutGap[]>;
  /** The same repository, as if one more line of its .gitignore files were not there. */
  readonly withoutLine: (line: IgnoreLine) => View;
}

/** Called only if a source file matches .gitignore. It fails without Git, since a guess could delete the output of a tracked file. */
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
  const viewWithout = (skippedLines: readonly IgnoreLine[]): View => {
    const rules = ignoreRulesOf(disk, local, skippedLines);
    const tree = withoutIgnored(disk, [], tracked, rules);
    return { root, rules, brokenLinks, gaps, tree, withoutLine: (line) => viewWithout([...skippedLines, line]) };
  };
  return viewWithout([]);
}

/**
 * The user may name a folder that is entirely ignored, such as the result of a build. The lines that ignore that folder
 * are then skipped. The other lines still apply inside it.
 */
function viewForFolder(view: View, folder: string): View {
  const lineFor = ({ rules }: View) => ignoredPathFinder(rules)(childPath(folder, 'any-file'))?.by;
  if (!lineFor(view) || view.tree.list(folder)?.length) return view;
  let result = view;
  let line = lineFor(result);
  while (line) {
    result = result.withoutLine(line);
    line = lineFor(result);
  }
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

  const checkIsCheckedOut = (folder: string, entries: readonly Entry[]): void => {
    for (const { path, problem, remedy } of view.gaps.get(folder) ?? []) {
      // The files of a submodule may be there without its repository, as in an archive.
      if (path === folder && entries.length > 0) continue;
      const [first, ...below] = pathFrom(folder, path).split('/');
      if (keep({ name: first, directory: below.length > 0 }, () => []))
        throw new InputError(`${path} ${problem}, so its output would be deleted. ${remedy}.`);
    }
  };

  const checkNoBrokenLinks = (folder: string): void => {
    for (const path of view.brokenLinks) {
      if (parentPath(path) !== folder || rules(path, false)) continue;
      if (keep({ name: baseName(path), directory: false }, () => []))
        throw badLink(path, 'does not exist in this repository');
    }
  };

  /** `folder` has no link in its path. `name` is the path by which it was reached from `top`, which may include links. */
  const visit = (folder: string, name: string, above: readonly string[]): void => {
    if (folder !== '' && existsSync(join(root, folder, '.git'))) {
      const submoduleFiles = readSubmodule(join(root, folder), keep);
      for (const [path, file] of submoduleFiles) files.set(childPath(name, path), file);
      return;
    }
    const entries = tree.list(folder) ?? [];
    checkIsCheckedOut(folder, entries);
    checkNoBrokenLinks(folder);
    for (const entry of entries) {
      const path = childPath(folder, entry.name);
      const real = tree.real(path);
      if (!keep(entry, () => tree.list(real) ?? [])) continue;
      if (entry.link && [folder, ...above].some((other) => isWithin(other, real)))
        throw badLink(path, 'contains the link itself');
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
 * followed to anywhere in the repository. A file that cannot be read is an error, since its output would be deleted.
 */
export function folderReader(cwd: string): FolderReader {
  const views = new Map<string, View>();
  const viewAt = (root: string): View => remember(views, root, () => viewOf(root));
  const read: FolderReader = (folder, keep = () => true) => {
    const rootWithoutGit = isOutside(relativePath(cwd, folder)) ? folder : cwd;
    const view = viewAt(gitTopLevel(folder) ?? rootWithoutGit);
    const path = relativePath(view.root, folder);
    // An installed package is not subject to the rules of the repository that installs it.
    if (path.split('/').includes('node_modules')) return readFolder(viewAt(folder), '', keep, read);
    return readFolder(viewForFolder(view, path), path, keep, read);
  };
  return read;
}
