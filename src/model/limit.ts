import { quote } from '../base/text';

/** How the controller gets from the written setting to a number, where the two differ. */
export type Derivation =
  | {
      readonly type: 'percentage';
      /** The number of targets that the percentage is taken of. It is absent while the targets are not known. */
      readonly of?: number;
      /** The percentage gives less than one target, and the controller rounds that up to 1. */
      readonly isRaised?: boolean;
    }
  | { readonly type: 'misread' };

/** How many targets of a step may be updating at the same time. */
export interface Limit {
  /** As the controller computes it. It is null if nothing limits the step, or if it depends on unknown targets. */
  readonly value: number | null;
  /** The setting that the controller uses: what the user wrote, or else the engine's default if it has one. */
  readonly written?: number | string;
  /** The user wrote no limit. */
  readonly isDefault: boolean;
  readonly derivation?: Derivation;
  /** The number of targets that are not in any step, but that the controller counts as part of this step. */
  readonly unmatchedCounted?: number;
}

export const NO_LIMIT: Limit = { value: null, isDefault: true };

/** A limit that was written as a plain number. */
export function fixedLimit(value: number): Limit {
  return { value, written: value, isDefault: false };
}

/** A count, or a percentage of `size` that is rounded down. */
export function amountOf(written: number | string, size: number): number {
  return typeof written === 'number' ? written : Math.floor((Number.parseInt(written, 10) * size) / 100);
}

/**
 * The `maxUpdate` and `tolerate` of a strategy's step, as numbers for `size` targets. Unfinished targets keep their
 * slots, so one slot is always left that they may not take.
 */
export function paceOf(
  maxUpdate: number | string | undefined,
  tolerate: number | string | undefined,
  size: number,
): { limit: number; tolerance: number } {
  const limit = maxUpdate === undefined ? size : Math.max(1, amountOf(maxUpdate, size));
  return { limit, tolerance: Math.max(0, Math.min(amountOf(tolerate ?? 0, size), limit - 1, size - 1)) };
}

function derivedValueText({ value, written }: Limit, derivation: Derivation): string {
  if (derivation.type === 'misread') return `${quote(written)} is misread as ${value}`;
  if (derivation.of === undefined) return String(written);
  const verb = derivation.isRaised ? 'is raised to' : 'is';
  return `${written} of ${derivation.of} ${verb} ${value}`;
}

/** How a limit is calculated, such as "10% of 47 is 4". It is undefined for a plain number. */
export function arithmeticText(limit: Limit): string | undefined {
  const { derivation, isDefault, unmatchedCounted } = limit;
  if (!derivation) return undefined;
  const parts = [derivedValueText(limit, derivation)];
  if (isDefault) parts.push('the default');
  if (unmatchedCounted) parts.push(`counting the ${unmatchedCounted} in no step`);
  return parts.join(', ');
}

/** The number, or the percentage if the number is not known. */
export function amountText(limit: Limit): string {
  return String(limit.value ?? arithmeticText(limit));
}

/** A limit in words, such as "4 at a time (10% of 47 is 4)". It is undefined where nothing limits the step. */
export function limitText(limit: Limit): string | undefined {
  const arithmetic = arithmeticText(limit);
  if (arithmetic === undefined) return limit.value === null ? undefined : `${limit.value} at a time`;
  if (limit.isDefault) return undefined;
  return limit.value === null ? `${arithmetic} at a time` : `${limit.value} at a time (${arithmetic})`;
}
