// Says what the controller does about each resource that differs in one target.
import { groupKindOf } from '../../../kube/scope';
import { DELETED, type Fate, type Removal, staysBecause } from '../../../model/deployer';
import type { Rendering } from '../../../model/rendering';
import type { Place, ResourceEffect } from '../../../model/resource-change';
import type { ContentsComparer, Difference, Placed } from './contents';
import { refusedFields } from './immutable';
import { isJob, jobSeriesOf, type LossTest } from './losses';
import { isLeftRunning, type TargetPair } from './targets';

/** A target whose resources are known on each side that has it. */
export interface RenderedPair {
  readonly target: TargetPair;
  readonly place: Place;
  readonly old?: Rendering;
  readonly now?: Rendering;
  readonly hasNewFiles: boolean;
}

/** Why the resources of a target stay, whatever their own annotations say. */
function whyUntouched(target: TargetPair): string | undefined {
  const { pair, before, after } = target;
  if (after)
    return before?.cluster === after.cluster ? undefined : 'nothing is pruned on a cluster that a target leaves';
  if (!isLeftRunning(target)) return undefined;
  return pair.whyLeft ? `${pair.unit.name} is not deleted` : `${pair.unit.name} never deletes a target`;
}

class EffectFinder {
  constructor(
    private readonly rendered: RenderedPair,
    private readonly isLoss: LossTest,
  ) {}

  private effectOf(change: ResourceEffect['change'], placed: Placed, rest: Partial<ResourceEffect>): ResourceEffect {
    const { target, place } = this.rendered;
    const { document, namespace, identity } = placed;
    return {
      change,
      place,
      target: target.own.spec.name,
      deployer: target.deployer,
      kind: document.kind,
      name: document.name,
      namespace,
      identity,
      edits: [],
      derivedEdits: [],
      refused: [],
      isLoss: false,
      goesWithTarget: false,
      ...rest,
    };
  }

  created(placed: Placed): ResourceEffect {
    return this.effectOf('created', placed, { after: placed.document });
  }

  private fateOf({ document }: Placed, goesWithTarget: boolean): Fate {
    const { target, old, now, hasNewFiles } = this.rendered;
    const untouched = whyUntouched(target);
    if (untouched || !target.before) return untouched ? staysBecause(untouched) : DELETED;
    const removal: Removal = {
      before: target.before.spec,
      after: goesWithTarget ? undefined : target.after?.spec,
      rendering: old,
      losesEverything: now?.resources.length === 0 && !now.unknown,
      hasNewFiles,
    };
    return target.deployer.fateOf(document, removal);
  }

  removed(placed: Placed, goesWithTarget: boolean): ResourceEffect {
    const { isDeleted, reason } = this.fateOf(placed, goesWithTarget);
    const isLoss = isDeleted && this.isLoss(placed.document);
    return this.effectOf(isDeleted ? 'pruned' : 'left', placed, {
      before: placed.document,
      reason,
      isLoss,
      goesWithTarget,
    });
  }

  edited({ name, edits, derivedEdits }: Difference, old: Placed, now: Placed): ResourceEffect {
    const before = old.document;
    const after = now.document;
    const common = { name, before, after, edits, derivedEdits };
    if (this.rendered.now?.installedOnce?.includes(after))
      return this.effectOf('changed', now, {
        ...common,
        reason: "Helm never updates what is in a chart's `crds` folder",
      });
    // A resource with a new name is a new object for the API server.
    const refused = old.identity === now.identity ? refusedFields(before, after, [...edits, ...derivedEdits]) : [];
    const reason = this.rendered.target.deployer.whyRecreated?.(before, after, refused.length > 0);
    if (!reason) return this.effectOf('changed', now, { ...common, refused });
    const isLoss = this.isLoss(before) && !isJob(before) && this.fateOf(old, false).isDeleted;
    return this.effectOf('changed', now, isLoss ? { ...common, isLoss, reason } : common);
  }
}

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

/** Whether the old resources of a target are removed as a whole, and the new ones are installed from scratch. */
function startsAfresh({ deployer, before, after }: TargetPair): boolean {
  if (!before || !after) return true;
  return before.cluster !== after.cluster || Boolean(deployer.reinstalls?.(before.spec, after.spec));
}

export function effectsOf(
  rendered: RenderedPair,
  comparer: ContentsComparer,
  isLoss: LossTest,
): readonly ResourceEffect[] {
  const { target, old, now } = rendered;
  const { deployer } = target;
  const finder = new EffectFinder(rendered, isLoss);
  const isAfresh = startsAfresh(target);
  const differences = isAfresh
    ? [...comparer.compare(deployer, old), ...comparer.compare(deployer, undefined, now)]
    : comparer.compare(deployer, old, now);
  const effects = differences.flatMap((difference) => {
    const { before, after, edits, derivedEdits } = difference;
    if (before && after) return edits.length + derivedEdits.length > 0 ? finder.edited(difference, before, after) : [];
    if (before) return finder.removed(before, isAfresh);
    return after ? finder.created(after) : [];
  });
  return withEmptiedNamespaces(withReplacedJobs(effects), isLoss);
}
