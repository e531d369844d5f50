// Lists each resource once, with all the targets in which the same thing happens to it.
import { groupBy, remember, sorted, sortedBy, unique } from '../../base/data';
import type { Document } from '../../kube/manifest';
import type { FieldChange, FieldEdit, UnitChange } from '../../model/change';
import type { ResourceEffect, ValueEdit } from '../../model/resource-change';
import { mergeEdits, printedResourceEdit } from './fields';

/** A resource that goes from some targets to others on the same clusters. */
export interface ResourceMove {
  readonly from: readonly string[];
  readonly to: readonly string[];
  /** Whether the old owner deletes it: never, only if it acts before the new one, or in any case. */
  readonly risk: 'none' | 'race' | 'deleted';
  /** How to move it without that risk. */
  readonly fix?: string;
}

export interface ResourceSummary
  extends Pick<ResourceEffect, 'change' | 'kind' | 'name' | 'reason' | 'isLoss' | 'isOrphan' | 'goesWithTarget'> {
  readonly namespace?: string;
  readonly targets: readonly string[];
  /** The root above the targets, if another root has targets with the same names. */
  readonly root?: string;
  /** The namespace of their unit, if only that tells it from another unit in the same root. */
  readonly targetNamespace?: string;
  readonly fields: readonly FieldChange[];
  /** Its pods restart, as a checksum or the hashed name of a ConfigMap or Secret in its template changes. */
  readonly restarts: boolean;
  readonly move?: ResourceMove;
  /** It is the object of a unit, and the entry of that unit says the same. */
  readonly isShownAsUnit: boolean;
}

/** Targets often share their edits, so each list is printed only once. */
const printedEdits = new WeakMap<readonly ValueEdit[], FieldEdit[]>();

function fieldsOf({ kind, edits }: ResourceEffect): FieldEdit[] {
  return remember(printedEdits, edits, () => edits.map((edit) => printedResourceEdit(kind, edit)));
}

function riskOf({ change, transfer }: ResourceEffect): ResourceMove['risk'] | undefined {
  if (!transfer) return undefined;
  if (change === 'left') return 'none';
  return transfer.isRace ? 'race' : 'deleted';
}

export function safeMoveText({ deployer, transfer }: ResourceEffect): string {
  return `${deployer.protection}; then move it in a later commit${transfer?.todo ? `, and ${transfer.todo}` : ''}`;
}

function moveOf(effects: readonly ResourceEffect[]): ResourceMove | undefined {
  const [first] = effects;
  const risk = riskOf(first);
  if (!risk) return undefined;
  const safeFix = first.goesWithTarget ? undefined : safeMoveText(first);
  return {
    from: sorted(unique(effects.map(({ place }) => place.target))),
    to: sorted(unique(effects.flatMap(({ transfer }) => transfer?.to.target ?? []))),
    risk,
    fix: risk === 'none' ? first.transfer?.todo : safeFix,
  };
}

function summaryOf(effects: readonly ResourceEffect[], isShownAsUnit: boolean): ResourceSummary {
  const [{ change, kind, name, namespace, place, reason, isLoss, goesWithTarget }] = effects;
  const move = moveOf(effects);
  // A resource that its new owner can take over in time keeps running, so it is only changed.
  const survives = move !== undefined && move.risk !== 'deleted';
  const targetOf = (effect: ResourceEffect): string =>
    (survives ? (effect.transfer?.to ?? effect.place) : effect.place).target;
  return {
    change: survives ? 'changed' : change,
    kind,
    name,
    namespace: namespace || undefined,
    targets: sorted(unique(effects.map(targetOf))),
    root: place.root,
    targetNamespace: place.namespace,
    fields: mergeEdits(
      effects.flatMap((effect) => fieldsOf(effect).map((edit) => ({ target: targetOf(effect), edit }))),
    ),
    restarts: effects.some(({ derivedEdits }) => derivedEdits.some(({ path }) => path.includes('template'))),
    reason: survives ? undefined : reason,
    isLoss,
    isOrphan: !move && effects.some(({ change, isOrphan }) => change === 'left' && isOrphan),
    goesWithTarget,
    move,
    isShownAsUnit,
  };
}

/** The resources that some units create, change, prune or leave, sorted by kind, name and namespace. */
export function resourceSummaries(changes: readonly UnitChange[]): ResourceSummary[] {
  const statuses = new Map<Document | undefined, UnitChange['status']>(
    changes.map(({ unit, status }) => [unit.document, status]),
  );
  const isShownAsUnit = ({ change, before, after, transfer }: ResourceEffect): boolean => {
    if (transfer) return false;
    if (!after) return statuses.get(before) === 'deleted';
    return statuses.get(after) === change;
  };
  const effects = changes.flatMap(({ resources }) => resources).filter(({ isTakenOver }) => !isTakenOver);
  const keyOf = (effect: ResourceEffect): string => {
    const { kind, name, namespace, change, reason, isLoss, goesWithTarget, place } = effect;
    return [
      kind,
      name,
      namespace,
      place.root,
      place.namespace,
      change,
      reason,
      isLoss,
      goesWithTarget,
      riskOf(effect),
      isShownAsUnit(effect),
    ].join('\0');
  };
  const groups = sortedBy(groupBy(effects, keyOf), ([key]) => key);
  return groups.map(([, same]) => summaryOf(same, isShownAsUnit(same[0])));
}
