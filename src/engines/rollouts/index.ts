import type { Engine } from '../../model/engine';
import { ANALYSIS_TEMPLATE, CLUSTER_ANALYSIS_TEMPLATE, ROLLOUT } from './kinds';
import { canaryOwners } from './owners';
import { canaryModels } from './read';

export const ROLLOUTS: Engine = {
  kinds: [ROLLOUT, ANALYSIS_TEMPLATE, CLUSTER_ANALYSIS_TEMPLATE],
  owners: canaryOwners,
  models: canaryModels,
};
