import type { Engine } from '../../model/engine';
import { APPLICATION, APPLICATION_SET } from './kinds';
import { argoOwners } from './owners';
import { rootModels } from './read-roots';
import { setModels } from './read-sets';
import { readLive } from './status';

export const ARGOCD: Engine = {
  kinds: [APPLICATION, APPLICATION_SET],
  owners: argoOwners,
  models: (repository) => [...rootModels(repository), ...setModels(repository)],
  live: readLive,
};
