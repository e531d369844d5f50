import { maskCredentialsIn } from '../../base/credentials';
import type { UnitChange } from '../../model/change';
import type { Finding } from '../../model/finding';
import type { UnitType } from '../../model/unit-type';
import type { Comparison } from './changes';
import { objectKindOf } from './pairs';

/** What a change does to one unit, as plain data with no credentials in it. */
export interface ChangeSummary
  extends Pick<
    UnitChange,
    | 'status'
    | 'unknown'
    | 'deleted'
    | 'abandoned'
    | 'changed'
    | 'fields'
    | 'moves'
    | 'controls'
    | 'edges'
    | 'blastRadius'
    | 'order'
  > {
  readonly type: UnitType;
  readonly kind: string;
  readonly name: string;
  readonly namespace?: string;
  readonly file: string;
  /** The names of the new targets. */
  readonly created: readonly string[];
}

/** `unknown` means that nothing changed in what could be compared, and that something could not be compared. */
export type DiffVerdict = 'deletes' | 'may-delete' | 'changes' | 'unknown' | 'none';

/** The result of `waves diff`. */
export interface Review extends Pick<Comparison, 'sharedStrategies' | 'unknown'> {
  readonly verdict: DiffVerdict;
  readonly changes: readonly ChangeSummary[];
  /** The findings of the `change/*` rules, and the lint findings that the old side does not have. */
  readonly findings: readonly Finding[];
}

export function summarize(change: UnitChange): ChangeSummary {
  const { unit, status, unknown, deleted, abandoned, changed, fields, moves, controls, edges, blastRadius, order } =
    change;
  const { name, namespace, file } = unit;
  const created = change.created.map((spec) => spec.name);
  const identity = { kind: objectKindOf(unit), name, namespace, file };
  const effects = {
    status,
    unknown,
    created,
    deleted,
    abandoned,
    changed,
    fields,
    moves,
    controls,
    edges,
    blastRadius,
    order,
  };
  return { type: unit.type, ...maskCredentialsIn({ ...identity, ...effects }) };
}

/** Whether a verdict says that running resources are deleted, or may be. */
export function warnsOfDeletion(verdict: DiffVerdict): boolean {
  return verdict === 'deletes' || verdict === 'may-delete';
}
