// Reads the files of one chart as Helm would load them.
import { cached, remember } from '../../base/data';
import { goGlob } from '../../base/glob';
import { baseName, childPath, type Entry, hasFile, isWithin, parentPath, pathFrom, type Tree } from '../../base/tree';
import { stopAsUnknown } from '../../model/rendering';
import { unpackChart } from './archive';

export type ChartFiles = ReadonlyMap<string, Uint8Array>;

type IgnoreTest = (path: string, entry: Entry) => boolean;

function ignoreTestOf(line: string): IgnoreTest {
  const isNegated = line.startsWith('!');
  const needsFolder = line.endsWith('/');
  const pattern = line.replace(/^!|\/$/g, '');
  const glob = goGlob(pattern.replace(/^\//, ''));
  const matches: IgnoreTest = (path, { name, directory }) =>
    (directory || !needsFolder) && glob(pattern.includes('/') ? path : name);
  // Unlike Git, Helm reads `!pattern` as "ignore everything else".
  return (path, entry) => matches(path, entry) !== isNegated;
}

function readHelmIgnore(tree: Tree, folder: string): IgnoreTest[] {
  const text = hasFile(tree, folder, '.helmignore') ? tree.read(childPath(folder, '.helmignore')) : undefined;
  const lines = (text ?? '').split('\n').map((line) => line.trim());
  return lines.filter((line) => line !== '' && !line.startsWith('#')).map(ignoreTestOf);
}

/** A tree lists no link that leads out of the repository, so the files of such a link are never copied. */
function readFolder(tree: Tree, folder: string): ChartFiles {
  const ignoreTests = readHelmIgnore(tree, folder);
  const files = new Map<string, Uint8Array>();
  const visit = (current: string, entered: readonly string[]): void => {
    for (const entry of tree.list(current) ?? []) {
      const path = childPath(current, entry.name);
      const inChart = pathFrom(folder, path);
      if (inChart === '.helmignore' || ignoreTests.some((ignores) => ignores(inChart, entry))) continue;
      const content = entry.directory ? undefined : tree.bytes(path);
      if (content) files.set(inChart, content);
      const isCycle = entry.link && entered.some((outer) => isWithin(outer, tree.real(path)));
      if (entry.directory && !isCycle) visit(path, [...entered, tree.real(path)]);
    }
  };
  visit(folder, [tree.real(folder)]);
  return files;
}

const foldersRead = cached((_: Tree) => new Map<string, ChartFiles>());

/** The files of the chart in a folder, without those that its .helmignore names. */
export function chartFilesIn(tree: Tree, folder: string): ChartFiles {
  return remember(foldersRead(tree), folder, () => readFolder(tree, folder));
}

const DEEPEST_ARCHIVE = 10;

function unpackSubcharts(files: ChartFiles, depth: number): ChartFiles {
  const unpacked = new Map<string, Uint8Array>();
  for (const [path, content] of files) {
    // Helm skips a subchart whose name starts with one of these characters.
    const isArchive = /^(charts\/[^/]+\/)*charts$/.test(parentPath(path)) && /^[^_.].*\.tgz$/.test(baseName(path));
    if (!isArchive) {
      unpacked.set(path, content);
      continue;
    }
    const inner = depth < DEEPEST_ARCHIVE ? unpackChart(content) : undefined;
    if (!inner)
      stopAsUnknown({
        reason: `the subchart ${baseName(path)} is not an archive that waves can unpack`,
        remedy: 'run `helm dependency build`, or `git lfs pull` if Git LFS stores it',
      });
    const folder = `${path.slice(0, -'.tgz'.length)}${PACKAGED}`;
    for (const [file, bytes] of unpackSubcharts(inner, depth + 1)) unpacked.set(`${folder}/${file}`, bytes);
  }
  return unpacked;
}

/** Ends the name of the folder that an archive is unpacked into. */
export const PACKAGED = '.packaged';

/** Replaces each archive under `charts/` with a folder, so that every file of the chart can be checked. */
export const withSubchartsUnpacked = cached((files: ChartFiles): ChartFiles => unpackSubcharts(files, 0));
