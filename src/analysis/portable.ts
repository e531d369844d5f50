import { isData, mapValues } from '../base/data';
import type { Position } from '../base/position';
import { siteAt, startOf } from '../base/position';
import type { Edge } from '../model/edge';
import type { UnitOutline } from '../model/unit';
import { UnitGraph } from '../model/unit-graph';
import type { UnitType } from '../model/unit-type';

// Takes units and edges to the page of `waves report` as JSON, and back.

export interface PortableGraph {
  /** Each is a `UnitOutline` with positions for its sites, and with only the engine and kind of its type. */
  readonly units: readonly unknown[];
  readonly edges: readonly unknown[];
}

/** A copy of plain data in which `change` has replaced the value of each field named `at`. */
function mapSites<From, To>(value: unknown, change: (site: From) => To): unknown {
  // Lists of names are long, and have no sites.
  if (Array.isArray(value)) return typeof value[0] === 'object' ? value.map((item) => mapSites(item, change)) : value;
  if (!isData(value)) return value;
  return mapValues(value, (item, key) => (key === 'at' ? change(item as From) : mapSites(item, change)));
}

/** Keeps only what the page needs. A target is kept only if it is on a known cluster, and is not simply that cluster. */
function outlineOf(unit: UnitOutline): Record<keyof UnitOutline, unknown> {
  const { type, id, name, namespace, file, at, description, sharedStrategy, steps, detail } = unit;
  const { unmatched, manual, offline, unawaited, isPaused, closedGate, race, promotion, held, assumptions, caveats } =
    unit;
  const { value = [], unknown, error } = unit.targets;
  const placed = value.filter(
    (target) => target.cluster !== undefined && !(type.targetsAreClusters && target.cluster === target.name),
  );
  return {
    type: { engine: type.engine, kind: type.kind },
    targets: { value: placed.map((target) => ({ name: target.name, cluster: target.cluster })), unknown, error },
    ...{ id, name, namespace, file, at, description, sharedStrategy, steps, detail },
    ...{ unmatched, manual, offline, unawaited, isPaused, closedGate, race, promotion, held, assumptions, caveats },
  };
}

export function portableUnit(unit: UnitOutline): unknown {
  return mapSites(outlineOf(unit), startOf);
}

export function toPortable(units: readonly UnitOutline[], graph: UnitGraph): PortableGraph {
  // Dependencies that synth has compiled into steps play no part in a simulation.
  const edges = units.flatMap((unit) => graph.edgesFrom(unit)).filter(({ isCompiled }) => !isCompiled);
  return {
    units: units.map(portableUnit),
    edges: edges.map((edge) => mapSites(edge, startOf)),
  };
}

export function fromPortable(
  { units, edges }: PortableGraph,
  typesOf: (engine: string) => readonly UnitType[],
): UnitGraph {
  const withSites = <T>(value: unknown): T => mapSites(value, (position: Position) => siteAt(position)) as T;
  const revived = units.map(withSites<UnitOutline>).flatMap((unit) => {
    const type = typesOf(unit.type.engine).find(({ kind }) => kind === unit.type.kind);
    return type ? [{ ...unit, type }] : [];
  });
  return new UnitGraph(revived, edges.map(withSites<Edge>));
}
