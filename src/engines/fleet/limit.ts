import type { IntOrString } from '../../kube/types';

const PERCENT = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?%$/i;

/** The number in a percentage that Fleet can read. */
export function percentOf(setting: IntOrString): number | undefined {
  return typeof setting === 'string' && PERCENT.test(setting) ? Number.parseFloat(setting) : undefined;
}

/** What Fleet makes of a setting over `size` items; undefined where it fails the reconcile. */
export function fleetLimit(size: number, setting: IntOrString = '100%'): number | undefined {
  if (size <= 0) return 1;
  if (typeof setting === 'number') return Math.min(size, Math.max(0, setting));
  if (/^\+?0*[1-9]\d*$/.test(setting)) return Number(setting);
  const percent = percentOf(setting);
  return percent === undefined ? undefined : Math.min(size, Math.max(1, Math.floor(Math.trunc(size * percent) / 100)));
}
