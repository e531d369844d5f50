import type { Graph } from '../analysis/graph';
import { drawGraph } from '../analysis/graph';
import { withInferredEdges } from '../analysis/inferred-graph';
import type { ReadOptions } from './read';
import { nameFilterOf, readUnits } from './read';

/** The order of the units and their steps, as nodes and arrows. */
export function graph(options: ReadOptions): Graph {
  const read = readUnits(options);
  return withInferredEdges(drawGraph(read.units, read.graph), read.repository, nameFilterOf(options));
}
