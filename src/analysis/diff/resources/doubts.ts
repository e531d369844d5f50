// Why a target's two renderings do not show all that the change does to it.
import { formatList } from '../../../base/text';
import type { Unknown } from '../../../model/finding';
import { isComplete, type Renderable, type Rendering } from '../../../model/rendering';
import type { ResourceEffect } from '../../../model/resource-change';
import type { Sides } from '../../../repository/sides';
import type { Variant } from './capabilities';
import type { RenderedPair } from './effects';
import type { InputChanges } from './inputs';
import { isLeftRunning, ownersIn, type TargetPair } from './targets';
import { syncsOldFiles, vanishedObjects } from './vanished';

export interface Doubt {
  /** It is absent if the unit itself says why its targets cannot be listed. */
  readonly unknown?: Unknown;
  /** The workloads and data that the target may lose, each as its kind and name. */
  readonly atRisk: readonly string[];
}

const FAILS_AFTER: Unknown = {
  reason: 'rendering fails after this change, so the controller applies nothing',
  remedy: 'correct what `waves lint` reports',
};
const FAILED_BEFORE: Unknown = {
  reason: 'rendering failed before this change, so what runs now is not known',
  remedy: 'compare with a commit that still rendered',
};
const NO_TARGETS: Unknown = { reason: 'its targets cannot be listed', remedy: 'give an inventory' };
const STILL_SYNCS: Unknown = {
  reason: 'it is gone from Git but keeps running, and this change also edits the files that it syncs',
  remedy: 'edit its files in one commit, and remove it in another',
};
const KEEPS_OLD_SOURCE: Unknown = {
  reason: 'it keeps its old source until a person syncs its root, and this change also edits the files of that source',
  remedy: 'change the source in one commit, and the old files in a later one',
};
const WAS_EMPTY: Unknown = {
  reason: 'it had no resources, so it has not pruned what earlier commits left running, and now it will',
  remedy: 'look on the cluster for resources that wait to be pruned',
};

const lossesAmong = (effects: readonly ResourceEffect[]): string[] =>
  effects.flatMap(({ isLoss, kind, name }) => (isLoss ? `${kind} ${name}` : []));

/** Why a target's renderings cannot be compared at all. */
export function obstacleTo({ target, old, now }: RenderedPair, inputs: InputChanges): Unknown | undefined {
  const { deployer, before, after } = target;
  if ((before && !old) || (after && !now)) return NO_TARGETS;
  if (now?.faults?.length) return FAILS_AFTER;
  const unknown = now?.unknown ?? old?.unknown;
  if (unknown && !(old && now && inputs.sparesUnknownParts(old, now))) return unknown;
  if (old?.faults?.length) return FAILED_BEFORE;
  return before && after && deployer.doubtAbout?.(before.spec, after.spec);
}

export class Doubts {
  private readonly manualOwners: ReadonlySet<Renderable | undefined>;
  private readonly changedResources: ReadonlySet<string>;

  constructor(
    private readonly sides: Sides,
    effects: ReadonlyMap<TargetPair, readonly ResourceEffect[]>,
    private readonly variants: ReadonlyMap<TargetPair, Variant>,
    /** What would happen to a target if it had these renderings. */
    private readonly effectsFor: (rendered: RenderedPair) => readonly ResourceEffect[],
  ) {
    this.manualOwners = new Set(
      [...effects.keys()].flatMap(({ after }) => (after?.spec.isManual ? after.renderable : [])),
    );
    this.changedResources = new Set([...effects.values()].flat().map(({ kind, name }) => `${kind} ${name}`));
  }

  /** For a target that cannot be compared. */
  about(rendered: RenderedPair, inputs: InputChanges, obstacle: Unknown): Doubt | undefined {
    const { target, old, now } = rendered;
    const matters = target.after ? inputs.matters : Boolean(target.before?.spec.cascades) && !isLeftRunning(target);
    if (!matters) return undefined;
    const unknown = obstacle === NO_TARGETS ? undefined : obstacle;
    if (obstacle === FAILS_AFTER || !target.after) return { unknown, atRisk: [] };
    const isWhole = (rendering: Rendering | undefined): boolean => rendering !== undefined && isComplete(rendering);
    const atRisk =
      isWhole(old) && isWhole(now)
        ? lossesAmong(this.effectsFor(rendered))
        : vanishedObjects(target, inputs, this.sides);
    return { unknown, atRisk };
  }

  /** A target goes on with its old spec if nothing deletes it, or until its owner is synced. */
  private aboutOldSpec(target: TargetPair, inputs: InputChanges): Doubt | undefined {
    const owners = ownersIn(this.sides.after).get(target.pair.unit.document) ?? [];
    const waitsForOwner = owners.some((owner) => this.manualOwners.has(owner)) && target.after && inputs.hasNewSource();
    if (!(waitsForOwner || isLeftRunning(target)) || !syncsOldFiles(target, this.sides)) return undefined;
    const atRisk = vanishedObjects({ ...target, after: undefined }, inputs, this.sides);
    return { unknown: waitsForOwner ? KEEPS_OLD_SOURCE : STILL_SYNCS, atRisk };
  }

  private aboutCapabilities(rendered: RenderedPair, effects: readonly ResourceEffect[]): Doubt | undefined {
    const variant = this.variants.get(rendered.target);
    if (!variant || !isComplete(variant.old) || !isComplete(variant.now)) return undefined;
    const known = new Set(effects.map(({ identity }) => identity));
    const pruned = this.effectsFor({ ...rendered, ...variant }).filter(
      ({ change, identity }) => change === 'pruned' && !known.has(identity),
    );
    if (pruned.length === 0) return undefined;
    const reason = `its chart loses more resources if the cluster serves ${formatList(variant.apis, 3)}`;
    return {
      unknown: { reason, remedy: 'on Argo CD, list the APIs of the cluster in `helm.apiVersions`' },
      atRisk: lossesAmong(pruned),
    };
  }

  private aboutSpec({ target: { deployer, before, after }, old, now }: RenderedPair): Unknown | undefined {
    if (!before || !after) return undefined;
    const changedInput = deployer.readsFromCluster?.(after.spec).find((subject) => this.changedResources.has(subject));
    if (changedInput)
      return { reason: `it takes values from ${changedInput}, which changes`, remedy: 'check what those values do' };
    const isRefilled = old?.resources.length === 0 && isComplete(old) && Boolean(now?.resources.length);
    const heldBack = isRefilled && deployer.refusesToEmpty?.(before.spec);
    return heldBack ? WAS_EMPTY : deployer.unseenDeletionsIn?.(before.spec, after.spec);
  }

  /** What may happen to any target besides its known `effects`. */
  beyond(rendered: RenderedPair, inputs: InputChanges, effects: readonly ResourceEffect[]): Doubt[] {
    const unknown = this.aboutSpec(rendered);
    const doubts = [
      this.aboutOldSpec(rendered.target, inputs),
      this.aboutCapabilities(rendered, effects),
      unknown && { unknown, atRisk: [] },
    ];
    return doubts.flatMap((doubt) => doubt ?? []);
  }
}
