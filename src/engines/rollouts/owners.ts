import { dig } from '../../base/data';
import type { Owner } from '../../model/deployment';
import { soleOwner } from '../../model/deployment';
import type { Repository } from '../../model/repository';
import { ROLLOUT } from './kinds';
import { canaryModels } from './read';

export function canaryOwners(repository: Repository): Owner[] {
  const rollouts = new Map(canaryModels(repository).map(({ document, rollout }) => [document, rollout]));
  return repository.objects(ROLLOUT).map(({ document }) => {
    const spec = dig(document.raw, 'spec');
    return {
      ...soleOwner('Rollout', document, { name: document.name, value: { spec }, cascades: true }),
      rollout: rollouts.get(document),
      strategy: dig(spec, 'strategy'),
    };
  });
}
