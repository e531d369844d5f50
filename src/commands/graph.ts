import type { Graph } from '../analysis/graph';
import { drawGraph } from '../analysis/graph';
import type { ReadOptions } from './read';
import { readUnits } from './read';

/** The order of the units and their steps, as nodes and arrows. */
export function graph(options: ReadOptions): Graph {
  const read = readUnits(options);
  return drawGraph(read.units, read.graph);
}
