import { cached, type Path } from '../base/data';
import type { Site } from '../base/position';
import { at } from '../base/position';
import type { Document } from '../kube/manifest';
import type { Deployer } from './deployer';
import type { PendingGate } from './intent';
import type { Known } from './known';
import type { UnitReleasing } from './releasing';
import type { Live, UnlistedTarget } from './status';
import type { Step } from './step';
import type { Target, TargetSpec } from './target';
import type { Pacing, UnitType } from './unit-type';

/** How an update can break the order of the steps. */
export interface Race {
  /** Targets follow a branch, or several steps share one pinned revision. */
  readonly cause: 'branch' | 'shared-pin';
  /** The targets that can then start before their turn, as far as the limits let them. */
  readonly targets: readonly string[];
  /** Some of them come after a gate. */
  readonly passesGate?: boolean;
}

/** A gate that synth keeps closed by leaving its step, and all later ones, out of the manifest. */
export interface ClosedGate extends PendingGate {
  /** The targets of those steps. */
  readonly targets: readonly string[];
}

/** What a closed gate waits for. It follows the name of its step in a sentence. */
export function gateWaitText({ isSoak, digest }: PendingGate): string {
  return isSoak ? `waits until the step before it has soaked on ${digest}` : `awaits approval of the digest ${digest}`;
}

/** Targets that `waves hold` keeps on what they run. */
export interface HeldTargets {
  readonly targets: readonly string[];
  readonly reason: string;
}

/** How `waves promote` takes a release through a unit whose controller knows nothing of its steps. */
export interface Promotion {
  /** The first step runs the source as declared. */
  readonly followsSource: boolean;
  /** In a stack. `related` are the components that one depends on or that depend on it, at any depth. */
  readonly components?: readonly {
    readonly name: string;
    readonly targets: readonly string[];
    readonly related: readonly string[];
  }[];
  /** In a stack, the targets that each target depends on. */
  readonly after?: Readonly<Record<string, readonly string[]>>;
}

/**
 * The part of a unit that says in which order its targets get a release.
 * Apart from `type` it is plain data, so the page of `waves report` can simulate it.
 */
export interface UnitOutline<Detail = unknown, StepDetail = unknown> {
  readonly type: UnitType<Detail, StepDetail>;
  /** Unique within a repository. */
  readonly id: string;
  readonly name: string;
  readonly namespace?: string;
  readonly file: string;
  readonly at: Site;
  readonly description?: string;
  /** The construct path of a strategy that other units may use too. */
  readonly sharedStrategy?: string;
  /** What it keeps running. A unit that deploys only one thing is its own target. */
  readonly targets: Known<readonly Target[]>;
  /** In the order in which they roll. */
  readonly steps: readonly Step<StepDetail>[];
  /** Targets that are in no step, and so are never started. */
  readonly unmatched: readonly string[];
  /** Targets that the controller skips until a person acts. */
  readonly manual?: readonly string[];
  /** Targets that can be started but never apply the release, as their cluster is offline. */
  readonly offline?: readonly string[];
  /** Targets that the next step does not wait for. */
  readonly unawaited?: readonly string[];
  /** The controller starts no target. */
  readonly isPaused?: boolean;
  readonly closedGate?: ClosedGate;
  readonly race?: Race;
  readonly promotion?: Promotion;
  readonly held?: readonly HeldTargets[];
  /** What waves assumes about it, because the files do not say. */
  readonly assumptions: readonly string[];
  /** What its engine does not guarantee. */
  readonly caveats: readonly string[];
  /** Plain data that only the unit's own engine reads. */
  readonly detail: Detail;
}

/** The targets of a stack that deploy one thing, each on its own cluster. */
export interface Component {
  readonly name: string;
  readonly targets: readonly string[];
  /** The components that it comes directly after. */
  readonly after: readonly string[];
}

/** A step as the user declared it. Synth may have left it out of the manifest. */
export interface DeclaredTargets {
  readonly name: string;
  readonly isGate: boolean;
  readonly targets: readonly string[];
}

/** Another resource that has the pod template of a unit. An edit to that template is an edit to the unit. */
export interface LinkedWorkload extends Pick<Document, 'group' | 'kind' | 'name'> {
  /** The field of the unit that names it. */
  readonly field: string;
  readonly templatePath: Path;
  /** It is absent if the files around the unit do not show which object is meant. */
  readonly document?: Document;
}

