import { groupBy, unique } from '../base/data';
import { holds } from './selector';
import type { LabelSelectorRequirement as Requirement } from './types';

const OPPOSITE: Record<string, string> = { In: 'NotIn', NotIn: 'In', Exists: 'DoesNotExist', DoesNotExist: 'Exists' };

/** Represents every value that no requirement lists. A real label value cannot contain a space. */
const UNLISTED_VALUE = ' ';

function negate(requirement: Requirement): Requirement {
  return { ...requirement, operator: OPPOSITE[requirement.operator] ?? requirement.operator };
}

/** Whether some set of labels can meet all of the requirements. */
export function satisfiable(requirements: readonly Requirement[]): boolean {
  const byKey = groupBy(requirements, (item) => item.key);
  return [...byKey.values()].every((group) => {
    const listedValues = group.flatMap((item) => item.values ?? []);
    const candidates = [undefined, UNLISTED_VALUE, ...listedValues];
    return candidates.some((value) => group.every((item) => holds(item, value)));
  });
}

/** Whether everything that meets `given` also meets `wanted`. */
export function implies(given: readonly Requirement[], wanted: readonly Requirement[]): boolean {
  return wanted.every((item) => !satisfiable([...given, negate(item)]));
}

/**
 * Adds requirements to `own`, so that it matches nothing that a selector in `earlier` matches.
 * Only labels that meet `scope` are considered.
 * `stuck` lists the indexes of the earlier selectors that could not be excluded. Excluding them would need an OR,
 * which a selector cannot express.
 */
export function exclude(
  own: readonly Requirement[],
  earlier: readonly (readonly Requirement[])[],
  scope: readonly Requirement[],
): { requirements: Requirement[]; stuck: number[] } {
  let requirements = [...own];
  let remaining = earlier.map((_, index) => index);
  // Excluding one selector can make it possible to exclude another, so repeat until a pass excludes none.
  while (true) {
    const stuck: number[] = [];
    for (const index of remaining) {
      const known = [...scope, ...requirements];
      const overlaps = satisfiable([...known, ...earlier[index]]);
      if (!overlaps) continue;
      const notImplied = earlier[index].filter((item) => !implies(known, [item]));
      if (notImplied.length === 1) requirements = addRequirement(requirements, negate(notImplied[0]));
      else stuck.push(index);
    }
    if (stuck.length === remaining.length) return { requirements, stuck };
    remaining = stuck;
  }
}

/** Adds a requirement. A `NotIn` is merged into an existing `In` or `NotIn` with the same key. */
function addRequirement(requirements: readonly Requirement[], added: Requirement): Requirement[] {
  const existing = requirements.find((item) => item.key === added.key && item.values);
  if (!existing || added.operator !== 'NotIn') return [...requirements, added];
  const existingValues = existing.values ?? [];
  const excludedValues = added.values ?? [];
  const values =
    existing.operator === 'In'
      ? existingValues.filter((value) => !excludedValues.includes(value))
      : unique([...existingValues, ...excludedValues]);
  return requirements.map((item) => (item === existing ? { ...existing, values } : item));
}
