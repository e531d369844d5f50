// The list element that stands for one component in the generators of a stack.

import { type Data, defined, dig, mapValues, unlessEmpty } from '../../base/data';
import type { Labels } from '../../kube/types';
import type { FrozenSource } from './frozen-source';
import type { ApplicationSpec } from './types/application';

export interface StackElement {
  readonly name: string;
  readonly level: string;
  readonly project: string;
  readonly labels: Labels;
  readonly annotations?: Labels;
  readonly finalizers?: readonly string[];
  readonly spec: Omit<ApplicationSpec, 'project'>;
  readonly mergeIntoText?: boolean;
  /** Partial specs with Helm values, by the name of a step or of a cluster. */
  readonly steps?: Data;
  readonly clusters?: Data;
  /** What the patch merges into the element for each release. */
  readonly releases?: Data;
}

/** The source and values of a component that has no releases yet, as plain data. */
export function frozenPartOfElement({
  spec,
  steps,
  clusters,
  mergeIntoText,
}: Pick<StackElement, 'spec' | 'steps' | 'clusters' | 'mergeIntoText'>): FrozenSource {
  const valuesIn = (specs: Data = {}): FrozenSource['valuesByStep'] =>
    unlessEmpty(mapValues(specs, (partial) => dig(partial, 'source', 'helm', 'valuesObject') as Data));
  const { source, sources } = spec;
  const runs = { source, sources, valuesByStep: valuesIn(steps), valuesByCluster: valuesIn(clusters), mergeIntoText };
  return JSON.parse(JSON.stringify(defined(runs)));
}
