// Finds the units that a command names.

import { sorted, unique } from '../../base/data';
import { InputError } from '../../base/errors';
import { anyNameGlob, nameGlob } from '../../base/glob';
import { didYouMean, formatList, quote } from '../../base/text';
import { keepsSources, type ReleasedUnit } from '../../model/releasing';

/** `which` is the start of the message, such as "no unit". */
export function unknownNameError(name: string, units: readonly { readonly name: string }[], which: string): InputError {
  const names = sorted(unique(units.map((unit) => unit.name)));
  const known = names.length > 0 ? `; ${didYouMean(name, names)}There are ${formatList(names, 10)}.` : '';
  return new InputError(`${which} here is named ${quote(name)}${known}`);
}

export interface Selection {
  readonly unit: ReleasedUnit;
  readonly wantsComponent: (name: string) => boolean;
}

/** Each name is a glob for units, or `STACK/COMPONENT`. With no names, every unit is selected. */
export function selectUnits(units: readonly ReleasedUnit[], names: readonly string[]): Selection[] {
  if (names.length === 0) return units.map((unit) => ({ unit, wantsComponent: () => true }));
  const patterns = names.map((name) => {
    const parts = name.split(/\/(.*)/);
    const [unitPattern] = parts;
    const component = parts.at(1);
    const hasComponent = (unit: ReleasedUnit): boolean =>
      component === undefined || (keepsSources(unit) && Object.keys(unit.releasing.sources).some(nameGlob(component)));
    const named = units.filter((unit) => nameGlob(unitPattern)(unit.name));
    if (named.length === 0) throw unknownNameError(unitPattern, units, 'no unit with releases');
    const matches = named.filter(hasComponent);
    if (matches.length === 0) {
      const known = named.flatMap((unit) => (keepsSources(unit) ? Object.keys(unit.releasing.sources) : []));
      const list = formatList(sorted(unique(known.filter(Boolean))), 10);
      throw new InputError(`${unitPattern} has no component ${quote(component)}${list && `. It has ${list}.`}`);
    }
    return { matches: new Set(matches), component: component ?? '*' };
  });
  return units.flatMap((unit) => {
    const components = patterns.filter(({ matches }) => matches.has(unit)).map(({ component }) => component);
    if (components.length === 0) return [];
    return { unit, wantsComponent: anyNameGlob(components) };
  });
}
