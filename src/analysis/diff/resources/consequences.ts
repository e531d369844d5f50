// Corrects the effects on one target's resources by what they mean for each other.
import { dig, digList, digText } from '../../../base/data';
import { groupKindOf } from '../../../kube/scope';
import type { ResourceEffect } from '../../../model/resource-change';
import { isJob, jobSeriesOf, type LossTest } from './losses';

/** A Job that makes way for the next run of the same work is no loss. */
function withReplacedJobs(effects: readonly ResourceEffect[]): readonly ResourceEffect[] {
  const newJobs = effects.flatMap(({ change, after, namespace }) =>
    change === 'created' && after && isJob(after) ? { namespace, job: after } : [],
  );
  if (newJobs.length === 0) return effects;
  return effects.map((effect) => {
    const { before, isLoss, goesWithTarget } = effect;
    if (!before || !isLoss || goesWithTarget || !isJob(before)) return effect;
    const next = newJobs.find(
      ({ namespace, job }) => namespace === effect.namespace && jobSeriesOf(job) === jobSeriesOf(before),
    );
    return next ? { ...effect, isLoss: false, reason: `the Job ${next.job.name} takes its place` } : effect;
  });
}

/** Kubernetes deletes everything in a Namespace with it, however that is protected. */
function withEmptiedNamespaces(effects: readonly ResourceEffect[], isLoss: LossTest): readonly ResourceEffect[] {
  const deleted = new Set(
    effects.flatMap(({ change, before }) =>
      change === 'pruned' && before && groupKindOf(before) === '/Namespace' ? before.name : [],
    ),
  );
  if (deleted.size === 0) return effects;
  return effects.map((effect) =>
    effect.change === 'left' && effect.before && deleted.has(effect.namespace)
      ? { ...effect, change: 'pruned', isLoss: isLoss(effect.before), reason: 'its Namespace is deleted' }
      : effect,
  );
}

/** A StatefulSet can be told to delete the claims of the pods that it is scaled down by. */
function claimsOfRemovedPods(effect: ResourceEffect): ResourceEffect[] {
  const { before, after } = effect;
  if (!before || !after || groupKindOf(after) !== 'apps/StatefulSet') return [];
  if (digText(after.raw, 'spec', 'persistentVolumeClaimRetentionPolicy', 'whenScaled') !== 'Delete') return [];
  const [old, now] = [before, after].map(({ raw }) => Number(dig(raw, 'spec', 'replicas') ?? 1));
  if (!(now < old)) return [];
  const ordinals = now === old - 1 ? `${now}` : `{${now}..${old - 1}}`;
  return digList(before.raw, 'spec', 'volumeClaimTemplates').map((template) => {
    const name = `${digText(template, 'metadata', 'name')}-${after.name}-${ordinals}`;
    return {
      ...effect,
      ...{
        change: 'pruned',
        kind: 'PersistentVolumeClaim',
        name,
        identity: `/PersistentVolumeClaim/${effect.namespace}/${name}`,
      },
      ...{ before: undefined, after: undefined, edits: [], derivedEdits: [], refused: [], isLoss: true },
      reason: `${after.subject} is scaled down, and has \`whenScaled: Delete\``,
    };
  });
}

export function withConsequences(effects: readonly ResourceEffect[], isLoss: LossTest): readonly ResourceEffect[] {
  return [...withEmptiedNamespaces(withReplacedJobs(effects), isLoss), ...effects.flatMap(claimsOfRemovedPods)];
}
