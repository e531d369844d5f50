import type { IntOrString } from '../../../kube/types';

/** A count as the controller reads it: text that is not a whole number is 0. */
export function intValue(value: IntOrString = 0): number {
  return /^[-+]?\d+$/.test(String(value)) ? Number(value) : 0;
}

/** Whether a name, number or duration is still to be filled in, as in `{{args.count}}`, `$NAME` or `REPLACEME`. */
export function hasGap(value: IntOrString | undefined): boolean {
  return /[{$<@]|__|%[A-Z ]|[A-Z]{5}/.test(String(value));
}
