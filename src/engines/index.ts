import type { Engine } from '../model/engine';
import { ARGOCD } from './argocd';
import { FLEET_ENGINE } from './fleet';
import { ROLLOUTS } from './rollouts';

/** A new engine gets a line here, and one for each kind of rollout in analysis/controllers.ts. */
export const ENGINES: readonly Engine[] = [ARGOCD, FLEET_ENGINE, ROLLOUTS];

/** The Kubernetes kinds that have a schema of ours. */
export const KINDS = ENGINES.flatMap(({ kinds }) => kinds);

/** A file that names none of their API groups is parsed only if something refers to it. */
export const RELEVANT = new RegExp(
  [...new Set(KINDS.map(({ group }) => group)), 'kind: ApplicationSet'].join('|'),
  'i',
);
