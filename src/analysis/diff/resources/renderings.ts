// Renders targets on demand, and keeps what they gave.
import { unique } from '../../../base/data';
import type { Document } from '../../../kube/manifest';
import type { Renderable, Rendering } from '../../../model/rendering';
import type { Sides } from '../../../repository/sides';
import { planOf, renderBoth } from './inputs';
import { renderablesOf, type TargetPair, type TargetSide } from './targets';
import { mayVary, Volatility } from './volatile';

const SIDES = ['before', 'after'] as const;

export class Renderings {
  readonly volatility = new Volatility();
  private readonly known = new Map<Renderable, Rendering>();
  private readonly renderedTwice = new Set<Renderable>();

  constructor(private readonly sides: Sides) {}

  /** It is undefined until `render` has been called for the target. */
  of(side: TargetSide | undefined): Rendering | undefined {
    return side?.renderable && this.known.get(side.renderable);
  }

  has(renderable: Renderable): boolean {
    return this.known.has(renderable);
  }

  /** Everything that has been rendered on either side. */
  allResources(): Document[] {
    return unique([...this.known.values()].map(({ resources }) => resources)).flat();
  }

  render(targets: readonly TargetPair[]): void {
    const [old, now] = SIDES.map((side) => renderablesOf(targets, side).filter((renderable) => !this.has(renderable)));
    for (const { renderable, rendering } of renderBoth(this.sides, old, now)) this.known.set(renderable, rendering);
  }

  /** Both sides are rendered again after both first renderings, so a clock that moved between those moves again. */
  learnVolatility(targets: readonly TargetPair[]): void {
    const varying = targets.filter(
      ({ before, after }) => before && after && [before, after].some((side) => planOf(side)?.jobs.some(mayVary)),
    );
    for (const side of SIDES) {
      const renderables = renderablesOf(varying, side).filter((renderable) => !this.renderedTwice.has(renderable));
      const again = this.sides[side].renderAgain(renderables);
      for (const [index, renderable] of renderables.entries()) {
        this.renderedTwice.add(renderable);
        this.volatility.learn(this.known.get(renderable) as Rendering, again[index]);
      }
    }
  }
}
