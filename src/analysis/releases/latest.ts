// Finds out which release the declared source is now.

import { groupBy } from '../../base/data';
import { timeText } from '../../base/duration';
import { formatList, quote, shellWord } from '../../base/text';
import type { Member } from '../../model/releasing';
import type { Wait } from './outcome';
import type { Track } from './track';

type Obstacle = Pick<Wait, 'reason' | 'message' | 'next'>;

/** For a branch or a range whose commit or version nothing shows. */
export function unknownCommit({ catalogue }: Track, canReadStatus: boolean, runs = catalogue.declared.runs): Obstacle {
  const [{ url, revision, isGit }] = catalogue.movingOrigins(runs);
  const ways = [
    canReadStatus && '--status FILE',
    `--revision ${isGit ? 'COMMIT' : 'VERSION'}`,
    isGit && `a clone as --repo ${shellWord(`${url}=DIR`)}`,
  ];
  return {
    reason: 'unknown-commit',
    message: `its source follows ${quote(revision)}, and a release needs the ${isGit ? 'commit' : 'version'} that this stands for`,
    next: `pin a tag or a version, or pass ${ways.filter(Boolean).join(', or ')}`,
  };
}

/** The first step follows a branch, so the status says which commit it has run. */
function fromFirstStep(track: Track): string | Obstacle | undefined {
  const { catalogue } = track;
  const healthy = track.active(0).filter((member) => track.lookUp(member)?.state === 'healthy');
  const nameOf = (member: Member): string | undefined => {
    const revisions = track.lookUp(member)?.revisions;
    return revisions && catalogue.nameAt(revisions);
  };
  const names = [...groupBy(healthy, nameOf).keys()];
  const [name] = names;
  if (names.length > 1) {
    const labels = formatList(names.map((one) => (one === undefined ? 'unknown' : catalogue.labelOf(one))));
    return {
      reason: 'updating',
      message: `step ${quote(track.steps[0].name)} is not yet on one commit: it has ${labels}`,
    };
  }
  if (healthy.length > 0 && name === undefined) return unknownCommit(track, false);
  // An older status would show an older commit, which must not pass for a new release.
  const promoted = track.steps.flatMap((_, step) => (step === 0 ? [] : track.active(step)));
  const [newest] = catalogue.newestFirst();
  if (name === undefined || name === newest) return name;
  const isOlder = (track.lastSeen(0) ?? Infinity) < Date.parse(catalogue.get(newest)?.seen ?? '');
  if (!isOlder && !promoted.some((member) => track.lookUp(member)?.isUnapplied)) return name;
  return {
    reason: 'stale-status',
    message: `the status does not show the last change to ${track.draft.unit.releasing.file}, so its commit ${catalogue.labelOf(name)} may be an old one`,
  };
}

/** Sets `latest`, and makes it the newest release. If it is not known, the result may say why. */
export function findLatest(track: Track): Obstacle | undefined {
  const { catalogue, draft } = track;
  const isMoving = catalogue.movingOrigins().length > 0;
  const readsStatus = isMoving && draft.circumstances.live && track.followsSource(0) && track.active(0).length > 0;
  const revisions = readsStatus ? undefined : catalogue.localRevisions();
  if (!readsStatus && !revisions) return unknownCommit(track, track.followsSource(0) && !draft.circumstances.live);
  const found = revisions
    ? isMoving
      ? catalogue.nameAt(revisions)
      : catalogue.nameOfFixedSource()
    : fromFirstStep(track);
  if (typeof found !== 'string') return found;
  track.latest = found;
  const isNew = found !== catalogue.newestFirst()[0];
  catalogue.adopt(found);
  const release = catalogue.get(found);
  if (release && isNew && readsStatus) release.seen = timeText(track.lastSeen(0) ?? draft.circumstances.now);
  if (release && track.followsSource(0)) release.reached = { [track.steps[0].name]: 'declared', ...release.reached };
  return undefined;
}
