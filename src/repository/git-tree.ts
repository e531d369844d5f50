import { append, once, remember, sortedBy } from '../core/data';
import { LIMITS } from '../core/limits';
import { InputError } from '../core/position';
import { quote } from '../core/text';
import { baseName, childPath, type Entry, joinPath, parentPath, type Tree } from '../core/tree';
import { textOf, tooLarge } from './disk';
import { git, gitLines } from './git';

/** The commit at which HEAD left `ref`. */
export function mergeBase(root: string, ref: string): string {
  const [commit] = gitLines(root, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`]);
  const [base] = commit ? gitLines(root, ['merge-base', commit, 'HEAD']) : [];
  if (base) return base;
  const problem = commit ? `${quote(ref)} shares no history with HEAD here` : `Git knows no commit ${quote(ref)} here`;
  throw new InputError(`${problem}. Check the name, and in CI fetch the whole history (fetch-depth: 0).`);
}

/** The files that may differ between a commit and the work tree. */
export function touchedSince(root: string, commit: string): string[] {
  return [
    ...gitLines(root, ['diff-index', '--name-only', '--no-renames', '-z', commit, '--'], '\0'),
    ...gitLines(root, ['ls-files', '--others', '--exclude-standard', '-z'], '\0'),
  ];
}

function readBlobs(root: string, ids: readonly string[]): Map<string, Buffer> {
  const output = git(root, ['cat-file', '--batch'], ids.map((id) => `${id}\n`).join('')) ?? Buffer.alloc(0);
  const blobs = new Map<string, Buffer>();
  for (let start = 0; start < output.length; ) {
    const end = output.indexOf('\n', start);
    const [id, , size] = output.toString('latin1', start, end).split(' ');
    start = end + 1;
    if (size === undefined) continue;
    blobs.set(id, output.subarray(start, start + Number(size)));
    start += Number(size) + 1;
  }
  return blobs;
}

const MOST_LINKS = 40;

/** The files of a commit, read from Git's objects. */
export function gitTree(root: string, commit: string): Tree {
  const files = new Map<string, { id: string; size: number; link: boolean }>();
  const children = new Map<string, string[]>([['', []]]);
  for (const line of gitLines(root, ['ls-tree', '-r', '-t', '-l', '-z', commit], '\0')) {
    const path = line.slice(line.indexOf('\t') + 1);
    const [mode, type, id, size] = line.split(/\s+/, 4);
    if (type === 'blob') files.set(path, { id, size: Number(size), link: mode === '120000' });
    else children.set(path, []);
    if (baseName(path) !== 'node_modules') append(children, parentPath(path), path);
  }
  const common = once(() => {
    const wanted = [...files].filter(
      ([path, { size, link }]) => link || (/\.(ya?ml|json)$/i.test(path) && size <= LIMITS.fileBytes),
    );
    return readBlobs(
      root,
      wanted.map(([, { id }]) => id),
    );
  });
  const textAt = (path: string): string | undefined => {
    const file = files.get(path);
    if (!file) return undefined;
    if (file.size > LIMITS.fileBytes) throw tooLarge(path);
    const bytes = common().get(file.id) ?? readBlobs(root, [file.id]).get(file.id);
    if (!bytes) throw new InputError(`this clone lacks ${path} as of ${commit.slice(0, 12)}; clone without --filter`);
    return textOf(bytes, path);
  };
  const real = (path: string, links = 0): string => {
    if (path === '' || children.has(path) || links > MOST_LINKS) return path;
    const here = childPath(real(parentPath(path), links), baseName(path));
    const target = files.get(here)?.link ? (textAt(here) ?? '') : undefined;
    return target === undefined
      ? here
      : target.startsWith('/')
        ? '..'
        : real(joinPath(parentPath(here), target), links + 1);
  };
  const entryOf = (path: string): Entry[] => {
    const target = real(path);
    const exists = children.has(target) || files.get(target)?.link === false;
    return exists
      ? [{ name: baseName(path), directory: children.has(target), link: target !== path || undefined }]
      : [];
  };
  const listings = new Map<string, Entry[] | undefined>();
  return {
    list: (folder) =>
      remember(listings, folder, () => {
        const entries = children.get(real(folder))?.flatMap(entryOf);
        return entries && sortedBy(entries, ({ name }) => name);
      }),
    read: (file) => textAt(real(file)),
    real: (path) => real(path),
  };
}
