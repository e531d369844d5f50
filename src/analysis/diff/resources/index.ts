// Renders the targets whose inputs differ, and says what the change does to their resources.
import { cached, unique } from '../../../base/data';
import type { Document } from '../../../kube/manifest';
import { type ScopeTest, scopeTest } from '../../../kube/scope';
import type { UnitPair } from '../../../model/change';
import type { Unknown } from '../../../model/finding';
import type { Renderable, Rendering } from '../../../model/rendering';
import type { Place, ResourceEffect, ValueEdit } from '../../../model/resource-change';
import type { Sides } from '../../../repository/sides';
import type { ChangedFiles } from '../files';
import { ContentsComparer } from './contents';
import { effectsOf, type RenderedPair } from './effects';
import { InputChanges, planOf, renderBoth } from './inputs';
import { lossTestFor } from './losses';
import { isLeftRunning, placeOf, renderablesOf, type TargetPair, type TargetSide, targetPairsOf } from './targets';
import { withTransfers } from './transfers';
import { syncsAfterRemoval, vanishedObjects } from './vanished';
import { mayVary, Volatility } from './volatile';

/** What is known about the resources of one target. */
export interface TargetOutcome {
  readonly target: TargetPair;
  readonly place: () => Place;
  readonly inputs: InputChanges;
  /** Its resources are known on each side that has it, or are certain to be the same. */
  readonly isCompared: boolean;
  readonly effects: readonly ResourceEffect[];
  /** The renderings that were compared. */
  readonly rendered?: RenderedPair;
  /** Why its resources cannot be compared, although they are likely to differ. */
  readonly unknown?: Unknown;
  /** If so: the workloads and data that are gone from its files. */
  readonly vanished: readonly Document[];
}

const FAILS_AFTER: Unknown = {
  reason: 'rendering fails after this change, so the controller applies nothing',
  remedy: 'correct what `waves lint` reports',
};
const FAILED_BEFORE: Unknown = {
  reason: 'rendering failed before this change, so what runs now is not known',
  remedy: 'compare with a commit that still rendered',
};
const STILL_SYNCS: Unknown = {
  reason: 'it is gone from Git but keeps running, and this change also edits the files that it syncs',
  remedy: 'edit its files in one commit, and remove it in another',
};
const NO_TARGETS: Unknown = { reason: 'its targets cannot be listed', remedy: 'see the line about its targets' };

const SIDES = ['before', 'after'] as const;

/** A custom kind whose CRD is not at hand is taken to have no namespace if its name says so, as ClusterIssuer does. */
function scopesAmong(documents: readonly Document[]): ScopeTest {
  const known = scopeTest(documents);
  return (object) => known(object) ?? /^Cluster[A-Z]/.test(object.kind);
}

export class ResourceComparer {
  private readonly renderings = new Map<Renderable, Rendering>();
  private readonly volatility = new Volatility();
  private readonly renderedTwice = new Set<Renderable>();
  private readonly volatileEdits = new Map<Document, readonly ValueEdit[]>();

  constructor(
    private readonly sides: Sides,
    private readonly changed: ChangedFiles,
  ) {}

  readonly targetsOf = cached((pair: UnitPair): TargetPair[] => targetPairsOf(pair, this.sides));

  private readonly inputsOf = cached((target: TargetPair) => new InputChanges(target, this.changed));

  private renderingOf(side: TargetSide | undefined): Rendering | undefined {
    return side?.renderable && this.renderings.get(side.renderable);
  }

  render(targets: readonly TargetPair[]): void {
    const [old, now] = SIDES.map((side) =>
      renderablesOf(targets, side).filter((renderable) => !this.hasRendered(renderable)),
    );
    for (const { renderable, rendering } of renderBoth(this.sides, old, now))
      this.renderings.set(renderable, rendering);
  }

  /** The distinct lists of resources that some targets have after the change, as far as they are known. */
  resourcesAfter(targets: readonly TargetPair[]): (readonly Document[])[] {
    this.render(targets);
    return unique(targets.map(({ after }) => this.renderingOf(after)?.resources ?? []));
  }

  /** Whether a target has been rendered for this comparison. */
  hasRendered(renderable: Renderable): boolean {
    return this.renderings.has(renderable);
  }

  /** Everything that has been rendered on either side. */
  allResources(): Document[] {
    return unique([...this.renderings.values()].map(({ resources }) => resources)).flat();
  }

  /** The edits to a resource of the new side that are there only because a value differs at each rendering. */
  volatileEditsOf(resource: Document): readonly ValueEdit[] {
    return this.volatileEdits.get(resource) ?? [];
  }

