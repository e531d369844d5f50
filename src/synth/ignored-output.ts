import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { digText, groupBy, once, unique } from '../base/data';
import { at } from '../base/position';
import { formatList } from '../base/text';
import {
  baseName,
  childPath,
  type Files,
  hasFile,
  inFolder,
  joinPath,
  overlay,
  parentPath,
  type Tree,
  walk,
} from '../base/tree';
import type { Problem, Unknown } from '../model/finding';
import { diskTree, isOutside, relativePath } from '../repository/disk';
import {
  type IgnoreLine,
  ignoredPathFinder,
  ignoreRulesOf,
  localIgnoreFiles,
  trackedIgnoredFiles,
} from '../repository/gitignore';
import type { IndexedRepository } from '../repository/repository';
import { STATE_FILE } from '../repository/state';
import type { Destination } from './output-folder';
import { ownedFiles } from './owned-files';

/** The files and folders of an output that one line of an ignore file keeps out of Git. */
interface IgnoredOutput {
  readonly by: IgnoreLine;
  readonly paths: readonly string[];
}

/** Which of `files` Git would not commit. If a whole folder is ignored, it is listed instead of its files. */
function ignoredAmong(root: string, tree: Tree, files: readonly string[]): IgnoredOutput[] {
  const findIgnored = ignoredPathFinder(ignoreRulesOf(tree, localIgnoreFiles(root)));
  const tracked = once(() => new Set(trackedIgnoredFiles(root)));
  const matches = files.flatMap((file) => {
    const match = findIgnored(file);
    return match && !tracked().has(file) ? [match] : [];
  });
  const byLine = groupBy(matches, ({ by }) => `${by.file}:${by.line}`);
  return [...byLine.values()].map((group) => ({ by: group[0].by, paths: unique(group.map(({ path }) => path)) }));
}

function remedyFor({ by, paths }: IgnoredOutput): string {
  const names = unique(paths.map(baseName));
  const lines = names.map((name) => `!${name}`);
  const noun = lines.length === 1 ? 'line' : 'lines';
  const exceptions = `add the ${noun} ${formatList(lines)} after ${by.pattern} in ${by.file}`;
  return `if this output contains no credential, ${exceptions}`;
}

/** Reports the files that synth writes and that Git would never commit. */
export function ignoredOutputProblems({ root, folder }: Destination, files: Files): Problem[] {
  if (folder === undefined) return [];
  const placed = inFolder(folder, files);
  return ignoredAmong(root, overlay(diskTree(root), placed), [...placed.keys()]).map((ignored) => {
    const { file, line, pattern } = ignored.by;
    return {
      rule: 'synth/ignored',
      site: at({ file, subject: file, locate: () => ({ file, line, column: 1 }) }),
      message: `Git ignores ${formatList(ignored.paths, 3)}, which synth writes`,
      about: pattern,
      fix: remedyFor(ignored),
    };
  });
}

/** The output folders of the repository's projects, whether or not they exist here. */
function outputFolders(repository: IndexedRepository): string[] {
  const { root, tree, settings, files, outputs, options } = repository;
  const unread = new Set(repository.unread().map(({ path }) => path));
  const hasState = (folder: string): boolean => existsSync(join(root, folder, STATE_FILE));
  const usesWaves = (project: string): boolean => {
    const manifest = childPath(project, 'package.json');
    const isReadable = hasFile(tree, project, 'package.json') && !unread.has(manifest);
    if (isReadable && tree.read(manifest)?.includes('"cdk8s-waves"')) return true;
    return project !== '' && usesWaves(parentPath(project));
  };
  const ofApps = files
    .filter((file) => baseName(file) === 'cdk8s.yaml' && !unread.has(file))
    .flatMap((file) => {
      const folder = joinPath(parentPath(file), digText(repository.documentsIn(file)[0]?.raw, 'output') ?? 'dist');
      return hasState(folder) || usesWaves(parentPath(file)) ? folder : [];
    });
  const sourceOutput = relativePath(root, resolve(options.configuration.folder, settings.output ?? 'dist'));
  const ofSource = settings.source === undefined ? [] : [sourceOutput];
  const folders = unique([
    ...outputs.map(({ folder }) => folder),
    ...ofApps,
    ...ofSource,
    ...(hasState('dist') ? ['dist'] : []),
  ]);
  return folders.filter((folder) => !isOutside(folder) && !repository.isIgnored(`${folder}/`));
}

/** The generated files of an output that are not in `repository`. */
function unseenFiles(repository: IndexedRepository, disk: Tree, folder: string): string[] {
  const filesIn = (tree: Tree): string[] =>
    walk(tree, folder, undefined, () => {}).flatMap(({ directory, path }) => (directory ? [] : path));
  if (!repository.outputOf(childPath(folder, STATE_FILE))) return [childPath(folder, STATE_FILE)];
  const seen = new Set(filesIn(repository.tree));
  if (filesIn(disk).every((file) => seen.has(file))) return [];
  return [...ownedFiles(join(repository.root, folder))]
    .map((file) => childPath(folder, file))
    .filter((file) => !seen.has(file));
}

/** The output of synth that the other commands do not read, because Git ignores it. */
export function unseenOutput(repository: IndexedRepository): (Unknown & { readonly subjects: readonly string[] })[] {
  const disk = diskTree(repository.root);
  const files = outputFolders(repository)
    .flatMap((folder) => unseenFiles(repository, disk, folder))
    .filter((file) => repository.isSelected(file));
  return (files.length > 0 ? ignoredAmong(repository.root, disk, files) : []).map((ignored) => ({
    subjects: ignored.paths,
    reason: `Git ignores this output of synth (${ignored.by.file}:${ignored.by.line}), so no controller sees it`,
    remedy: remedyFor(ignored),
  }));
}
