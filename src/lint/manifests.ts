import { cached, unique } from '../base/data';
import { KINDS } from '../engines';
import { scan } from '../engines/fleet/bundles';
import type { FleetYaml } from '../engines/fleet/types';
import type { Manifest } from '../kube/manifest';
import type { IndexedRepository } from '../repository/repository';

/** Each fleet.yaml once, however many bundles it gives. */
export const fleetYamls = cached((repository: IndexedRepository): Manifest<FleetYaml>[] =>
  unique(scan(repository).bundles.map(({ manifest }) => manifest)),
);

/** Every document that has a schema of ours. */
export const allManifests = cached((repository: IndexedRepository): Manifest<unknown>[] => [
  ...KINDS.flatMap((kind) => repository.objects(kind)),
  ...fleetYamls(repository),
]);
