// Why a real update may get past an order that holds in the simulation.

import type { OrderNode } from '../analysis/report/order-graph';
import type { OrderModel } from '../analysis/report/order-model';
import { cached } from '../base/data';
import type { UnitOutline } from '../model/unit';
import { RACE_CAUSES } from './blast-radius-text';

/** Where a node is in a unit that contains it, at any depth. */
interface Position {
  readonly unit: UnitOutline;
  /** The child of `unit` that is the node, or that has it. */
  readonly child: string;
  readonly step: number;
  /** A commit reaches the node without any step of `unit`. */
  readonly followsBranch: boolean;
}

const positionFinder = cached(({ units }: OrderModel) => {
  const childrenOf = cached((unit: UnitOutline) => {
    const contained = units.edgesFrom(unit).filter(({ relation }) => relation === 'contains');
    const followers = new Set(contained.flatMap(({ followsBranch, text }) => (followsBranch ? text : [])));
    const entries = unit.steps.flatMap(({ targets }, step) =>
      targets.map((child) => [child, { unit, child, step, followsBranch: followers.has(child) }] as const),
    );
    return new Map(entries);
  });
  const positionIn = (unitId: string, child: string): Position | undefined => {
    const unit = units.find(unitId);
    return unit && childrenOf(unit).get(child);
  };
  const positionOf = (unit: UnitOutline | undefined): Position | undefined => {
    const edge = unit && units.containedBy(unit);
    return edge && positionIn(edge.from.unit, edge.text);
  };
  /** Innermost first. */
  return cached((node: OrderNode): Position[] => {
    const positions: Position[] = [];
    let next = node.role === 'child' ? positionIn(node.unit, node.label) : positionOf(units.find(node.unit));
    // Roots may contain themselves, or each other.
    while (next && !positions.some(({ unit }) => unit === next?.unit)) {
      positions.push({ ...next, followsBranch: next.followsBranch || Boolean(positions.at(-1)?.followsBranch) });
      next = positionOf(next.unit);
    }
    return positions;
  });
});

const BRANCH_TEXT =
  'The wait holds only for an edit to the manifest in the root. A commit to the branch that the later one follows syncs at once.';

function raceText({ race }: UnitOutline): string[] {
  if (!race) return [];
  return [`The steps ${RACE_CAUSES[race.cause]}, so they race: a later step that sees a commit first syncs first.`];
}

/** For an update, in whose simulation `later` waits for `earlier`: each reason why it may not really wait. */
export function bypassTexts(model: OrderModel, earlier: OrderNode, later: OrderNode): string[] {
  const own = model.units.find(later.unit);
  if (own && later.unit === earlier.unit && later.role !== 'child') return raceText(own);
  const positionsOf = positionFinder(model);
  for (const position of positionsOf(later)) {
    const { unit, step, followsBranch } = position;
    const other = positionsOf(earlier).find((one) => one.unit === unit);
    const hasEarlierWave = other !== undefined && other.step < step;
    const hasWaitingStep = !other && model.units.stepWaitsOf(unit, step).length > 0;
    if (other && !hasEarlierWave) return [];
    if (!hasEarlierWave && !hasWaitingStep) continue;
    const doubt = other && unit.type.whyUnreliable?.(unit, model.units.nestedIn(unit).get(other.child)?.inner);
    return [...(followsBranch ? [BRANCH_TEXT] : []), ...(doubt ? [doubt] : [])];
  }
  return [];
}
