import { dig } from '../core/data';
import type { Owner } from '../core/deployment';
import type { Workspace } from '../core/workspace';
import { ROLLOUT } from './kinds';
import { canaryModels } from './model';

export function canaryOwners(workspace: Workspace): Owner[] {
  const rollouts = new Map(canaryModels(workspace).map(({ document, rollout }) => [document, rollout]));
  return workspace.objects(ROLLOUT).map(({ document }) => {
    const { name, namespace } = document;
    const template = { name, value: { spec: dig(document.raw, 'spec') }, cascades: true };
    return {
      kind: 'Rollout',
      name,
      namespace,
      document,
      rollout: rollouts.get(document),
      deployments: [template],
      template,
    };
  });
}
