import { LIMITS } from '../base/limits';
import { pastLimit } from './errors';

/** Rendering is synchronous, so one counter serves every function that does work for a template. */
let left = Number.POSITIVE_INFINITY;

export function spend(steps: number): void {
  left -= steps;
  if (left < 0) pastLimit(`templates need more than the limit of ${LIMITS.templateSteps} steps`);
}

/** Pays for a text before it is built. */
export function spendText(length: number): void {
  if (length > LIMITS.templateText)
    pastLimit(`a template builds a text past the limit of ${LIMITS.templateText} characters`);
  spend(1 + Math.max(0, length) / 16);
}

/** Pays for a list before it is built. */
export function spendItems(length: number): void {
  if (length > LIMITS.templateItems)
    pastLimit(`a template builds a list past the limit of ${LIMITS.templateItems} items`);
  spend(Math.max(0, length));
}

/** Runs `work` with one budget for all the templates that it renders. */
export function metered<T>(work: () => T): T {
  const outer = left;
  left = LIMITS.templateSteps;
  try {
    return work();
  } finally {
    left = outer;
  }
}
