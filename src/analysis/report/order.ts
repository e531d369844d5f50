import type { Glob } from '../../base/glob';
import type { Repository } from '../../model/repository';
import type { PortableGraph } from '../portable';
import { portableUnit, toPortable } from '../portable';
import { connectedUnits } from '../simulate';
import { selectedUnits, unitGraphOf } from '../units';
import { gatesOf, withAllSteps, withGatesClosed } from './gates';
import { type OrderGraph, orderGraphOf } from './order-graph';
import { distinctionsOf } from './titles';

/** What the report's page needs to draw the order, and to simulate it. */
export interface OrderData {
  /** The units to show, and the others that their simulation needs. No gate is approved. */
  readonly units: PortableGraph;
  /** The ids of the units to show. */
  readonly selected: readonly string[];
  /** Each is a `Gate` whose unit is portable. */
  readonly gates: readonly { readonly step: string; readonly opened: unknown }[];
  /** The id of each unit that has a namesake, and what sets it apart. */
  readonly distinctions: readonly (readonly [id: string, text: string])[];
  readonly graph: OrderGraph;
}

export function orderDataOf(repository: Repository, only: Glob): OrderData {
  const all = unitGraphOf(repository);
  const wanted = selectedUnits(repository, only);
  const connected = new Set(connectedUnits(wanted, all.planned, all).flat());
  const units = all.planned.filter((unit) => connected.has(unit));
  const needed = units.map((unit) => ({ closed: withGatesClosed(unit), gates: gatesOf(unit) }));
  const distinctions = distinctionsOf(units, all);
  return {
    units: toPortable(
      needed.map(({ closed }) => closed),
      all,
    ),
    selected: wanted.map(({ id }) => id),
    gates: needed.flatMap(({ gates }) => gates).map(({ step, opened }) => ({ step, opened: portableUnit(opened) })),
    distinctions: [...distinctions],
    graph: orderGraphOf(
      needed.map(({ closed, gates }) => withAllSteps(closed, gates)),
      distinctions,
      repository,
      only,
    ),
  };
}
