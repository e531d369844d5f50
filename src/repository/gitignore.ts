import ignore, { type Ignore } from 'ignore';
import { once, remember } from '../core/data';
import { childPath, type Entry, isWithin, parentPath, pathFrom, type Tree } from '../core/tree';

/**
 * `tree` without what .gitignore keeps out of Git, since no controller will see that.
 * Files that Git tracks all the same stay, and so do the paths in `kept`, which the user named.
 */
export function withoutIgnored(tree: Tree, kept: readonly string[], trackedIgnored: () => readonly string[]): Tree {
  const rules = new Map<string, readonly { folder: string; patterns: Ignore }[]>();
  const rulesIn = (folder: string): readonly { folder: string; patterns: Ignore }[] =>
    remember(rules, folder, () => {
      const outer = folder === '' ? [] : rulesIn(parentPath(folder));
      const text = tree.list(folder)?.some(({ name }) => name === '.gitignore')
        ? tree.read(childPath(folder, '.gitignore'))
        : undefined;
      return text === undefined
        ? outer
        : [{ folder, patterns: ignore({ ignorecase: false, allowRelativePaths: true }).add(text) }, ...outer];
    });
  const isIgnored = (path: string, directory: boolean): boolean => {
    for (const { folder, patterns } of rulesIn(parentPath(path))) {
      const { ignored, unignored } = patterns.test(pathFrom(folder, path) + (directory ? '/' : ''));
      if (ignored || unignored) return ignored;
    }
    return false;
  };
  const tracked = once(trackedIgnored);
  const isVisible = (path: string, { name, directory }: Entry): boolean => {
    if (name === 'node_modules') return false;
    if (!isIgnored(path, directory)) return true;
    const isNamed = (other: string): boolean =>
      isWithin(other, path) || (other !== '' && isWithin(path, other) && isIgnored(other, true));
    return kept.some(isNamed) || tracked().some((file) => isWithin(file, path));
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
