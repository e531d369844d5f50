import type { Plan } from '../analysis/plan';
import { planUnits } from '../analysis/plan';
import type { ReadOptions } from './read';
import { readUnits } from './read';

/** The steps of each unit, and how far a bad release gets. */
export function plan(options: ReadOptions): Plan {
  const { units, graph } = readUnits(options);
  return planUnits(units, graph);
}
