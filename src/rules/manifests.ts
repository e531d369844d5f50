import { cached, unique } from '../core/data';
import type { Manifest } from '../core/manifest';
import { scan } from '../fleet/bundles';
import type { FleetYaml } from '../fleet/types';
import { KINDS } from '../repository/engines';
import type { Repository } from '../repository/repository';

/** Each fleet.yaml once, however many bundles it gives. */
export const fleetYamls = cached((repository: Repository): Manifest<FleetYaml>[] =>
  unique(scan(repository).bundles.map(({ manifest }) => manifest)),
);

/** Every document that has a schema of ours. */
export const allManifests = cached((repository: Repository): Manifest<unknown>[] => [
  ...KINDS.flatMap((kind) => repository.objects(kind)),
  ...fleetYamls(repository),
]);
