import { canonical, dig, type Path } from '../../base/data';
import { at, type Site } from '../../base/position';
import { typesOf } from './expand/generators';
import type { SetUnit } from './read-sets';

/** One value that a field has in the Applications of a set, and the place in the set that gives it. */
export interface GeneratedField {
  readonly value: unknown;
  readonly site: Site;
}

/** The templates of the set's generators, which win over its own, and then its own. */
function templatePaths({ manifest }: SetUnit): Path[] {
  const ofGenerators = manifest.value.spec.generators.flatMap((generator, index) =>
    typesOf(generator).map((type) => ['spec', 'generators', index, type, 'template']),
  );
  return [...ofGenerators, ['spec', 'template']];
}

/**
 * The distinct values of a field of the generated Applications, after any generator's template and `templatePatch`.
 * Where the Applications are not known, they are those that the templates have as written.
 */
export function generatedValues(set: SetUnit, ...field: Path): GeneratedField[] {
  const { document, manifest, expansion } = set;
  const distinct = new Set<unknown>();
  for (const { application } of expansion.generated ?? []) distinct.add(dig(application, ...field));
  distinct.delete(undefined);
  const areKnown = Boolean(expansion.generated?.length);
  if (areKnown && distinct.size === 0) return [];
  const written = templatePaths(set)
    .map((path) => ({ value: dig(manifest.value, ...path, ...field), site: at(document, ...path, ...field) }))
    .filter(({ value }) => value !== undefined);
  if (!areKnown) return written;
  const values = new Map(Array.from(distinct, (value) => [canonical(value), value]));
  const patch = manifest.value.spec.templatePatch === undefined ? undefined : at(document, 'spec', 'templatePatch');
  return [...values].map(([text, value]) => {
    const origin =
      written.find((item) => canonical(item.value) === text) ??
      written.find((item) => canonical(item.value).includes('{{'));
    return { value, site: origin?.site ?? patch ?? written[0]?.site ?? at(document, 'spec', 'template') };
  });
}
