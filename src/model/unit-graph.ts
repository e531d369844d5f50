import { reachable } from '../base/connected';
import { cached, groupBy, once, sorted, sortedBy, toList } from '../base/data';
import type { Edge } from './edge';
import type { UnitOutline } from './unit';
import { isPlanned } from './unit';

/** A unit with steps inside another unit, and the edge that says so. */
export interface Nesting<U> {
  readonly edge: Edge;
  /** The name that the outer unit's steps have for it. */
  readonly name: string;
  readonly outer: U;
  readonly inner: U;
}

/** The units of a repository, and the edges between them. */
export class UnitGraph<U extends UnitOutline = UnitOutline> {
  /** The units that have an order to plan, sorted by kind and name. */
  readonly planned: readonly U[];
  private readonly byId: ReadonlyMap<string, U>;
  private readonly leaving: ReadonlyMap<string, readonly Edge[]>;

  constructor(
    readonly units: readonly U[],
    readonly edges: readonly Edge[],
  ) {
    this.planned = sortedBy(units.filter(isPlanned), ({ type, name, id }) => `${type.kind}\0${name}\0${id}`);
    this.byId = new Map(units.map((unit) => [unit.id, unit]));
    this.leaving = groupBy(edges, ({ from }) => from.unit);
  }

  find(id: string): U | undefined {
    return this.byId.get(id);
  }

  /** The edges that start at a unit, or at one of its steps or targets. */
  edgesFrom({ id }: UnitOutline): readonly Edge[] {
    return this.leaving.get(id) ?? [];
  }

  /** The units that an edge leads to. */
  unitsAt({ to }: Edge): U[] {
    return to.flatMap((ref) => this.find(ref.unit) ?? []);
  }

  /** What a unit as a whole depends on. */
  dependenciesOf(unit: UnitOutline): Edge[] {
    return this.edgesFrom(unit).filter(
      ({ relation, from }) => relation === 'depends-on' && from.target === undefined && from.step === undefined,
    );
  }

  /** What single targets of a unit depend on. */
  targetDependenciesOf(unit: UnitOutline): Edge[] {
    return this.edgesFrom(unit).filter(({ relation, from }) => relation === 'depends-on' && from.target !== undefined);
  }

  /** What the steps of a unit wait for before they open. With `until`, only the steps up to that index. */
  stepWaitsOf(unit: UnitOutline, until?: number): Edge[] {
    const waits = this.edgesFrom(unit).filter(({ from }) => from.step !== undefined);
    if (until === undefined) return waits;
    return waits.filter(({ from }) => unit.steps.findIndex(({ name }) => name === from.step) <= until);
  }

  /** The units with steps of their own that start when `outer` reaches them, by the name that it has for each. */
  readonly nestedIn = cached((outer: UnitOutline): ReadonlyMap<string, Nesting<U>> => {
    const nestings = new Map<string, Nesting<U>>();
    const own = this.find(outer.id);
    for (const edge of this.edgesFrom(outer)) {
      if (!own || edge.relation !== 'contains' || edge.holds === 'never') continue;
      for (const inner of this.unitsAt(edge).filter(isPlanned))
        nestings.set(edge.text, { edge, name: edge.text, outer: own, inner });
    }
    return nestings;
  });

  /** The nested units that start at once on an update, whatever their step. */
  startedAtOnceIn(outer: UnitOutline): string[] {
    const edges = this.edgesFrom(outer).filter(
      ({ relation, holds }) => relation === 'contains' && holds === 'first-install',
    );
    return sorted(edges.map(({ text }) => text));
  }

  private readonly containers = once(() => {
    const edges = this.edges.filter(({ relation }) => relation === 'contains');
    return new Map(edges.flatMap((edge) => edge.to.map(({ unit }) => [unit, edge] as const)));
  });

  /** The edge by which another unit contains this one. Of several, it is the last. */
  containedBy({ id }: UnitOutline): Edge | undefined {
    return this.containers().get(id);
  }

  /** The units that contain a unit at any depth, innermost first. */
  containersOf(unit: U): U[] {
    const chain = reachable([unit], (inner) => toList(this.find(this.containedBy(inner)?.from.unit ?? '')));
    return [...chain].slice(1);
  }

  /** The units that a unit contains, each with the name that its steps have for it. */
  readonly membersOf = cached((outer: UnitOutline): ReadonlyMap<U, string> => {
    const edges = this.edgesFrom(outer).filter(({ relation }) => relation === 'contains');
    return new Map(edges.flatMap((edge) => this.unitsAt(edge).map((inner) => [inner, edge.text] as const)));
  });

  /** The name that the steps of its container have for a unit. Of several containers, `outer` chooses one. */
  memberNameOf(unit: U, outer?: UnitOutline): string {
    return (outer && this.membersOf(outer).get(unit)) ?? this.containedBy(unit)?.text ?? unit.name;
  }
}
