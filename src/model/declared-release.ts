// A source that is declared, and that no target gets until it is promoted.

import { groupBy } from '../base/data';
import {
  firstStepFollowsSource,
  goalOf,
  heldReleases,
  NO_COMPONENT,
  releaseIn,
  releaseLabeller,
  releasesInStep,
  stepIn,
  trackIn,
} from './release-tracks';
import type { ReleasedUnit, SourceReleasing } from './releasing';

/** Releases have the names that people see. */
export interface DeclaredRelease {
  /** The name of the unit, or for a stack `UNIT/COMPONENT`. */
  readonly name: string;
  readonly release: string;
  /** What was declared before the change under review. */
  readonly previous?: string;
  /** The first step that has targets. It is absent if that step has the release already. */
  readonly step?: string;
  /** The targets of that step. */
  readonly targets: readonly string[];
  /** No step has it. */
  readonly isNew: boolean;
  /** What a person must do before a promotion can take it to that step. */
  readonly obstacle?: 'rolled-back' | 'held' | 'gate';
}

/** Where the declared source of a component goes first. `previous` is the name of the source that it replaces. */
export function declaredReleaseOf(
  { name, releasing }: ReleasedUnit<SourceReleasing>,
  component: string,
  previous?: string,
): DeclaredRelease {
  const { record, sources, steps } = releasing;
  const declared = sources[component].name;
  const track = trackIn(record, component);
  // A branch gets another name when it is frozen at a commit.
  const isDeclared = (release: string | undefined): boolean =>
    release === declared || releaseIn(track, release)?.frozenFrom === declared;
  const members = releasing.members().filter((member) => member.component === component);
  const byStep = groupBy(members, ({ step }) => step);
  const index = byStep.size > 0 ? Math.min(...byStep.keys()) : 0;
  const first = byStep.get(index) ?? [];
  const stored = stepIn(track, steps[index].name);
  const hasBegun =
    first.length > 0
      ? first.some(({ release }) => isDeclared(release))
      : firstStepFollowsSource(steps) || (stored !== undefined && isDeclared(goalOf(stored)));

  const inSteps = Object.values(track?.steps ?? {}).flatMap(releasesInStep);
  const labelOf = releaseLabeller([declared, previous ?? declared, ...inSteps.filter((one) => !isDeclared(one))]);
  const held = heldReleases(record);
  const obstacleOf = (): DeclaredRelease['obstacle'] => {
    if (track?.rolledBack?.includes(declared)) return 'rolled-back';
    if (first.length > 0 && first.every((member) => held.has(member.name))) return 'held';
    const { manual, name: step } = steps[index];
    return manual && !releaseIn(track, declared)?.approved?.includes(step) ? 'gate' : undefined;
  };
  return {
    name: component === NO_COMPONENT ? name : `${name}/${component}`,
    release: labelOf(declared),
    previous: previous && labelOf(previous),
    isNew: !hasBegun && !inSteps.some(isDeclared),
    targets: hasBegun ? [] : first.map((member) => member.name),
    ...(!hasBegun && { step: steps[index].name, obstacle: obstacleOf() }),
  };
}
