import { groupBy } from '../base/data';
import { holds } from './selector';
import type { LabelSelectorRequirement as Requirement } from './types';

const OPPOSITE: Record<string, string> = { In: 'NotIn', NotIn: 'In', Exists: 'DoesNotExist', DoesNotExist: 'Exists' };

/** Stands for every value that no requirement names: no label value holds a space. */
const ANY_OTHER = ' ';

function negate(requirement: Requirement): Requirement {
  return { ...requirement, operator: OPPOSITE[requirement.operator] ?? requirement.operator };
}

/** Whether any set of labels meets all of the requirements. */
export function satisfiable(requirements: readonly Requirement[]): boolean {
  return [...groupBy(requirements, (item) => item.key).values()].every((onKey) => {
    const candidates = [undefined, ANY_OTHER, ...onKey.flatMap((item) => item.values ?? [])];
    return candidates.some((value) => onKey.every((item) => holds(item, value)));
  });
}

/** Whether everything that meets `given` also meets `wanted`. */
export function implies(given: readonly Requirement[], wanted: readonly Requirement[]): boolean {
  return wanted.every((item) => !satisfiable([...given, negate(item)]));
}

/**
 * Narrows `own` so that, among the labels that meet `scope`, it shares nothing with any of `earlier`.
 * `stuck` has the indexes of those that only an OR could exclude, which a selector cannot say.
 */
export function exclude(
  own: readonly Requirement[],
  earlier: readonly (readonly Requirement[])[],
  scope: readonly Requirement[],
): { requirements: Requirement[]; stuck: number[] } {
  let requirements = [...own];
  let stuck = earlier.map((_, index) => index);
  // One negation can settle a selector that was stuck before it, so repeat until nothing moves.
  for (let before = -1; before !== stuck.length; ) {
    before = stuck.length;
    stuck = stuck.filter((index) => {
      const known = [...scope, ...requirements];
      if (!satisfiable([...known, ...earlier[index]])) return false;
      const open = earlier[index].filter((item) => !implies(known, [item]));
      if (open.length === 1) requirements = conjoin(requirements, negate(open[0]));
      return open.length !== 1;
    });
  }
  return { requirements, stuck };
}

/** Adds a requirement, folded into the one on its key where that says the same. */
function conjoin(requirements: readonly Requirement[], added: Requirement): Requirement[] {
  const twin = requirements.find((item) => item.key === added.key && item.values);
  if (!twin || added.operator !== 'NotIn') return [...requirements, added];
  const others = added.values ?? [];
  const values =
    twin.operator === 'In'
      ? twin.values?.filter((value) => !others.includes(value))
      : [...new Set([...(twin.values ?? []), ...others])];
  return requirements.map((item) => (item === twin ? { ...twin, values } : item));
}
