import type { Site } from '../base/position';

/** A unit, or one target or step of it. */
export interface Ref {
  /** The unit's id. */
  readonly unit: string;
  readonly target?: string;
  readonly step?: string;
  /** The name matches, but the edge may mean another unit with the same name, such as one in another installation. */
  readonly isUncertain?: boolean;
}

/** What to tell the user about a dependency that matches nothing in the repository. */
export interface Absence {
  /** The user seems to mean a unit in this repository. If false, the dependency may be in another repository. */
  readonly isLikelyMistake: boolean;
  readonly consequence: string;
  readonly fix: string;
}

/** One unit, step or target waits for others, or contains another unit. */
export interface Edge {
  readonly from: Ref;
  /** Everything that it matches in this repository. The list may be empty. */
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
  /** If `waves promote` holds it: the targets of the other unit that each target of `from` waits for. */
  readonly byTarget?: Readonly<Record<string, readonly string[]>>;
  /** Synth turned it into the order of the steps. The controller does not see the edge itself. */
  readonly isCompiled?: boolean;
  /** The entry among the unit's `assumptions` that says that this dependency is met. */
  readonly assumption?: string;
  /** For `contains`: the container also holds things that waves cannot see. */
  readonly isPartOfUnseen?: boolean;
  /** For `contains`: a commit to a branch reaches what is contained, without any step of the container. */
  readonly followsBranch?: boolean;
  /** Returns false for an entry of `to` that never runs in the same place as `from`. This function may be slow. */
  readonly appliesTo?: (ref: Ref) => boolean;
  /** Replaces the usual advice for an edge that matches nothing. If it returns undefined, the edge is not reported. */
  readonly explainAbsence?: () => Absence | undefined;
}

/** The states that a dependency must reach, such as "Ready or Modified". */
export function acceptedStatesText({ acceptedStates = ['done'] }: Edge): string {
  return acceptedStates.join(' or ');
}
