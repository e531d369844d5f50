// What the unit that contains another, such as a root, does for a policy.

import { cached, groupBy, remember } from '../../base/data';
import type { Delivery, Placement } from '../../model/delivery';
import type { Cluster } from '../../model/inventory';
import type { Unit } from '../../model/unit';
import type { UnitGraph } from '../../model/unit-graph';
import { reachOf } from './reach';

type ClusterTest = (cluster: Cluster) => boolean;

export class Containers {
  private readonly placementsByUnit = cached((deliveries: readonly Delivery[]) =>
    groupBy(
      deliveries.flatMap(({ placements }) => placements),
      ({ unit }) => unit.id,
    ),
  );
  private readonly reaches = cached((_: ClusterTest) => new Map<Unit, (child: string) => boolean>());
  private readonly isManual = cached((container: Unit) => Boolean(container.specOf().isManual));

  constructor(
    private readonly graph: UnitGraph<Unit>,
    private readonly deliveries: readonly Delivery[],
  ) {}

  /** The unit through which each release of a target must go. A branch or a range goes round it. */
  private containerOf({ hasOtherInputs }: Delivery, placement: Placement): Unit | undefined {
    const edge = this.graph.containedBy(placement.unit);
    if (!edge || hasOtherInputs || placement.moving().value?.length !== 0) return undefined;
    return this.graph.find(edge.from.unit);
  }

  /** Whether a release reaches a target only when a person syncs its container. */
  needsPerson(delivery: Delivery, placement: Placement): boolean {
    const container = this.containerOf(delivery, placement);
    return container !== undefined && this.isManual(container);
  }

  /** Whether a target's container holds it back while its other units fail on the clusters that go first. */
  holdsBack(delivery: Delivery, placement: Placement, goesFirst: ClusterTest): boolean {
    const container = this.containerOf(delivery, placement);
    if (!container) return false;
    const isReached = remember(this.reaches(goesFirst), container, () => {
      const placements = this.placementsByUnit(this.deliveries);
      const failing = this.graph
        .edgesFrom(container)
        .filter(({ relation }) => relation === 'contains')
        .filter(({ to }) => to.some(({ unit }) => placements.get(unit)?.some(({ cluster }) => goesFirst(cluster))));
      const names = failing.map(({ text }) => text);
      return names.length > 0 ? reachOf(container, names) : () => true;
    });
    return !isReached(this.graph.memberNameOf(placement.unit));
  }
}
