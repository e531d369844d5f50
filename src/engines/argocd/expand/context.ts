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
  readonly checkout: (url: string, revision: string) => Tree | undefined;
  readonly samples: Samples;
  /** Each generator adds the assumptions that its result depends on. */
  readonly basis: Set<'samples' | 'partial-inventory' | 'checkout'>;
}

/** Adds a generator's `values` to each parameter set. The values cannot refer to each other. */
export function addValues(sets: Dict[], values: Labels | undefined, path: Path, { templater }: Context): Dict[] {
  const entries = Object.entries(values ?? {});
  if (sets.length === 0 || entries.length === 0) return sets;
  const templates = entries.map(([key, text]) => {
    const render = templater.compile(text, [...path, 'values', key]) ?? (() => text);
    return { key, render };
  });
  for (const parameters of sets) {
    const rendered = new StringMap(templates.map(({ key, render }) => [key, render(parameters)]));
    if (templater.goTemplate) {
      parameters.set('values', rendered);
    } else {
      for (const [key, text] of rendered) parameters.set(`values.${key}`, text);
    }
  }
  return sets;
}
