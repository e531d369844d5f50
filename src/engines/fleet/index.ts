import type { Engine } from '../../model/engine';
import { CLUSTER_GROUP, GIT_REPO } from './kinds';
import { fleetOwners } from './owners';
import { bundleModels } from './read';
import { readLive } from './status';

export const FLEET_ENGINE: Engine = {
  kinds: [GIT_REPO, CLUSTER_GROUP],
  owners: fleetOwners,
  models: bundleModels,
  live: readLive,
};
