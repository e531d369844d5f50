// The `targets` of a HelmOp or a Bundle object, which both select clusters and customize them.
import type { BundleSpec, BundleTarget } from './object-types';

/** How many entries at the start of `targets` only customize. Each restriction stands for one that selects. */
export function customizationCount({ targets = [], targetRestrictions = [] }: BundleSpec): number {
  return targetRestrictions.length === 0 ? 0 : Math.max(0, targets.length - targetRestrictions.length);
}

/**
 * The entries of `targets` whose options one cluster gets, in order. It is empty if no entry selects the cluster.
 * `matching` has the positions of the entries that match that cluster, in ascending order.
 */
export function appliedTargets(spec: BundleSpec, matching: readonly number[]): BundleTarget[] {
  const { targets = [], targetCustomizationMode } = spec;
  const count = customizationCount(spec);
  const first = matching.find((position) => position >= count);
  if (first === undefined) return [];
  const selecting = targets[first];
  if (selecting.doNotDeploy) return [selecting];
  const customizations = matching.filter((position) => position < count).map((position) => targets[position]);
  return targetCustomizationMode === 'AllMatches' ? [selecting, ...customizations] : [customizations[0] ?? selecting];
}
