import { append, remember, sortedBy } from '../base/data';
import { decodeText } from '../base/decode';
import { baseName, childPath, type Entry, joinPath, parentPath, type Tree } from '../base/tree';

/** A file in Git's objects or on disk. */
export interface ListedFile {
  /** The id of its object in Git. Undefined if it is new or edited on disk. */
  readonly id?: string;
  readonly isLink: boolean;
  /** Its content, or the path that a link points to. */
  readonly read: () => Uint8Array;
}

/** The longest chain of links that is followed, as on Linux. It ends a cycle of links. */
const MAX_LINK_DEPTH = 40;

/** The paths in each folder. */
function childrenOf(files: Iterable<string>, folders: Iterable<string>): Map<string, string[]> {
  const children = new Map<string, string[]>([['', []]]);
  const addFolder = (path: string): void => {
    if (children.has(path)) return;
    children.set(path, []);
    addToParent(path);
  };
  const addToParent = (path: string): void => {
    addFolder(parentPath(path));
    if (baseName(path) !== 'node_modules') append(children, parentPath(path), path);
  };
  for (const folder of folders) addFolder(folder);
  for (const file of files) addToParent(file);
  return children;
}

/** A tree of the files that Git lists, by path. `folders` exist even if they are empty. */
export function listedTree(files: ReadonlyMap<string, ListedFile>, folders: Iterable<string>): Tree {
  const children = childrenOf(files.keys(), folders);
  const real = (path: string, links = 0): string => {
    if (path === '' || children.has(path) || links > MAX_LINK_DEPTH) return path;
    const here = childPath(real(parentPath(path), links), baseName(path));
    const file = files.get(here);
    if (!file?.isLink) return here;
    const target = decodeText(file.read());
    // An absolute target is outside the repository.
    if (target.startsWith('/')) return '..';
    return real(joinPath(parentPath(here), target), links + 1);
  };
  const entryOf = (path: string): Entry[] => {
    const target = real(path);
    const exists = children.has(target) || files.get(target)?.isLink === false;
    if (!exists) return [];
    const link = target === path ? undefined : true;
    return [{ name: baseName(path), directory: children.has(target), link }];
  };
  const bytes = (file: string): Uint8Array | undefined => files.get(real(file))?.read();
  const listings = new Map<string, Entry[] | undefined>();
  return {
    list: (folder) =>
      remember(listings, folder, () => {
        const entries = children.get(real(folder))?.flatMap(entryOf);
        return entries && sortedBy(entries, ({ name }) => name);
      }),
    read(file) {
      const content = bytes(file);
      return content && decodeText(content);
    },
    bytes,
    real: (path) => real(path),
  };
}
