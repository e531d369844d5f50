import { dig } from '../../base/data';
import type { Owner } from '../../model/deployment';
import { soleOwner } from '../../model/deployment';
import type { Workspace } from '../../model/repository';
import { ROLLOUT } from './kinds';
import { canaryModels } from './read';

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
