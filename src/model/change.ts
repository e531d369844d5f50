import type { TargetSpec } from './target';
import type { Unit } from './unit';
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
  /** What deploys the same thing to the same place afterwards. */
  readonly replacedBy?: string;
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
}

/** One unit before and after a change. One of the two sides may lack it. */
export interface UnitPair {
  /** The unit after the change, or before it if it is deleted. */
  readonly unit: Unit;
  readonly before?: Unit;
  readonly after?: Unit;
  /** The targets of one side cannot be listed, so on each side one spec stands for all of them. */
  readonly hasUnknownTargets: boolean;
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
  readonly blastRadius: { readonly before?: BlastRadius; readonly after?: BlastRadius };
  readonly order: readonly Turn[];
  /** The fields that choose its targets are edited, and what that does cannot be listed. */
  readonly mayLoseTargets: boolean;
  /** The targets that a release which fails everywhere reaches after the change. */
  readonly reachedAfter: () => readonly string[];
}
