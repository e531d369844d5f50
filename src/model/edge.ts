import type { Site } from '../base/position';

/** A unit, or one target or step of it. */
export interface Ref {
  /** The unit's id. */
  readonly unit: string;
  readonly target?: string;
  readonly step?: string;
  /** The edge names it, but may mean another with the same name, such as one at another site. */
  readonly isUncertain?: boolean;
}

/** What to tell the user about a dependency that matches nothing in the repository. */
export interface Absence {
  /** A unit here seems to be meant. Otherwise the dependency may well be in another repository. */
  readonly isLikelyMistake: boolean;
  readonly consequence: string;
  readonly fix: string;
}

/** One unit, step or target waits for others, or contains another unit. */
export interface Edge {
  readonly from: Ref;
  /** All that it matches in this repository, which may be nothing. */
  readonly to: readonly Ref[];
  readonly relation: 'depends-on' | 'contains';
  /** When the controller keeps the order that the edge stands for. */
  readonly holds: 'always' | 'first-install' | 'never';
  /** The name or selector, as written. */
  readonly text: string;
  readonly at: Site;
  /** The states in which a dependency counts as met, in its engine's words. */
  readonly acceptedStates?: readonly string[];
  /** What it matches is never deployed, so it is never met. */
  readonly isNeverMet?: boolean;
  /** Synth turned it into the order of the steps. The controller does not see the edge itself. */
  readonly isCompiled?: boolean;
  /** The entry among the unit's `assumptions` that takes this dependency to be met. */
  readonly assumption?: string;
  /** For `contains`: the container also holds things that waves cannot see. */
  readonly isPartOfUnseen?: boolean;
  /** False for one of `to` that never runs in the same place as `from`, so nothing waits. It may be slow. */
  readonly appliesTo?: (ref: Ref) => boolean;
  /** Replaces the usual advice for an edge that matches nothing. With no result, the edge is not reported. */
  readonly explainAbsence?: () => Absence | undefined;
}

/** The states that a dependency must reach, such as "Ready or Modified". */
export function acceptedStatesText({ acceptedStates = ['done'] }: Edge): string {
  return acceptedStates.join(' or ');
}
