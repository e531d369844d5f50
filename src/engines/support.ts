import { cached, unique } from '../base/data';
import type { Severity } from '../model/finding';
import { isKnown } from '../model/rollout';
import type { IndexedRepository } from '../repository/repository';
import { type SetModel, setModels } from './argocd/read-sets';
import { type BundleModel, bundleModels } from './fleet/read';
import { groupsFor, restrictionsOf } from './fleet/targeting';

/** The sets whose Applications are known. */
export const expandedSets = cached((repository: IndexedRepository): SetModel[] =>
  setModels(repository).filter(({ expansion }) => expansion.generated),
);

/** The bundles that Fleet accepts, whether or not their clusters are known. */
export const soundBundles = cached((repository: IndexedRepository): BundleModel[] =>
  bundleModels(repository).filter(({ rollout }) => rollout.error === undefined),
);

export const targetedBundles = cached((repository: IndexedRepository): BundleModel[] =>
  soundBundles(repository).filter(({ rollout, targets }) => isKnown(rollout) && targets?.length),
);

/** Whether a verdict on a bundle's clusters could change with a group or a cluster that is defined elsewhere. */
export function mayHaveMore(repository: IndexedRepository, { bundle, document }: BundleModel): boolean {
  const targets = [
    ...restrictionsOf(bundle).map(({ target }) => target),
    ...(bundle.manifest.value.rolloutStrategy?.partitions ?? []),
  ];
  const groups = groupsFor(repository, bundle).map(({ name }) => name);
  const usesDefault = bundle.gitRepo !== undefined && restrictionsOf(bundle).length === 0;
  const wanted = unique([
    ...targets.flatMap(({ clusterGroup }) => clusterGroup || []),
    ...(usesDefault ? ['default'] : []),
  ]);
  const lacksGroups =
    groups.length === 0 && (wanted.length > 0 || targets.some(({ clusterGroupSelector }) => clusterGroupSelector));
  return lacksGroups || Boolean(repository.inventoryFor(document.file)?.partial);
}

/** What may be otherwise is never more than info. */
export function infoIf(unsure: boolean): { severity?: Severity } {
  return unsure ? { severity: 'info' } : {};
}

export const PROGRESSIVE_SYNC = 'Argo CD 3.5.1, applicationset/progressivesync/progressive_sync.go';
export const FLEET_ROLLOUT = 'Fleet 0.16.1, partition.go and rollout.go in internal/cmd/controller/target';
export const FLEET_AGENT = 'Fleet 0.16.1, `checkDependency` in internal/cmd/agent/deployer/deployer.go';
export const SYNC = 'Argo CD 3.5.1, gitops-engine/pkg/sync';