  /** Both sides are rendered again after both first renderings, so a clock that moved between those moves again. */
  private learnVolatility(targets: readonly TargetPair[]): void {
    const varying = targets.filter(
      ({ before, after }) => before && after && [before, after].some((side) => planOf(side)?.jobs.some(mayVary)),
    );
    for (const side of SIDES) {
      const renderables = renderablesOf(varying, side).filter((renderable) => !this.renderedTwice.has(renderable));
      const again = this.sides[side].renderAgain(renderables);
      for (const [index, renderable] of renderables.entries()) {
        this.renderedTwice.add(renderable);
        this.volatility.learn(this.renderings.get(renderable) as Rendering, again[index]);
      }
    }
  }

  private obstacleTo(target: TargetPair): Unknown | undefined {
    const { deployer, before, after } = target;
    const old = this.renderingOf(before);
    const now = this.renderingOf(after);
    if ((before && !old) || (after && !now)) return NO_TARGETS;
    if (now?.faults?.length) return FAILS_AFTER;
    const unknown = now?.unknown ?? old?.unknown;
    if (unknown && !(old && now && this.inputsOf(target).sparesUnknownParts(old, now))) return unknown;
    if (old?.faults?.length) return FAILED_BEFORE;
    return before && after && deployer.doubtAbout?.(before.spec, after.spec);
  }

  private renderedPairOf(target: TargetPair): RenderedPair {
    return {
      target,
      place: placeOf(target, this.sides),
      old: this.renderingOf(target.before),
      now: this.renderingOf(target.after),
      hasNewFiles: this.inputsOf(target).hasTouchedFiles(),
    };
  }

  /** The edits that the second rendering explains are also hidden among the fields of a unit. */
  private noteVolatileEdits({ target, old, now }: RenderedPair, comparer: ContentsComparer): void {
    if (!target.after?.renderable || !this.renderedTwice.has(target.after.renderable)) return;
    for (const { after, volatileEdits } of comparer.compare(target.deployer, old, now))
      if (after) this.volatileEdits.set(after.document, volatileEdits);
  }

  private outcomeWithoutEffects(target: TargetPair, obstacle: Unknown | undefined): TargetOutcome {
    const inputs = this.inputsOf(target);
    const { before, after } = target;
    const matters = after ? inputs.matters : Boolean(before?.spec.cascades) && !isLeftRunning(target);
    const unknown = obstacle && matters ? obstacle : undefined;
    const canPrune = unknown && unknown !== FAILS_AFTER;
    return {
      target,
      place: () => placeOf(target, this.sides),
      inputs,
      isCompared: inputs.areSame,
      effects: [],
      // The unit itself says why its targets cannot be listed.
      unknown: unknown === NO_TARGETS ? undefined : unknown,
      vanished: canPrune ? vanishedObjects(target, inputs, this.sides) : [],
    };
  }

  private withLaterSyncs(outcome: TargetOutcome): TargetOutcome {
    const { target, inputs } = outcome;
    if (!syncsAfterRemoval(target, inputs, this.sides)) return outcome;
    return { ...outcome, unknown: STILL_SYNCS, vanished: vanishedObjects(target, inputs, this.sides) };
  }

  compare(targets: readonly TargetPair[]): TargetOutcome[] {
    const differing = targets.filter((target) => this.inputsOf(target).needsRendering);
    this.render(differing);
    const obstacles = new Map(differing.map((target) => [target, this.obstacleTo(target)]));
    const comparable = differing.filter((target) => !obstacles.get(target));
    this.learnVolatility(comparable.filter((target) => this.inputsOf(target).hasNewPlan()));

    const comparer = new ContentsComparer(scopesAmong(this.allResources()), this.volatility);
    const pairs = new Map(comparable.map((target) => [target, this.renderedPairOf(target)]));
    for (const rendered of pairs.values()) this.noteVolatileEdits(rendered, comparer);
    const isLoss = lossTestFor(this.sides);
    const effects = withTransfers(
      new Map([...pairs].map(([target, rendered]) => [target, effectsOf(rendered, comparer, isLoss)])),
    );
    const outcomes = targets.map((target): TargetOutcome => {
      const rendered = pairs.get(target);
      if (!rendered) return this.outcomeWithoutEffects(target, obstacles.get(target));
      const inputs = this.inputsOf(target);
      const own = effects.get(target) ?? [];
      return { target, place: () => rendered.place, inputs, isCompared: true, effects: own, rendered, vanished: [] };
    });
    return outcomes.map((outcome) => this.withLaterSyncs(outcome));
  }
}
