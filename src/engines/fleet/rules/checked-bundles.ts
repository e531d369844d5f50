import { cached, groupBy, unique, uniqueBy } from '../../../base/data';
import type { Manifest } from '../../../kube/manifest';
import type { Repository } from '../../../model/repository';
import { isKnown } from '../../../model/unit';
import { allBundlesOf } from '../bundle-objects';
import { type Bundle, scanBundles } from '../bundles';
import type { BundleUnit } from '../read-bundles';
import { bundleUnitsOf } from '../read-bundles';
import { groupsFor, targetEntriesOf } from '../targeting';
import type { FleetYaml } from '../types';

// The files and bundles that Fleet's rules look at.

/** Every fleet.yaml, once, even if it produces several bundles. */
export const fleetYamls = cached((repository: Repository): Manifest<FleetYaml>[] =>
  unique(scanBundles(repository).bundles.map(({ manifest }) => manifest)),
);

/** A bundle for each fleet.yaml and each object, whether or not Fleet accepts it. */
export const writtenBundles = cached((repository: Repository): Bundle[] =>
  uniqueBy(allBundlesOf(repository), ({ manifest }) => manifest),
);

/** The bundles that Fleet accepts, whether or not their clusters are known. */
export const acceptedBundles = cached((repository: Repository): BundleUnit[] =>
  bundleUnitsOf(repository).filter(({ targets }) => targets.error === undefined),
);

/** The accepted bundles, once for each fleet.yaml or object. What they deploy from is the same for every GitRepo. */
export const distinctBundles = cached((repository: Repository): Bundle[] =>
  [...groupBy(acceptedBundles(repository), ({ document }) => document).values()].map(([{ bundle }]) => bundle),
);

/** The accepted bundles that are known to have at least one cluster. */
export const targetedBundles = cached((repository: Repository): BundleUnit[] =>
  acceptedBundles(repository).filter((unit) => isKnown(unit) && unit.clusters?.length),
);

/** Whether a group or a cluster that is defined outside this repository could change a bundle's clusters. */
export function mayHaveUnseenClusters(repository: Repository, { bundle, document }: BundleUnit): boolean {
  if (repository.inventoryFor(document.file)?.partial) return true;
  if (groupsFor(repository, bundle).length > 0) return false;
  const entries = targetEntriesOf(bundle).map(({ entry }) => entry);
  const partitions = bundle.manifest.value.rolloutStrategy?.partitions ?? [];
  const usesDefaultGroup = (bundle.gitRepo !== undefined || bundle.object?.kind === 'HelmOp') && entries.length === 0;
  const usesGroups = [...entries, ...partitions].some((entry) => entry.clusterGroup || entry.clusterGroupSelector);
  return usesDefaultGroup || usesGroups;
}
