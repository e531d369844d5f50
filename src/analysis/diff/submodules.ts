import { stringsIn } from '../../base/data';
import { formatList } from '../../base/text';
import { isWithin, joinPath } from '../../base/tree';
import type { UnitPair } from '../../model/change';
import type { Unit } from '../../model/unit';
import type { Sides } from '../../repository/sides';
import type { SubmoduleGap } from '../../repository/snapshot-pair';
import { objectKindOf } from './pairs';

const CHANGES = {
  added: 'the new submodule',
  removed: 'the removed submodule',
  moved: 'the new commit of the submodule',
  none: 'the unchanged submodule',
};

function gapText({ path, reason, change }: SubmoduleGap): string {
  if (reason === 'out-of-sync')
    return `what the commit that is checked out in the submodule ${path} does: the recorded commit was compared; run \`git submodule update\`, or \`git add ${path}\` to record this one`;
  const remedy =
    change === 'removed'
      ? 'run `git submodule update --init --recursive` on the base first'
      : 'run `git submodule update --init --recursive` and fetch its whole history (in actions/checkout, `submodules: recursive` and `fetch-depth: 0`)';
  return `what ${CHANGES[change]} ${path} deploys or deletes: this clone does not have one of its commits; ${remedy}`;
}

/** The submodules that could not be compared, in words. */
export function submoduleUnknowns({ gaps = [] }: Sides, hasOtherChanges: boolean): string[] {
  // The same commit on both sides has no effect by itself, but an edit elsewhere may start or stop using it.
  return gaps
    .filter(({ reason, change }) => reason === 'out-of-sync' || change !== 'none' || hasOtherChanges)
    .map(gapText);
}

/** The patterns with which a Git generator or a GitRepo looks for folders and files. */
function patternsOf(unit: Unit | undefined): string[] {
  return [...stringsIn(unit?.definition().targeting)]
    .filter(([, path]) => path.includes('paths') || path.at(-1) === 'base' || path.at(-1) === 'path')
    .map(([pattern]) => pattern);
}

/** Whether a pattern may match something in a folder, judged by its part before the first wildcard or template. */
function mayReach(pattern: string, folder: string): boolean {
  const start = joinPath(pattern.split(/[*?[{]/, 1)[0]);
  return folder.startsWith(start) || isWithin(start, folder);
}

/**
 * For each unit, the unread submodules into which its deleted targets may have moved.
 * Those are the submodules that are new, at a new commit, or reached by a new pattern.
 */
export function possibleNewPlaces({ gaps = [] }: Sides, pairs: readonly UnitPair[]): (pair: UnitPair) => string[] {
  const unread = gaps.filter(({ reason, change }) => reason === 'unread' && change !== 'removed');
  if (unread.length === 0) return () => [];
  const newPatterns = pairs.flatMap(({ before, after }) => {
    const old = new Set(patternsOf(before));
    return patternsOf(after).filter((pattern) => !old.has(pattern));
  });
  const folders = unread
    .filter(({ path, change }) => change !== 'none' || newPatterns.some((pattern) => mayReach(pattern, path)))
    .map(({ path }) => path);
  return ({ after, removed }) => {
    if (removed.length === 0) return [];
    if (!after) return folders;
    return folders.filter((folder) => patternsOf(after).some((pattern) => mayReach(pattern, folder)));
  };
}

export function perhapsMovedText({ unit, removed }: UnitPair, submodules: readonly string[]): string {
  const names = removed.map(({ name }) => name).filter(Boolean);
  return `whether ${objectKindOf(unit)} ${unit.name} loses ${formatList(names) || 'its targets'}, which may now come from the submodule ${formatList(submodules)}`;
}
