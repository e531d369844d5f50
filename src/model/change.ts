import type { DeclaredRelease } from './declared-release';
import type { Unknown } from './finding';
import type { Place, ResourceEffect, VersionEdit } from './resource-change';
import type { TargetSpec } from './target';
import type { Unit } from './unit';
import type { UnitGraph } from './unit-graph';
import type { BlastRadius } from './unit-type';

/** Printed instead of a value that may be a credential. */
export const HIDDEN_VALUE = '(hidden)';
/** Printed instead of the content of a file. */
export const FILE_CONTENT = '(content)';

/** One edited field. The values are ready to print, and each is absent on the side that lacks the field. */
export interface FieldEdit {
  readonly path: string;
  readonly before?: string;
  readonly after?: string;
}

export interface FieldChange extends FieldEdit {
  /** The targets that have this edit. */
  readonly targets: readonly string[];
  /** Their values differ, and `before` and `after` are those of the first target. */
  readonly varies?: boolean;
}

export interface Deletion {
  readonly name: string;
  /** Whether its running resources are deleted with it. */
  readonly cascades: boolean;
  /** Its resources keep running, and nothing takes them over. */
  readonly leavesOrphans: boolean;
  /** What deploys the same thing to the same place afterwards. */
  readonly replacedBy?: string;
  /** The other unit that has a target with the same name afterwards, such as `ApplicationSet web`. */
  readonly movedTo?: string;
  /** Why it cascades, although it looks protected. It follows "because" in a sentence. */
  readonly reason?: string;
}

/** Targets that go from one step to another. */
export interface Move {
  readonly targets: readonly string[];
  readonly from: string;
  readonly to: string;
  readonly why: string;
}

/** A step, a gate or a limit that is added, removed or changed, in words. */
export interface ControlChange {
  readonly what: string;
  readonly before?: string;
  readonly after?: string;
}

/** `dependent` starts or stops waiting for `dependency`. */
export interface EdgeChange {
  readonly dependent: string;
  readonly dependency: string;
  readonly added: boolean;
}

/** One step in the rollout of the change itself, with only the targets that the change touches. */
export interface Turn {
  readonly step: string;
  readonly targets: readonly string[];
  readonly pace: string;
  /**
   * Why the targets are not updated automatically, if they are not: the step is a `gate`, the unit is `paused`, they
   * wait for an `approval`, they are among the unit's `manual` targets, or they are in `no-step`.
   */
  readonly hold?: 'gate' | 'paused' | 'approval' | 'manual' | 'no-step';
  /** It does not wait for the turn before it. */
  readonly isSimultaneous?: boolean;
}

/** How far this change gets if it fails on every target that it changes. */
export interface ChangeRadius {
  /** If the steps keep their order. */
  readonly update: number;
  /** If they do not. It is set only where that is more. */
  readonly inRace?: number;
  /** How many targets it changes. */
  readonly total: number;
}

/** What a change does at the gates that synth keeps for a unit. */
export interface GateChange {
  /** The targets that get a new version without any further approval. */
  readonly updated: readonly string[];
  /** The targets that get it only after an approval. */
  readonly waiting: readonly string[];
  /** The step at which those wait, and the digest that it needs. */
  readonly waitsAt?: string;
  readonly digest?: string;
  /** They wait for a soak to end, and not for a person. */
  readonly isSoak?: boolean;
  /** The gates that the change approves. */
  readonly approved: readonly string[];
  /** The targets that those approvals let through. */
  readonly released: readonly string[];
  /** The change is both a release and its approval. */
  readonly isApprovedAtOnce: boolean;
  /** What the released targets run now is known, so the change is compared with that. */
  readonly isOldReleaseKnown: boolean;
  /** If so, the new versions that they get. Otherwise every chart and image that they will run. */
  readonly versions: readonly string[];
}

/** A new version, and the targets of one unit that get it. */
export interface VersionChange extends VersionEdit {
  readonly places: readonly Place[];
  /** The steps of the unit in which they get it. */
  readonly order: readonly Turn[];
  /** They get it only when a person acts. It is set only for a unit without steps. */
  readonly isManual?: boolean;
  /** The step of the containing unit that applies it, if that unit has several. */
  readonly outerStep?: { readonly unit: string; readonly step: string; readonly index: number };
}

