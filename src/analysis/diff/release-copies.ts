import { canonical, uniqueBy } from '../../base/data';
import type { UnitChange } from '../../model/change';
import { releaseFileTest } from '../../repository/release-folders';
import type { Sides } from '../../repository/sides';

/** Each target that runs an earlier release has its own copy of the units in it. Copies that change alike count once. */
export function withoutReleaseCopies(changes: readonly UnitChange[], { before, after }: Sides): UnitChange[] {
  const tests = [before, after].map(({ outputs }) => releaseFileTest(outputs));
  const keyOf = (change: UnitChange): UnitChange | string => {
    const { unit, status, fields, controls } = change;
    const isInRelease = tests.some((test) => test(unit.file));
    return isInRelease ? canonical([unit.file, unit.document.subject, status, fields, controls]) : change;
  };
  return uniqueBy(changes, keyOf);
}