/** What Git says about a unit, apart from what its targets run. */
export interface Definition {
  /** Its own fields, which are not passed on to any target. */
  readonly settings?: object;
  /** Matches the paths of those `settings` that synth writes, and that the specs of its targets show better. */
  readonly generatedSettings?: RegExp;
  /** The fields that choose its targets and their order. */
  readonly targeting?: object;
  /** Matches the paths of those fields in `targeting` that cannot take a target away. */
  readonly harmlessFields?: RegExp;
  /** The field that has its steps: its value as written, and its place. */
  readonly strategy?: { readonly value: unknown; readonly at: Site };
  /** What it deploys is in another repository, so an edit to `targeting` has effects that waves cannot see. */
  readonly deploysUnseen?: boolean;
  /** False if nothing in this repository deploys it, although something here could. */
  readonly isListed?: boolean;
  /** It never deletes a target that it stops listing. */
  readonly keepsUnlistedTargets?: boolean;
  /** Files whose content is compared as a part of it. */
  readonly files?: readonly string[];
  /** Set if synth keeps its gates closed by leaving steps out of the manifest. */
  readonly declaredSteps?: readonly DeclaredTargets[];
  /** If so: whether another version of the unit's file lets a release past a gate. */
  readonly hasOpenGate?: (text: string, step: string) => boolean;
  readonly workload?: LinkedWorkload;
  /** Whether it sets the rules for another unit's target, so that an edit to it can make that target fail. */
  readonly governs?: (spec: TargetSpec) => boolean;
}

/** An object in Git that an engine rolls out. */
export interface Unit<Detail = unknown, StepDetail = unknown> extends UnitOutline<Detail, StepDetail> {
  readonly document: Document;
  /** Other files that take part in declaring it. Naming one of them on the command line selects the unit. */
  readonly relatedFiles?: readonly string[];
  /** What one target runs. Without a target, it returns one spec that represents all the unknown targets. */
  specOf(target?: Target): TargetSpec;
  definition(): Definition;
  /** Set if its targets deploy resources. */
  readonly deployer?: Deployer;
  /** Set if it has `Releases`. */
  readonly releasing?: UnitReleasing;
  /** It has none unless it is a stack. */
  components?(): readonly Component[];
  /** Its targets that the status has, although the inventory and the manifests do not give them. */
  unlistedIn?(live: Live): readonly UnlistedTarget[];
  /** The unit as it runs once a person has passed some of its gates. A gate may have several names. */
  withGatesApproved?(isApproved: (names: readonly string[]) => boolean): UnitOutline;
}

/** The fields that a unit takes from its own manifest. */
export function identityFields(
  document: Document,
): Pick<Unit, 'id' | 'name' | 'namespace' | 'file' | 'at' | 'document'> {
  const { id, name, namespace, file } = document;
  return { id, name, namespace, file, at: at(document, 'metadata', 'name'), document };
}

/**
 * A unit that only `waves diff` compares, so its type must have no `controller`. It is its own only target.
 * To be planned and simulated, a unit needs at least one step that lists its targets.
 */
export function unitWithoutSteps(
  type: UnitType,
  document: Document,
  specOf: () => TargetSpec,
  definition: () => Definition = () => ({}),
): Unit {
  return {
    type,
    ...identityFields(document),
    targets: { value: [{ name: document.name }] },
    steps: [],
    unmatched: [],
    assumptions: [],
    caveats: [],
    detail: undefined,
    specOf,
    definition,
  };
}

/** Whether a unit has an order to plan and simulate. */
export function isPlanned({ type }: UnitOutline): boolean {
  return type.controller !== undefined;
}

/** Whether its targets are known, and its controller would act on them. */
export function isKnown({ targets }: UnitOutline): boolean {
  return targets.unknown === undefined && targets.error === undefined;
}

/** The names of all its targets, once each: first in the order of the steps, then those that are not in any step. */
export function targetNamesOf({ steps, closedGate, held = [], unmatched }: UnitOutline): string[] {
  const lists = [...[...steps, ...held].map(({ targets }) => targets), closedGate?.targets ?? [], unmatched];
  const names = new Set<string>();
  for (const list of lists) for (const name of list) names.add(name);
  return [...names];
}

const targetsByName = cached((targets: readonly Target[]) => new Map(targets.map((target) => [target.name, target])));

export function findTarget({ targets }: UnitOutline, name: string): Target | undefined {
  return targets.value && targetsByName(targets.value).get(name);
}

/** Where the unit's controller checks whether it may go on. By default that is after each step. */
export function pacingOf(unit: UnitOutline): Pacing {
  return (
    unit.type.pacing?.(unit) ?? {
      checkpoints: unit.steps.map((step) => ({ ...step, tolerance: step.tolerated?.value ?? 0 })),
      toleratedCheckpoints: 0,
    }
  );
}