/** Some targets of one component go from one release to another. Releases have the names that people see. */
export interface Promotion {
  /** The name of the unit, or for a stack `UNIT/COMPONENT`. */
  readonly name: string;
  /** It is empty on Fleet, where what a cluster runs is not known. */
  readonly from: readonly string[];
  readonly to: string;
  readonly targets: readonly string[];
  /** The same targets, by their clusters. */
  readonly places: readonly string[];
  /** How many targets are left that should get it. */
  readonly remaining: number;
  readonly isRollback?: boolean;
}

/** One unit before and after a change. One of the two sides may lack it. */
export interface UnitPair {
  /** The unit after the change, or before it if it is deleted. */
  readonly unit: Unit;
  readonly before?: Unit;
  readonly after?: Unit;
  /** The targets of one side cannot be listed, so on each side one spec stands for all of them. */
  readonly hasUnknownTargets: boolean;
  /** Why a unit that is gone from Git keeps running. It follows "because" in a sentence. */
  readonly whyLeft?: string;
  /** The field that has its steps is edited. */
  readonly hasNewStrategy: boolean;
  readonly created: readonly TargetSpec[];
  readonly removed: readonly TargetSpec[];
  readonly kept: readonly (readonly [before: TargetSpec, after: TargetSpec])[];
}

/** What a change does to one unit and its targets. */
export interface UnitChange extends UnitPair {
  readonly status: 'created' | 'deleted' | 'changed';
  /** Why its targets cannot be listed. */
  readonly unknown?: string;
  /** The root above it, if another root has a target with the name of one of its own. */
  readonly root?: string;
  /** Only its namespace tells it from another unit in the same root. */
  readonly hasNamesake: boolean;
  /** Those of `removed` that the controller deletes. */
  readonly deleted: readonly Deletion[];
  /** Those of `removed` that the unit's policy leaves running. */
  readonly abandoned: readonly string[];
  /** Those of `kept` that are edited. */
  readonly changed: readonly string[];
  readonly fields: readonly FieldChange[];
  readonly moves: readonly Move[];
  readonly controls: readonly ControlChange[];
  readonly edges: readonly EdgeChange[];
  /** `before` and `after` are for a release that changes every target. */
  readonly blastRadius: { readonly before?: BlastRadius; readonly after?: BlastRadius; readonly change?: ChangeRadius };
  readonly order: readonly Turn[];
  readonly gate?: GateChange;
  readonly promotions: readonly Promotion[];
  /** The sources that this change edits, and gives to no target. */
  readonly declared: readonly DeclaredRelease[];
  /** Another object now creates its targets, and the old one deletes them with their resources, or may do so in a race. */
  readonly newOwner?: { readonly from: string; readonly to: string; readonly isRace: boolean };
  readonly versions: readonly VersionChange[];
  /** What happens to the resources of its targets. */
  readonly resources: readonly ResourceEffect[];
  /** Those of `kept` whose resources are known on both sides. */
  readonly compared: ReadonlySet<string>;
  /** For each target whose resources may change in a way that waves cannot see, the reason if that is its own. */
  readonly unseen: ReadonlyMap<string, Unknown | undefined>;
  /** Those of `changed` that get new files from the source that they already have. */
  readonly changedByFiles: readonly string[];
  /** The fields that choose its targets are edited, and what that does cannot be listed. */
  readonly mayLoseTargets: boolean;
  /** The targets that a release which fails everywhere reaches after the change. */
  readonly reachedAfter: () => readonly string[];
}

/** A whole change, for a rule that looks at more than one unit. */
export interface ChangeSet {
  /** The changes that the command reports on. */
  readonly changes: readonly UnitChange[];
  /** The units after the change. */
  readonly graph: UnitGraph<Unit>;
  /** What happens to one of those, if anything does. */
  changeOf(unit: Unit): UnitChange | undefined;
}
