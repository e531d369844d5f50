import { maskCredentialsIn } from '../../base/credentials';
import { unique } from '../../base/data';
import type { FieldChange, UnitChange } from '../../model/change';
import type { Finding } from '../../model/finding';
import type { UnitType } from '../../model/unit-type';
import { placesOfNamesakes } from '../unit-labels';
import { type Comparison, hasEffect } from './changes';
import { versionTexts } from './gates';
import { SecretHider } from './known-secrets';
import { objectKindOf } from './pairs';
import { type ResourceSummary, resourceSummaries } from './resource-summary';

const SHOWN_FIELDS = [
  'status',
  'unknown',
  'whyLeft',
  'deleted',
  'abandoned',
  'changed',
  'moves',
  'controls',
  'edges',
  'blastRadius',
  'order',
  'gate',
  'promotions',
  'declared',
  'newOwner',
  'versions',
  'hasNamesake',
] as const;

type ShownFields = Pick<UnitChange, (typeof SHOWN_FIELDS)[number]>;

/** What a change does to one unit, as plain data with no credentials in it. */
export interface ChangeSummary extends ShownFields {
  readonly type: UnitType;
  /** The id of the unit. */
  readonly id: string;
  readonly kind: string;
  readonly name: string;
  readonly namespace?: string;
  readonly file: string;
  /** The root above it, if another root has a target with the name of one of its own. */
  readonly root?: string;
  /** What tells it from the other changed units of its kind and name, if `root` does not. */
  readonly distinction?: string;
  /** The change only declares a release of it. */
  readonly isOnlyDeclared: boolean;
  /** Its targets deploy resources. */
  readonly hasResources: boolean;
  /** The names of the new targets. */
  readonly created: readonly string[];
  /** The targets that it holds, or that it holds no longer. */
  readonly heldOrResumed: readonly string[];
  readonly fields: readonly FieldChange[];
  /** What happens to the resources of this unit alone. */
  readonly listResources: () => readonly ResourceSummary[];
}

/** `unknown` means that nothing changed in what could be compared, and that something could not be compared. */
export type DiffVerdict = 'deletes' | 'may-delete' | 'changes' | 'unknown' | 'none';

/** The result of `waves diff`. */
export interface Review extends Pick<Comparison, 'sharedStrategies' | 'settings' | 'unknown'> {
  readonly verdict: DiffVerdict;
  readonly changes: readonly ChangeSummary[];
  readonly resources: readonly ResourceSummary[];
  /** The findings of the `change/*` rules, and the lint findings that the old side does not have. */
  readonly findings: readonly Finding[];
}

function shownResources(changes: readonly UnitChange[], hide: SecretHider): ResourceSummary[] {
  return maskCredentialsIn(
    resourceSummaries(changes).map((resource) => ({ ...resource, fields: resource.fields.map(hide.field) })),
  );
}

/** The reasons for which each target is held. */
function holdsIn(unit: UnitChange['after']): Map<string, string> {
  const reasons = new Map<string, string>();
  for (const { targets, reason } of unit?.held ?? [])
    for (const name of targets) reasons.set(name, `${reasons.get(name) ?? ''}\0${reason}`);
  return reasons;
}

function heldOrResumedBy({ before, after }: UnitChange): string[] {
  const old = holdsIn(before);
  const now = holdsIn(after);
  return unique([...old.keys(), ...now.keys()]).filter((name) => old.get(name) !== now.get(name));
}

function summaryOf(change: UnitChange, hide: SecretHider, distinction?: string): ChangeSummary {
  const fields = change.fields.map(hide.field);
  const versions = change.versions.map(hide.version);
  const gate = change.gate && {
    ...change.gate,
    versions:
      change.gate.isOldReleaseKnown && change.gate.versions.length > 0 ? versionTexts(versions) : change.gate.versions,
  };
  const { unit, created, root } = change;
  const { type, name, namespace, file } = unit;
  const shown = Object.fromEntries(SHOWN_FIELDS.map((field) => [field, change[field]])) as ShownFields;
  const identity = {
    kind: objectKindOf(unit),
    name,
    namespace,
    file,
    root,
    distinction: root ? undefined : distinction,
  };
  return {
    type,
    id: unit.id,
    listResources: () => shownResources([change], hide),
    heldOrResumed: heldOrResumedBy(change),
    isOnlyDeclared: !hasEffect(change),
    hasResources: unit.deployer !== undefined,
    ...maskCredentialsIn({ ...identity, ...shown, created: created.map((spec) => spec.name), fields, versions, gate }),
  };
}

/** The units and resources that differ, without any credential. */
export function summarize({ changes, renderedResources }: Comparison): Pick<Review, 'changes' | 'resources'> {
  const hide = new SecretHider(renderedResources);
  const places = placesOfNamesakes(changes, ({ unit }) => ({ ...unit, kind: objectKindOf(unit) }));
  return {
    changes: changes.map((change) => summaryOf(change, hide, places.get(change))),
    resources: shownResources(changes, hide),
  };
}

/** Whether a verdict says that running resources are deleted, or may be. */
export function warnsOfDeletion(verdict: DiffVerdict): boolean {
  return verdict === 'deletes' || verdict === 'may-delete';
}
