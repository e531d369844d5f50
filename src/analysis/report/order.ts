import type { UnitOutline } from '../../model/unit';
import type { UnitGraph } from '../../model/unit-graph';
import type { Graph } from '../graph';
import { drawGraph } from '../graph';
import type { Diagram } from '../layout';
import { layOut } from '../layout';
import type { PortableGraph } from '../portable';
import { toPortable } from '../portable';
import { connectedUnits } from '../simulate';

/** What the report's page needs to draw the order, and to simulate it. */
export interface OrderData {
  /** The units to show, and the others that their simulation needs. */
  readonly units: PortableGraph;
  /** The ids of the units to show. */
  readonly selected: readonly string[];
  readonly graph: Graph;
  readonly diagrams: readonly Diagram[];
}

export function orderDataOf(wanted: readonly UnitOutline[], units: UnitGraph): OrderData {
  const needed = new Set(connectedUnits(wanted, units.planned, units).flat());
  const graph = drawGraph(wanted, units);
  return {
    units: toPortable(
      units.planned.filter((unit) => needed.has(unit)),
      units,
    ),
    selected: wanted.map(({ id }) => id),
    graph,
    diagrams: layOut(graph),
  };
}
