import { expandAll } from '../analysis/expand';
import type { Expanded } from '../model/engine';
import type { ReadOptions } from './read';
import { nameFilterOf, readRepository } from './read';

/** The objects that each generator makes. */
export function expand(options: ReadOptions): Expanded[] {
  return expandAll(readRepository(options), nameFilterOf(options));
}
