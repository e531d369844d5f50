import type { IntOrString } from '../../kube/types';

const PERCENT = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?%$/i;
const POSITIVE_INTEGER = /^\+?0*[1-9]\d*$/;

/** The number in a percentage, or undefined if Fleet would not read the setting as a percentage. */
export function percentOf(setting: IntOrString): number | undefined {
  return typeof setting === 'string' && PERCENT.test(setting) ? Number.parseFloat(setting) : undefined;
}

/** The limit that Fleet computes from a setting for `size` items. Undefined if Fleet fails on the setting. */
export function fleetLimit(size: number, setting: IntOrString = '100%'): number | undefined {
  if (size <= 0) return 1;
  if (typeof setting === 'number') return Math.min(size, Math.max(0, setting));
  // Fleet does not cap a number in quotes at `size`.
  if (POSITIVE_INTEGER.test(setting)) return Number(setting);
  const percent = percentOf(setting);
  if (percent === undefined) return undefined;
  const share = Math.floor(Math.trunc(size * percent) / 100);
  return Math.min(size, Math.max(1, share));
}

/** How many of a step's `size` clusters its barrier lets be unfinished. */
export function toleranceOf({ tolerate }: { readonly tolerate?: IntOrString }, size: number): number {
  return tolerate === undefined || size === 0 ? 0 : (fleetLimit(size, tolerate) ?? 0);
}
