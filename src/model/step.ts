import type { Site } from '../base/position';
import { quote } from '../base/text';
import type { Limit } from './limit';

/** Targets that get a release together. */
export interface Step<Detail = unknown> {
  readonly name: string;
  /** Their names, sorted by code point. `UnitType.stepsHold` says what they are. */
  readonly targets: readonly string[];
  readonly limit: Limit;
  /** How many of its targets may be unfinished when the next step starts. By default none may. */
  readonly tolerated?: Limit;
  /** The seconds for which it must have been healthy before the next step starts. */
  readonly soak?: number;
  /** The controller starts nothing in this step until a person acts. */
  readonly isGate?: boolean;
  /** The next step starts while as many of these targets as the limit allows are still unfinished. */
  readonly overlapsNext?: boolean;
  /** This step and the next roll at the same time, and the step after them waits for both. */
  readonly joinsNext?: boolean;
  /** What it selects, in words. */
  readonly selector?: string;
  /** The revisions that its targets run, where each step has its own. */
  readonly revisions?: readonly string[];
  readonly at: Site;
  /** Plain data that only the step's own engine reads. */
  readonly detail: Detail;
}

/** Whether a step is known only by its position, such as "2". */
export function isNumbered(stepName: string): boolean {
  return /^\d+$/.test(stepName);
}

/** A step's name where it stands alone: `step 2`, or `canary`. */
export function stepLabel(name: string): string {
  return isNumbered(name) ? `step ${name}` : name;
}

/** A step's name after its noun: `step 2`, or `partition "canary"`. */
export function namedStepText(noun: string, name: string): string {
  return `${noun} ${isNumbered(name) ? name : quote(name)}`;
}
