import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy, remember } from '../base/data';
import { parentPath } from '../base/tree';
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
