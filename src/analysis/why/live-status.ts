import { cached, sorted } from '../../base/data';
import type { Cause, Live, TargetStatus, UnlistedTarget } from '../../model/status';
import type { Unit, UnitOutline } from '../../model/unit';
import type { UnitType } from '../../model/unit-type';

type NamedUnit = Pick<UnitOutline, 'type' | 'name' | 'namespace'>;

/** Finds the units of every engine, and their targets, in what `kubectl get` printed. */
export interface LiveStatus {
  of(unit: NamedUnit, target: string): TargetStatus | undefined;
  causesOf(unit: NamedUnit): readonly Cause[] | undefined;
  unlistedOf(unit: UnitOutline & Pick<Unit, 'unlistedIn'>): readonly UnlistedTarget[];
}

export function liveStatusOf(live: Live): LiveStatus {
  const statusReaderOf = cached((type: UnitType) => type.readStatus?.(live));
  const causeReaderOf = cached((type: UnitType) => type.readCauses?.(live));
  return {
    of: (unit, target) => statusReaderOf(unit.type)?.(unit, target),
    causesOf: (unit) => causeReaderOf(unit.type)?.(unit),
    unlistedOf: cached((unit) => unit.unlistedIn?.(live) ?? []),
  };
}

export const NOT_IN_STATUS = 'not in the status';

/** The unit with the targets that only the status has, each in the step that selects it. */
export function withUnlisted<U extends Unit>(unit: U, live: LiveStatus): U {
  const unlisted = live.unlistedOf(unit);
  if (unlisted.length === 0) return unit;
  const namesIn = (index: number): string[] => unlisted.flatMap(({ name, step }) => (step === index ? name : []));
  return {
    ...unit,
    steps: unit.steps.map((step, index) => ({ ...step, targets: sorted([...step.targets, ...namesIn(index)]) })),
  };
}
