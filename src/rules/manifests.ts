import { cached } from '../core/data';
import type { Manifest } from '../core/manifest';
import { FLEET_YAML, isFleetYaml } from '../fleet/kinds';
import type { FleetYaml } from '../fleet/types';
import { KINDS } from '../repository/kinds';
import type { Repository } from '../repository/repository';

export const fleetYamls = cached((repository: Repository): Manifest<FleetYaml>[] =>
  repository.files.filter(isFleetYaml).flatMap((file) =>
    repository
      .documentsIn(file)
      .slice(0, 1)
      .map((document) => FLEET_YAML.read(document)),
  ),
);

/** Every document that has a schema of ours. */
export const allManifests = cached((repository: Repository): Manifest<unknown>[] => [
  ...KINDS.flatMap((kind) => repository.objects(kind)),
  ...fleetYamls(repository),
]);
