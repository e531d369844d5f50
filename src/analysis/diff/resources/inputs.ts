// Tells whether the inputs of a target differ, without running any tool.
import { cached, canonical, once, remember, unique } from '../../../base/data';
import { isWithin, parentPath } from '../../../base/tree';
import type { Document } from '../../../kube/manifest';
import type { Renderable, Rendered, Rendering } from '../../../model/rendering';
import { sha256 } from '../../../render/cache';
import { fingerprintOf, NOT_RUN } from '../../../render/renderer';
import type { IndexedRepository, Planned } from '../../../repository/repository';
import type { Sides } from '../../../repository/sides';
import type { ChangedFiles } from '../files';
import type { TargetPair, TargetSide } from './targets';

export const plansIn = cached(
  (side: IndexedRepository): ReadonlyMap<Renderable, Planned> =>
    new Map(side.plan(side.renderables()).map((planned) => [planned.renderable, planned])),
);

/** Renders some renderables of each side. The tools for both sides run at the same time. */
export function renderBoth(
  { before, after }: Sides,
  old: readonly Renderable[],
  now: readonly Renderable[],
): Rendered[] {
  const needingTools = (side: IndexedRepository, renderables: readonly Renderable[]): Renderable[] =>
    renderables.filter((renderable) => !side.followed(renderable) && plansIn(side).get(renderable)?.jobs.length);
  before.runAll([...needingTools(before, old), ...needingTools(after, now)]);
  return [...before.render(old), ...after.render(now)];
}

export function planOf(side: TargetSide | undefined): Planned | undefined {
  return side?.renderable && plansIn(side.repository).get(side.renderable);
}

const hashOfResources = cached((resources: readonly Document[]): string =>
  resources.length === 0 ? '' : sha256(JSON.stringify(resources.map(({ raw }) => raw))),
);

/** The same for two plans that run the same jobs, and agree in everything that needs no job. */
export const signatureOf = cached(({ rendering, jobs }: Planned): string => {
  const { resources, faults = [], unknown, defaultNamespace, forcedNamespace } = rendering;
  const outcome = [faults.map(({ rule, cause, message }) => [rule, cause ?? message]), unknown?.reason];
  return JSON.stringify([
    hashOfResources(resources),
    jobs.map(fingerprintOf),
    outcome,
    defaultNamespace,
    forcedNamespace,
  ]);
});

/** A chart that is not fetched has no job, so only its values show what it takes from the cluster. */
const valuesOf = cached(({ rendering: { unknown, values = [] }, jobs }: Planned): string =>
  unknown && jobs.length === 0 ? canonical(values.map(({ layers }) => layers().map((layer) => layer.values))) : '',
);

/** Whether a plan has everything that the target is made from. It does not if rendering stopped before its last job. */
export function isWhole({ rendering, jobs }: Planned): boolean {
  const parts = rendering.parts ?? [rendering];
  const reachedItsJob = ({ faults = [], unknown }: Rendering): boolean =>
    faults.length === 0 && (!unknown || unknown === NOT_RUN.unknown);
  return parts.every(reachedItsJob) && !jobs.some(({ isPreliminary }) => isPreliminary);
}

/** The paths of this repository that a target reads on one side. */
export function inputsOf(side: TargetSide | undefined): readonly string[] {
  const rendering = planOf(side)?.rendering;
  const planned = rendering?.inputs ?? [];
  // A rendering that stopped early may not name all of them.
  return rendering?.unknown || !rendering ? [...planned, ...(side?.spec.inputs ?? [])] : planned;
}

/** By the `value` of a spec, which targets often share. */
const sourceTexts = new WeakMap<object, string>();

/** What differs in the inputs of a target that both sides have. */
export class InputChanges {
  constructor(
    private readonly target: TargetPair,
    private readonly changed: ChangedFiles,
  ) {}

  private readonly paths = once(() => unique([...inputsOf(this.target.before), ...inputsOf(this.target.after)]));

  /** Its files that differ at all. A comment can matter, as in a file that becomes a ConfigMap. */
  readonly touchedFiles = once((): string[] => this.changed.touched(this.paths()));

  /** Its files that differ by more than comments and layout. A bundle's spec already stands for those in its folder. */
  readonly filesBeyondSpec = once((): string[] => {
    const { before, after } = this.target.pair;
    const described = [before, after].filter((unit) => unit?.definition().files);
    const folders = described.map((unit) => parentPath(unit?.file ?? ''));
    const named = new Set(described.flatMap((unit) => unit?.definition().files));
    const isDescribed = (file: string): boolean => named.has(file) || folders.some((folder) => isWithin(file, folder));
    return this.touchedFiles().filter((file) => !isDescribed(file) && this.changed.isEdited(file));
  });

  hasTouchedFiles(): boolean {
    return this.changed.touches(this.paths());
  }

  readonly hasNewSource = once((): boolean => {
    const { deployer, before, after } = this.target;
    if (!before || !after) return true;
    const textOf = ({ spec }: TargetSide): string =>
      remember(sourceTexts, spec.value, () => canonical(deployer.sourceOf(spec)));
    return textOf(before) !== textOf(after);
  });

  /** This also sees what is neither its spec nor its files, such as the labels of a cluster. */
  readonly hasNewPlan = once((): boolean => {
    const [old, now] = this.plans();
    if (!old || !now) return old !== now;
    const readsCluster = this.target.pair.unit.type.targetsAreClusters;
    return signatureOf(old) !== signatureOf(now) || (readsCluster === true && valuesOf(old) !== valuesOf(now));
  });

  private readonly plans = once(() => [this.target.before, this.target.after].map(planOf));

  /** Whether its resources are certain to be the same, although no tool has run. */
  get areSame(): boolean {
    return this.plans().every((plan) => plan && isWhole(plan)) && !this.hasNewSource() && !this.hasNewPlan();
  }

  /** Whether it must be rendered to find out if its resources differ. */
  get needsRendering(): boolean {
    if (this.hasNewSource() || this.hasNewPlan()) return true;
    // The spec of a bundle names all its files. Any other target may read any file after its first job.
    const hasHiddenInputs =
      !this.target.pair.unit.definition().files &&
      this.plans().some((plan) => plan?.jobs.some(({ isPreliminary }) => isPreliminary));
    return !this.areSame && (hasHiddenInputs ? this.changed.touches() : this.hasTouchedFiles());
  }

  /** Whether it gets new files from the source that it already has. */
  get followsNewFiles(): boolean {
    return this.hasTouchedFiles() && !this.hasNewSource();
  }

  /** For a target that cannot be rendered: whether its resources are likely to differ. */
  get matters(): boolean {
    const hasOtherCause = this.hasNewPlan() && !this.hasTouchedFiles();
    return this.filesBeyondSpec().length > 0 || this.hasNewSource() || hasOtherCause;
  }

  /** Whether the change leaves alone the sources that cannot be rendered, so that the others show all that it does. */
  sparesUnknownParts(old: Rendering, now: Rendering): boolean {
    const { parts: oldParts = [] } = old;
    const { parts: newParts = [] } = now;
    if (oldParts.length === 0 || oldParts.length !== newParts.length || this.hasNewSource()) return false;
    return oldParts.every((part, index) => {
      const other = newParts[index];
      if (!part.unknown && !other.unknown) return true;
      const paths = [...(part.inputs ?? []), ...(other.inputs ?? [])];
      return part.unknown?.reason === other.unknown?.reason && !this.changed.touches(paths);
    });
  }
}
