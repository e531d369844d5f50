import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy, remember, sortedBy } from '../base/data';
import { baseName, childPath, type Entry, isWithin, parentPath, pathFrom, type Tree } from '../base/tree';
import { stopAsUnknown } from '../model/rendering';
import { gitTopLevel } from './disk';
import { ifGitWorks } from './git';
import { entriesOfIndex } from './git-entries';

/** A file or submodule that Git tracks, and that is missing from this checkout although nobody deleted it. */
export interface CheckoutGap {
  readonly path: string;
  /** Completes a sentence that starts with the path. */
  readonly problem: string;
  readonly remedy: string;
}

const SPARSE = {
  problem: 'is outside this sparse checkout',
  remedy: 'Check it out with `git sparse-checkout add FOLDER`',
};
const SUBMODULE = {
  problem: 'is a submodule that is not checked out',
  remedy: 'Run `git submodule update --init --recursive`',
};

/** What the checkout at `root` lacks, grouped by the nearest folder that exists on disk. */
export function checkoutGaps(root: string): Map<string, CheckoutGap[]> {
  if (gitTopLevel(root) !== root) return new Map();
  const known = new Map<string, boolean>([['', true]]);
  const exists = (path: string): boolean =>
    remember(known, path, () => exists(parentPath(path)) && existsSync(join(root, path)));
  const lacksRepository = (path: string): boolean => exists(path) && !exists(`${path}/.git`);
  const nearestOnDisk = (path: string): string => (exists(path) ? path : nearestOnDisk(parentPath(path)));

  const entries = ifGitWorks(root, () => entriesOfIndex({ folder: root })) ?? [];
  const gaps = entries.flatMap(({ path, isSkipped, isSubmodule }): CheckoutGap[] => {
    if (isSkipped && !exists(path)) return [{ path, ...SPARSE }];
    return isSubmodule && lacksRepository(path) ? [{ path, ...SUBMODULE }] : [];
  });
  return groupBy(gaps, ({ path }) => nearestOnDisk(path));
}

/** For rendering: a tree that lists what the checkout lacks, and stops as unknown when any of that is read. */
export function withGaps(tree: Tree, gaps: ReadonlyMap<string, readonly CheckoutGap[]>): Tree {
  const missing = new Map<string, { gap: CheckoutGap; entry: Entry }>();
  for (const [folder, below] of gaps) {
    for (const gap of below) {
      const path = gap.path === folder ? folder : childPath(folder, pathFrom(folder, gap.path).split('/')[0]);
      const entry = { name: baseName(path), directory: path !== gap.path || gap.problem === SUBMODULE.problem };
      if (!missing.has(path) && !tree.list(path)?.length && !tree.bytes(path)) missing.set(path, { gap, entry });
    }
  }
  if (missing.size === 0) return tree;
  const checked = (path: string): string => {
    const found = [...missing].find(([top]) => isWithin(path, top));
    if (!found) return path;
    const [top, { gap }] = found;
    return stopAsUnknown({
      reason: `${top} ${gap.problem}`,
      remedy: gap.remedy[0].toLowerCase() + gap.remedy.slice(1),
    });
  };
  const listings = new Map<string, readonly Entry[] | undefined>();
  const list = (folder: string): readonly Entry[] | undefined => {
    const entries = tree.list(checked(folder));
    const added = [...missing].filter(([path]) => parentPath(path) === folder).map(([, { entry }]) => entry);
    const byName = new Map([...added, ...(entries ?? [])].map((entry) => [entry.name, entry]));
    return entries && sortedBy(byName.values(), ({ name }) => name);
  };
  return {
    list: (folder) => remember(listings, folder, () => list(folder)),
    read: (file) => tree.read(checked(file)),
    bytes: (file) => tree.bytes(checked(file)),
    real: (path) => tree.real(path),
  };
}
