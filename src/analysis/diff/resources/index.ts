// Renders the targets whose inputs differ, and says what the change does to their resources.
import { cached, toList } from '../../../base/data';
import type { Document } from '../../../kube/manifest';
import { scopeTest } from '../../../kube/scope';
import type { UnitPair } from '../../../model/change';
import type { ResourceEffect, ValueEdit } from '../../../model/resource-change';
import type { Sides } from '../../../repository/sides';
import { changedFilesOf } from '../files';
import { renderWithAllApis } from './capabilities';
import { ContentsComparer } from './contents';
import { type Doubt, Doubts, obstacleTo } from './doubts';
import { effectsOf, type RenderedPair } from './effects';
import { InputChanges } from './inputs';
import { lossTestFor } from './losses';
import { Renderings } from './renderings';
import { placeOf, type TargetPair, targetPairsOf } from './targets';
import { withTransfers } from './transfers';

/** What is known about the resources of one target. */
export interface TargetOutcome extends RenderedPair {
  readonly inputs: InputChanges;
  /** Its resources are known on each side that has it, or are certain to be the same. */
  readonly isCompared: boolean;
  readonly effects: readonly ResourceEffect[];
  readonly doubts: readonly Doubt[];
}

export class ResourceComparer {
  readonly renderings: Renderings;
  private readonly volatileEdits = new Map<Document, readonly ValueEdit[]>();

  constructor(private readonly sides: Sides) {
    this.renderings = new Renderings(sides);
  }

  readonly targetsOf = cached((pair: UnitPair): TargetPair[] => targetPairsOf(pair, this.sides));

  private readonly inputsOf = cached((target: TargetPair) => new InputChanges(target, changedFilesOf(this.sides)));

  /** The edits to a resource of the new side that are there only because a value differs at each rendering. */
  volatileEditsOf(resource: Document): readonly ValueEdit[] {
    return this.volatileEdits.get(resource) ?? [];
  }

  private renderedPairOf(target: TargetPair): RenderedPair {
    return {
      target,
      place: placeOf(target, this.sides),
      old: this.renderings.of(target.before),
      now: this.renderings.of(target.after),
      hasNewFiles: this.inputsOf(target).hasTouchedFiles(),
    };
  }

  private noteVolatileEdits({ target, old, now }: RenderedPair, comparer: ContentsComparer): void {
    if (!old || !now) return;
    for (const { after, volatileEdits } of comparer.compare(target.deployer, old, now))
      if (after && volatileEdits.length > 0) this.volatileEdits.set(after.document, volatileEdits);
  }

  compare(targets: readonly TargetPair[]): TargetOutcome[] {
    const { renderings, sides, inputsOf } = this;
    const differing = new Set(targets.filter((target) => inputsOf(target).needsRendering));
    renderings.render([...differing]);
    const all = targets.map((target) => this.renderedPairOf(target));
    const obstacles = new Map(
      all.filter(({ target }) => differing.has(target)).map((pair) => [pair, obstacleTo(pair, inputsOf(pair.target))]),
    );
    const comparable = [...obstacles].flatMap(([pair, obstacle]) => (obstacle ? [] : pair));
    const withNewJobs = comparable.map(({ target }) => target).filter((target) => inputsOf(target).hasNewPlan());
    renderings.learnVolatility(withNewJobs);

    const comparer = new ContentsComparer(scopeTest(renderings.allResources()), renderings.volatility);
    for (const pair of comparable) this.noteVolatileEdits(pair, comparer);
    const effectsFor = (pair: RenderedPair): readonly ResourceEffect[] => effectsOf(pair, comparer, lossTestFor(sides));
    const effects = withTransfers(
      new Map(comparable.map((pair) => [pair.target, effectsFor(pair)])),
      lossTestFor(sides),
    );
    const doubts = new Doubts(sides, effects, renderWithAllApis(withNewJobs, sides), effectsFor);
    return all.map((pair) => {
      const inputs = inputsOf(pair.target);
      const own = effects.get(pair.target);
      const obstacle = obstacles.get(pair);
      return {
        ...pair,
        inputs,
        isCompared: own !== undefined || inputs.areSame,
        effects: own ?? [],
        doubts: [
          ...toList(obstacle && doubts.about(pair, inputs, obstacle)),
          ...doubts.beyond(pair, inputs, own ?? []),
        ],
      };
    });
  }
}
