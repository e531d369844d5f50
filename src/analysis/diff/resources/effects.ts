// Says what the controller does about each resource that differs in one target.

import { DELETED, type Fate, type Removal, staysBecause } from '../../../model/deployer';
import type { Rendering } from '../../../model/rendering';
import type { Place, ResourceEffect } from '../../../model/resource-change';
import { isHook } from '../../resources/identity';
import { withConsequences } from './consequences';
import type { ContentsComparer, Difference, Placed } from './contents';
import { refusedFields } from './immutable';
import { isJob, type LossTest } from './losses';
import { isLeftRunning, type TargetPair } from './targets';

/** A target whose resources are known on each side that has it. */
export interface RenderedPair {
  readonly target: TargetPair;
  readonly place: Place;
  readonly old?: Rendering;
  readonly now?: Rendering;
  readonly hasNewFiles: boolean;
}

function changesCluster({ deployer, before, after }: TargetPair): boolean {
  if (!before || !after || before.cluster === after.cluster) return false;
  return !deployer.mayKeepCluster?.(before.spec, after.spec);
}

/** Why the resources of a target stay, whatever their own annotations say. */
function whyUntouched(target: TargetPair): string | undefined {
  const { pair } = target;
  if (changesCluster(target)) return 'nothing is pruned on a cluster that a target leaves';
  if (!isLeftRunning(target)) return undefined;
  return pair.whyLeft ? `${pair.unit.name} is not deleted` : `${pair.unit.name} never deletes a target`;
}

/** Why a target that stays loses all its resources. */
function whyReinstalled({ before, after }: TargetPair): string | undefined {
  if (!before || !after) return undefined;
  return before.spec.helmRelease === after.spec.helmRelease
    ? 'its new owner cannot take it over'
    : 'its Helm release gets another name or namespace';
}

const UNKNOWN_SCOPE =
  'the namespace changes; that deletes nothing if this kind has no namespace, which waves cannot tell';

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

  removed(placed: Placed, goesWithTarget: boolean, mayBeSameObject = false): ResourceEffect {
    const fate = this.fateOf(placed, goesWithTarget);
    const { isDeleted } = fate;
    const isLoss = isDeleted && this.isLoss(placed.document);
    const isUncertain = isLoss && mayBeSameObject;
    const runsOnce = isJob(placed.document) || isHook(placed.document);
    const reason =
      (isUncertain && UNKNOWN_SCOPE) ||
      fate.reason ||
      (isDeleted && goesWithTarget ? whyReinstalled(this.rendered.target) : undefined);
    return this.effectOf(isDeleted ? 'pruned' : 'left', placed, {
      before: placed.document,
      reason,
      isLoss,
      isOrphan: !isDeleted && !runsOnce && this.isLoss(placed.document),
      isUncertain,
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
    const { deployer, before: oldTarget, own } = this.rendered.target;
    const reason = deployer.whyRecreated?.(before, after, own.spec, refused.length > 0);
    if (!reason) return this.effectOf('changed', now, { ...common, refused });
    // Someone has already chosen to have such a resource created at each sync. Only a volume loses more than its pods.
    const isRoutine = oldTarget && deployer.whyRecreated?.(before, before, oldTarget.spec, false);
    const holdsData = before.kind.startsWith('PersistentVolume') && !isHook(before);
    const isLoss = this.isLoss(before) && !isJob(before) && (!isRoutine || holdsData);
    return this.effectOf('changed', now, isLoss ? { ...common, isLoss, reason } : common);
  }
}

/** Whether the old resources of a target are removed as a whole, and the new ones are installed from scratch. */
function startsAfresh(target: TargetPair): boolean {
  const { deployer, before, after } = target;
  if (!before || !after) return true;
  return changesCluster(target) || Boolean(deployer.reinstalls?.(before.spec, after.spec));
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
    if (before) return finder.removed(before, isAfresh, difference.mayBeSameObject);
    return after ? finder.created(after) : [];
  });
  return withConsequences(effects, isLoss);
}
