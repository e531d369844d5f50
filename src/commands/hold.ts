import {
  type ClusterSelector,
  holdGates,
  holdSources,
  readClusterSelector,
  resumeGates,
  resumeSources,
} from '../analysis/releases/holds';
import { type Draft, dispatch } from '../analysis/releases/outcome';
import { InputError } from '../base/errors';
import { formatList, quote } from '../base/text';
import type { ReleaseChange } from '../output/releases-text';
import { type ChangeOptions, changeReleases } from './releases/change';

export interface ResumeOptions extends ChangeOptions {
  /** A label selector, or names and globs with commas between them. */
  readonly clusters?: string;
}

export interface HoldOptions extends ResumeOptions {
  readonly clusters: string;
  readonly reason: string;
}

function noTargetError(clusters: string, drafts: readonly Draft[]): InputError {
  const units = formatList(drafts.map(({ unit }) => unit.name));
  return new InputError(
    `${quote(clusters)} selects no target of ${units}. \`waves plan\` lists the targets. If the inventory lacks the cluster, pass --status.`,
  );
}

/** A misspelt name in a list would leave its cluster free to move. */
function requireEveryName(drafts: readonly Draft[], { names }: ClusterSelector): void {
  const members = drafts.flatMap(({ unit, circumstances }) => unit.releasing.members(circumstances.live));
  const unknown = names.find((name) => !members.some(readClusterSelector(name).selects));
  if (unknown !== undefined) throw noTargetError(unknown, drafts);
}

/** Freezes some targets on what they run, and lets the rest go on. */
export function hold(options: HoldOptions): ReleaseChange {
  const { names = [], clusters, reason } = options;
  if (names.length === 0) throw new InputError("hold needs the name of a unit. For all units, give '*'.");
  if (!reason?.trim()) throw new InputError('hold needs a reason, which tells the next person when it may end');
  if (!clusters?.trim())
    throw new InputError("hold needs the clusters to hold, as a label selector or as names. For all, give '*'.");
  const selector = readClusterSelector(clusters);
  return changeReleases(options, {
    decide(drafts) {
      const counts = drafts.map((draft) =>
        dispatch(
          draft,
          (one) => holdSources(one, selector, reason),
          (one) => holdGates(one, selector, reason),
        ),
      );
      if (counts.every((count) => count === 0)) {
        throw noTargetError(clusters, drafts);
      }
      requireEveryName(drafts, selector);
      if (!drafts.some(({ isChanged }) => isChanged)) drafts[0].notes.push('Those targets are held already.');
    },
  });
}

/** Ends holds. The targets then catch up within the limits of their steps. */
export function resume(options: ResumeOptions): ReleaseChange {
  const selector = options.clusters === undefined ? undefined : readClusterSelector(options.clusters);
  if (!options.names?.length) throw new InputError("resume needs the name of a unit. For all units, give '*'.");
  return changeReleases(options, {
    decide(drafts) {
      for (const draft of drafts)
        dispatch(
          draft,
          (one) => resumeSources(one, selector),
          (one) => resumeGates(one, selector),
        );
      if (!drafts.some(({ isChanged }) => isChanged)) drafts[0].notes.push('No such target is held.');
    },
  });
}
