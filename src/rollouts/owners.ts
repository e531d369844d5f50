import { dig } from '../core/data';
import type { Owner } from '../core/deployment';
import { soleOwner } from '../core/deployment';
import type { Workspace } from '../core/workspace';
import { ROLLOUT } from './kinds';
import { canaryModels } from './model';

export function canaryOwners(workspace: Workspace): Owner[] {
  const rollouts = new Map(canaryModels(workspace).map(({ document, rollout }) => [document, rollout]));
  return workspace.objects(ROLLOUT).map(({ document }) => {
    const spec = dig(document.raw, 'spec');
    return {
      ...soleOwner('Rollout', document, { name: document.name, value: { spec }, cascades: true }),
      rollout: rollouts.get(document),
      strategy: dig(spec, 'strategy'),
    };
  });
}
