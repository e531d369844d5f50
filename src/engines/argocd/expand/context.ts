import type { Path } from '../../../base/data';
import type { Tree } from '../../../base/tree';
import type { Labels } from '../../../kube/types';
import type { Inventory } from '../../../model/inventory';
import { type Dict, StringMap } from '../../../template/values';
import type { Samples } from '../types/settings';
import type { Templater } from './templater';

/** What the generators of one set can read. */
export interface Context {
  readonly templater: Templater;
  readonly inventory: Inventory | undefined;
  readonly checkout: (url: string) => Tree | undefined;
  readonly samples: Samples;
  /** Generators add to it what their result rests on. */
  readonly basis: Set<'samples' | 'partial-inventory' | 'checkout'>;
}

/** Adds a generator's `values`, each rendered with the parameters as they were before. */
export function addValues(sets: Dict[], values: Labels | undefined, path: Path, { templater }: Context): Dict[] {
  const templates =
    sets.length === 0
      ? []
      : Object.entries(values ?? {}).map(([key, text]) => ({
          key,
          text,
          render: templater.text(text, [...path, 'values', key]),
        }));
  for (const parameters of templates.length > 0 ? sets : []) {
    const rendered = templates.map(({ key, text, render }): [string, string] => [
      key,
      render ? render(parameters) : text,
    ]);
    if (templater.go) parameters.set('values', new StringMap(rendered));
    else for (const [key, text] of rendered) parameters.set(`values.${key}`, text);
  }
  return sets;
}
