import type { Data } from '../base/data';
import type { Edge } from './edge';
import type { Controller, Run } from './run';
import type { CauseReader, Live, StatusReader } from './status';
import type { Step } from './step';
import type { DeclaredStep } from './strategy';
import type { UnitOutline } from './unit';
import type { StepDescription, Words } from './words';

/** How many targets a release that fails everywhere reaches before it stops. */
export interface BlastRadius {
  /** On an update, if the steps keep their order. */
  readonly update: number;
  /** The most that an update can reach if they do not. It is set only for a unit that has a `race`. */
  readonly inRace?: number;
  readonly firstInstall: number;
  readonly total: number;
}

/** Targets that the controller looks at before it goes on. */
export interface Checkpoint extends Pick<Step, 'name' | 'targets' | 'limit' | 'isGate' | 'selector' | 'at'> {
  /** How many of them may be unfinished when it goes on. The default is none. */
  readonly tolerance?: number;
}

/** When a controller waits, and when it continues. */
export interface Pacing {
  readonly checkpoints: readonly Checkpoint[];
  /** How many checkpoints may be unmet before the controller stops. */
  readonly toleratedCheckpoints: number;
  /** How many targets may be in flight over all steps. */
  readonly overallLimit?: number;
}

/** How the manifests of a unit keep the strategy that they were compiled from. Synth proves that they do. */
export interface Promises<Detail = unknown, StepDetail = unknown> {
  /** The unit to run the proof on, or undefined if another finding already says that it ignores its steps. */
  subject(unit: UnitOutline<Detail, StepDetail>, steps: readonly DeclaredStep[]): UnitOutline | undefined;
  /** Whether a declared step waits for a person in this release. */
  isGate(step: DeclaredStep, unit: UnitOutline<Detail, StepDetail>): boolean;
  /** Whether the engine has no way to keep a step's limit. */
  isUnlimited(step: DeclaredStep, firstInstall: boolean): boolean;
  /** How many of a step's `size` targets may be unfinished when the next step starts. By default none may. */
  toleranceOf?(step: DeclaredStep, size: number): number;
}

/** A unit as it runs with one of the sizes that it can have. */
export interface UnitSize {
  /** Says which size it is, such as "with 20 pods". */
  readonly title: string;
  readonly unit: UnitOutline;
}

/** A step as `waves plan --format json` lists it, with the fields that only its engine has. */
export type StepJsonWriter = (
  step: Checkpoint & Pick<Step, 'revisions' | 'soak' | 'tolerated'>,
  ownFields?: Data,
) => object;

/**
 * All that shared code needs to know about one type of unit. It uses these members, and never tests `kind`.
 * The page of `waves report` loads unit types in a browser, so they must not import Node.js modules.
 */
export interface UnitType<Detail = unknown, StepDetail = unknown> {
  /** The name of its engine. */
  readonly engine: string;
  /** Its name in plans. */
  readonly kind: string;
  /** Its name in diffs, if an edit can turn it into another type. Units with the same one are compared. */
  readonly objectKind?: string;
  /**
   * What the names in its steps are: its own `targets`, the `units` that it contains, or only labels for the
   * `progress` of its single target. A type without steps has `nothing`.
   */
  readonly stepsHold: 'targets' | 'units' | 'progress' | 'nothing';
  /** Each target is the unit on one cluster, and has that cluster's name. */
  readonly targetsAreClusters?: boolean;
  /** On a first install, its controller ignores the steps. */
  readonly skipsStepsOnFirstInstall?: boolean;
  readonly words: Words;

  /** The model of its controller. A type without one appears only in `waves diff`. */
  controller?(run: Run<Detail, StepDetail>): Controller;
  /** Reads the state of its targets from what `kubectl get` printed. */
  readStatus?(live: Live): StatusReader;
  /** Reads from the same what keeps the unit's own object from going on. */
  readCauses?(live: Live): CauseReader;
  /** For a controller that does not simply wait for the whole of each step. */
  pacing?(unit: UnitOutline<Detail, StepDetail>): Pacing;
  /** For a blast radius that is not a number of targets. */
  blastRadius?(unit: UnitOutline<Detail, StepDetail>): BlastRadius | undefined;
  /** Set if a declared strategy can be compiled to this type. */
  readonly promises?: Promises<Detail, StepDetail>;
  /** For steps that hold `progress`: whether an edit to the field at this path starts them. */
  startsSteps?(path: string): boolean;

  /** For steps that hold `progress`: how to show one of them. */
  describeStep?(step: Step<StepDetail>): StepDescription;
  /** For a unit whose size changes while it runs: the sizes for which `waves plan` shows its steps. */
  sizes?(unit: UnitOutline<Detail, StepDetail>): UnitSize[];
  /** For the report: a sentence that says why the controller ignores the order that the unit declares. */
  whyUnordered?(unit: UnitOutline<Detail, StepDetail>): string | undefined;
  /** For the report: a sentence that says why an update may not wait for a target. `nested` is the unit that it stands for. */
  whyUnreliable?(unit: UnitOutline<Detail, StepDetail>, nested?: UnitOutline): string | undefined;
  /** Further lines for `waves plan`, each a label and its text. */
  planFacts?(unit: UnitOutline<Detail, StepDetail>, edges: readonly Edge[]): [label: string, text: string][];
  /** For the order in `waves diff`: what else some targets of a step wait for. It follows their pace in a sentence. */
  delayOf?(unit: UnitOutline<Detail, StepDetail>, targets: readonly string[]): string | undefined;
  /** If a unit has more steps than this, `waves plan` shortens the list. By default it shows them all. */
  readonly mostStepsShown?: number;
  /** Its own fields in `waves plan --format json`. Only those that src/output/json-v1.ts lists are written. */
  planFields?(unit: UnitOutline<Detail, StepDetail>, writeStep: StepJsonWriter): Data;
  /** Settings other than its steps that `waves diff` compares, in words, by their label. */
  controls?(unit: UnitOutline<Detail, StepDetail>): Record<string, string | undefined>;
}
