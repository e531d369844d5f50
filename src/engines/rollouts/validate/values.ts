import type { IntOrString } from '../../../kube/types';

/** Reads a count as the controller does. Text that is not a whole number counts as 0. */
export function intValue(value: IntOrString = 0): number {
  return /^[-+]?\d+$/.test(String(value)) ? Number(value) : 0;
}

/** Whether a name, number or duration contains a placeholder, such as `{{args.count}}`, `$NAME` or `REPLACEME`. */
export function hasPlaceholder(value: IntOrString | undefined): boolean {
  return /[{$<@]|__|%[A-Z ]|[A-Z]{5}/.test(String(value));
}
