// The gates of units, in a form that the report's page can open.

import { unique } from '../../base/data';
import type { Unit, UnitOutline } from '../../model/unit';

/** A step that waits for a person. */
export interface Gate {
  readonly step: string;
  /** Its unit, once this gate and all those before it are approved. */
  readonly opened: UnitOutline;
}

/** The unit with no gate approved. A soak ends by itself, so it counts as over. */
export function withGatesClosed(unit: Unit): UnitOutline {
  return unit.withGatesApproved?.(() => false) ?? unit;
}

/** In the order in which a release meets them. */
export function gatesOf(unit: Unit): Gate[] {
  const asked: string[] = [];
  unit.withGatesApproved?.(([step]) => {
    asked.push(step);
    return true;
  });
  const steps = unique(asked);
  return steps.map((step, index) => ({
    step,
    opened: unit.withGatesApproved?.(([name]) => steps.indexOf(name) <= index) ?? unit,
  }));
}

/** A gate makes no difference while one before it is closed. */
export function withApproved(
  closed: UnitOutline,
  gates: readonly Gate[],
  isApproved: (gate: Gate) => boolean,
): UnitOutline {
  const firstClosed = gates.findIndex((gate) => !isApproved(gate));
  return gates[(firstClosed < 0 ? gates.length : firstClosed) - 1]?.opened ?? closed;
}

/** The unit with all its steps, also those that synth leaves out of the manifest while a gate is closed. */
export function withAllSteps(closed: UnitOutline, gates: readonly Gate[]): UnitOutline {
  return closed.closedGate ? withApproved(closed, gates, () => true) : closed;
}
