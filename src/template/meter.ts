// Counts the work that templates do, so that a template cannot run forever or use all the memory.
import { LIMITS } from '../base/limits';
import { failOnLimit } from './errors';

/** Rendering is synchronous, so all templates and their functions can share one counter. */
let stepsLeft = Number.POSITIVE_INFINITY;

/** Takes steps from the budget, and fails if the budget is used up. */
export function spend(steps: number): void {
  stepsLeft -= steps;
  if (stepsLeft < 0) failOnLimit(`templates need more than the limit of ${LIMITS.templateSteps} steps`);
}

/** Counts the work of building a text. Call it first, so that a text that is too long is never built. */
export function spendText(length: number): void {
  if (length > LIMITS.templateText)
    failOnLimit(`a template builds a text longer than the limit of ${LIMITS.templateText} characters`);
  spend(1 + Math.max(0, length) / 16);
}

/** Counts the work of building a list. Call it first, so that a list that is too long is never built. */
export function spendItems(length: number): void {
  if (length > LIMITS.templateItems)
    failOnLimit(`a template builds a list longer than the limit of ${LIMITS.templateItems} items`);
  spend(Math.max(0, length));
}

/** Runs `work` with one budget for all the templates that it renders. */
export function withBudget<T>(work: () => T): T {
  const outerSteps = stepsLeft;
  stepsLeft = LIMITS.templateSteps;
  try {
    return work();
  } finally {
    stepsLeft = outerSteps;
  }
}
