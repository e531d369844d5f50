// What the commands that write releases.yaml decide.

import { shellWord } from '../../base/text';
import type { Promotion } from '../../model/change';
import type { UnitRecord } from '../../model/release-record';
import {
  type GateReleasing,
  keepsSources,
  type ReleasedUnit,
  type SourceReleasing,
  type UnitReleasing,
} from '../../model/releasing';
import type { Live } from '../../model/status';
import type { Unit, UnitOutline } from '../../model/unit';
import type { SourceHistory } from '../../repository/source-history';
import type { SharedCause } from '../causes';

export interface Move extends Promotion {
  readonly unit: UnitOutline;
  readonly step: string;
}

export type WaitReason =
  | 'empty-status'
  | 'stale-status'
  | 'other-installation'
  | 'missing'
  | 'updating'
  | 'failed'
  | 'soak'
  | 'gate'
  | 'dependency'
  | 'held'
  | 'rolled-back'
  | 'unknown-commit'
  | 'unknown-targets'
  | 'needs-status';

/** Why a release does not go on. */
export interface Wait {
  readonly unit: UnitOutline;
  /** As in a `Promotion`. */
  readonly name: string;
  readonly reason: WaitReason;
  readonly message: string;
  readonly step?: string;
  readonly release?: string;
  readonly targets?: readonly string[];
  readonly causes?: readonly SharedCause[];
  /** What to do next. */
  readonly next?: string;
}

/** What a command knows, apart from the units. */
export interface Circumstances {
  readonly now: number;
  readonly live?: Live;
  readonly history: SourceHistory;
  /** What the user says that a branch or a range stands for. */
  readonly revision?: string;
  /** The unit as the repository has it, before the edits to its source that synth has not written yet. */
  readonly committedOf: (unit: Unit) => Unit | undefined;
  /** The output folder, in which each promotion changes files. */
  readonly outputOf: (unit: UnitOutline) => string | undefined;
}

/** The work of one command on one unit. It edits a copy of the unit's record. */
export class Draft<R extends UnitReleasing = UnitReleasing> {
  readonly record: UnitRecord;
  readonly moves: Move[] = [];
  readonly waits: Wait[] = [];
  /** Sentences about what was recorded without moving a target, and about what the user should know. */
  readonly notes: string[] = [];
  /** Unless this is set, the copy is thrown away. So a command that only waits leaves nothing to commit. */
  isChanged = false;

  constructor(
    readonly unit: ReleasedUnit<R>,
    readonly circumstances: Circumstances,
    /** The components of a stack that the command names. */
    readonly wantsComponent: (name: string) => boolean = () => true,
  ) {
    this.record = structuredClone(unit.releasing.record ?? {});
  }

  wait(wait: Omit<Wait, 'unit' | 'name'> & { name?: string }): void {
    this.waits.push({ unit: this.unit, name: this.unit.name, ...wait });
  }

  /** Records a change that moves no target. */
  recorded(note: string): void {
    this.notes.push(note);
    this.isChanged = true;
  }

  move(move: Omit<Move, 'unit'>): void {
    this.moves.push({ unit: this.unit, ...move });
    this.isChanged = true;
  }

  /** A command of waves for this unit. */
  command(verb: string, ...words: string[]): string {
    return ['waves', verb, ...[this.unit.name, ...words].map(shellWord)].join(' ');
  }
}

/** Calls the function for the way in which the draft's unit keeps its releases. */
export function dispatch<T>(
  draft: Draft,
  forSources: (draft: Draft<SourceReleasing>) => T,
  forGates: (draft: Draft<GateReleasing>) => T,
): T {
  return keepsSources(draft.unit)
    ? forSources(draft as Draft<SourceReleasing>)
    : forGates(draft as Draft<GateReleasing>);
}
