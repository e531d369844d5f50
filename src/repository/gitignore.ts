import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { once, remember } from '../base/data';
import { childPath, type Entry, hasFile, isWithin, parentPath, pathFrom, type Tree } from '../base/tree';
import { gitTopLevel, isFile, readText, relativePath } from './disk';
import { askGit, gitLines, ifGitWorks } from './git';

/** The line of a .gitignore that keeps a path out of Git. */
export interface IgnoreLine {
  /** Relative to the root. */
  readonly file: string;
  readonly line: number;
  readonly pattern: string;
}

/** Finds the line that ignores a path, given that the folders above it are not ignored. */
export type IgnoreRules = (path: string, directory: boolean) => IgnoreLine | undefined;

interface IgnoreText {
  readonly file: string;
  /** The folder that its patterns start from. */
  readonly folder: string;
  readonly text: string;
}

interface IgnoreFile extends Omit<IgnoreText, 'text'> {
  readonly patterns: Ignore;
}

const noPatterns = (): Ignore => ignore({ ignorecase: false, allowRelativePaths: true });

function parseIgnoreFile({ file, folder, text }: IgnoreText, skippedLines: readonly IgnoreLine[]): IgnoreFile {
  const patterns = noPatterns();
  const lines = text.split(/\r?\n/);
  for (const [index, pattern] of lines.entries()) {
    const line = index + 1;
    const isSkipped = skippedLines.some((skipped) => skipped.file === file && skipped.line === line);
    // The mark comes back with each match, and tells which line matched.
    if (!isSkipped) patterns.add({ pattern, mark: String(line) });
  }
  return { file, folder, patterns };
}

/** The ignore files of this clone and of this user. If Git cannot be asked for their paths, the default paths are read. */
export function localIgnoreFiles(root: string): IgnoreText[] {
  if (gitTopLevel(root) !== root) return [];
  const defaultUserFile = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git', 'ignore');
  const [cloneFile = '.git/info/exclude'] = gitLines(root, ['rev-parse', '--git-path', 'info/exclude']);
  const [userFile = defaultUserFile] = gitLines(root, ['config', '--path', 'core.excludesFile']);
  return [resolve(root, cloneFile), resolve(root, userFile)]
    .filter(isFile)
    .map((path) => ({ file: relativePath(root, path), folder: '', text: readText(path) }));
}

/** The files that Git tracks although a pattern ignores them. Throws a `GitError` if Git fails. */
export function askTrackedIgnored(root: string): string[] {
  const args = ['ls-files', '-z', '--cached', '--ignored', '--exclude-standard'];
  return gitTopLevel(root) ? askGit({ folder: root }, args, '\0') : [];
}

/** `askTrackedIgnored` for commands that can work without Git. */
export function trackedIgnoredFiles(root: string): string[] {
  return ifGitWorks(root, () => askTrackedIgnored(root)) ?? [];
}

/** The rules of the .gitignore files in `tree` and of the `local` files, without the lines in `skippedLines`. */
export function ignoreRulesOf(
  tree: Tree,
  local: readonly IgnoreText[] = [],
  skippedLines: readonly IgnoreLine[] = [],
): IgnoreRules {
  const known = new Map<string, readonly IgnoreFile[]>();

  /** The `ignore` package applies a pattern to everything below a folder, even where a nearer .gitignore includes the folder again. */
  const withFolderIncluded = (outer: IgnoreFile, folder: string): IgnoreFile => {
    const path = `${pathFrom(outer.folder, folder)}/`;
    if (!outer.patterns.test(path).ignored || lineFor(folder, true)) return outer;
    const escaped = path.replace(/[*?[\\]/g, '\\$&');
    return { ...outer, patterns: noPatterns().add(outer.patterns).add(`!/${escaped}`) };
  };

  /** The ignore files that apply in a folder, nearest first. */
  const filesFor = (folder: string): readonly IgnoreFile[] =>
    remember(known, folder, () => {
      const outer =
        folder === ''
          ? local.map((text) => parseIgnoreFile(text, skippedLines))
          : filesFor(parentPath(folder)).map((file) => withFolderIncluded(file, folder));
      const file = childPath(folder, '.gitignore');
      if (!hasFile(tree, folder, '.gitignore')) return outer;
      return [parseIgnoreFile({ file, folder, text: tree.read(file) ?? '' }, skippedLines), ...outer];
    });

  const lineFor: IgnoreRules = (path, directory) => {
    for (const { file, folder, patterns } of filesFor(parentPath(path))) {
      const { ignored, unignored, rule } = patterns.test(pathFrom(folder, path) + (directory ? '/' : ''));
      if (ignored) return { file, line: Number(rule?.mark ?? 1), pattern: rule?.pattern ?? '' };
      if (unignored) return undefined;
    }
    return undefined;
  };
  return lineFor;
}

/** A file or folder that a line ignores. */
export interface IgnoredPath {
  readonly path: string;
  readonly by: IgnoreLine;
}

/** Finds what keeps a file out of Git: the outermost folder above it that is ignored, or else the file itself. */
export function ignoredPathFinder(rules: IgnoreRules): (file: string) => IgnoredPath | undefined {
  const folders = new Map<string, IgnoredPath | undefined>([['', undefined]]);
  const find = (path: string, directory: boolean): IgnoredPath | undefined => {
    const above = remember(folders, parentPath(path), () => find(parentPath(path), true));
    if (above) return above;
    const by = rules(path, directory);
    return by && { path, by };
  };
  return (file) => find(file, false);
}

/**
 * `tree` without what .gitignore keeps out of Git, since no controller will see that.
 * Ignored files that Git tracks stay, and so do the paths in `kept`, which the user named.
 */
export function withoutIgnored(
  tree: Tree,
  kept: readonly string[],
  trackedIgnored: () => readonly string[],
  rules: IgnoreRules = ignoreRulesOf(tree),
): Tree {
  const tracked = once(trackedIgnored);
  const isVisible = (path: string, { name, directory, link }: Entry): boolean => {
    if (name === 'node_modules') return false;
    // To Git a link is a file, whatever it points to.
    if (!rules(path, directory && !link)) return true;
    const leadsToKeptPath = kept.some((named) => isWithin(named, path));
    if (leadsToKeptPath) return true;
    const isInKeptIgnoredFolder = kept.some((named) => named !== '' && isWithin(path, named) && rules(named, true));
    return isInKeptIgnoredFolder || tracked().some((file) => isWithin(file, path));
  };
  const listings = new Map<string, readonly Entry[] | undefined>();
  return {
    ...tree,
    list: (folder) =>
      remember(listings, folder, () =>
        tree.list(folder)?.filter((entry) => isVisible(childPath(folder, entry.name), entry)),
      ),
  };
}
