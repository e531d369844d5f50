import type { Path } from '../base/data';
import { InputError } from '../base/errors';
import type { Site } from '../base/position';
import type { Document } from '../kube/manifest';
import { hasPlaceholder } from '../kube/placeholders';
import type { Unknown } from './finding';
import type { Work } from './job';
import type { Target } from './target';

/** Why the controller cannot render a target. */
export interface RenderFault {
  readonly rule: 'render/missing' | 'render/invalid' | 'render/failed';
  /** What the user must edit, as far as that can be told. */
  readonly site: Site;
  /** Completes the sentence "The target cannot be rendered: …". */
  readonly message: string;
  /** What is left of the message without the parts that differ from target to target. By default, all of it. */
  readonly cause?: string;
  readonly fix?: string;
  readonly consequence?: string;
  /** It is in files that may not be those which the controller reads. */
  readonly isGuess?: boolean;
  /** Only a run of the tool shows it, so another version of the tool may not have it. */
  readonly isFromTool?: boolean;
  /** It is a fault of another unit that stops this one too, and is reported for that unit. */
  readonly isInherited?: boolean;
}

/** One of the places that a release gets values from. */
export interface ValuesLayer {
  /** A path, or the field that has the values. */
  readonly name: string;
  readonly values: unknown;
  /** Set for a parameter, whose `values` are one value that is put at this path. */
  readonly path?: Path;
  /** Where the values are written, if that is in this repository. */
  readonly site?: Site;
  /** They are the chart's own `values.yaml`. */
  readonly isDefaults?: boolean;
}

/** The values of one Helm release. A later layer overrides an earlier one. */
export interface ReleaseValues {
  readonly release: string;
  readonly layers: () => readonly ValuesLayer[];
  /** What may add values that are not among the layers. */
  readonly unknown?: Unknown;
}

/** What a target deploys. With a fault or an unknown, `resources` has only the part that could be rendered. */
export interface Rendering {
  readonly resources: readonly Document[];
  readonly faults?: readonly RenderFault[];
  readonly unknown?: Unknown;
  /** The files and folders of this repository that it is made from. */
  readonly inputs?: readonly string[];
  /** The kustomizations that it builds, and the files that they read. What is in those is not deployed as it is written. */
  readonly transformed?: readonly string[];
  /** The kustomizations and the Chart.yaml files that it starts from. */
  readonly tops?: readonly string[];
  /** The files may not be those that the controller reads, so nothing about them is certain. */
  readonly isGuess?: boolean;
  readonly assumptions?: readonly string[];
  readonly values?: readonly ReleaseValues[];
  /** Those of `resources` that the controller creates on the first install, and never updates or deletes. */
  readonly installedOnce?: readonly Document[];
  /** If it joins several sources: the rendering of each, in order. */
  readonly parts?: readonly Rendering[];
  /** The namespace of a resource that names none. */
  readonly defaultNamespace?: string;
  /** The namespace that replaces the one which a resource names. */
  readonly forcedNamespace?: string;
  /** The namespace that the controller creates if it does not exist. */
  readonly createdNamespace?: string;
}

/** Targets of one unit that deploy the same resources. */
export interface Renderable {
  /** Unique within a repository. */
  readonly id: string;
  /** The id of their unit. */
  readonly unit: string;
  /** What a message calls the unit, such as `ApplicationSet web`. */
  readonly subject: string;
  /** The object that declares them. */
  readonly document: Document;
  /** The object that makes the controller read `document`, if that is not a Kubernetes object itself. */
  readonly owner?: Document;
  /** Each has the name that `waves render` shows. */
  readonly targets: readonly Pick<Target, 'name' | 'cluster'>[];
  /** It is a kustomization or chart that no target deploys, and it has no targets itself. */
  readonly isStandalone?: boolean;
  /** They run on the same cluster as the object that declares them. */
  readonly staysOnCluster?: boolean;
  render(): Work<Rendering>;
  /** When its controller applies one of its resources, compared with another that needs something from it. */
  orderOf?(provider: Document, consumer: Document, lacksKind: boolean): Order;
  /** What to write by hand so that its unit waits for another, as an instruction. */
  howToWaitFor?(name: string): string;
  /** What the user must do first, if a `dependsOn` alone cannot make its construct wait for that of `provider`. */
  stepBeforeDependsOn?(provider: Renderable, areSiblings: boolean): string | undefined;
}

/** When a provider comes, compared with its consumer. With `never`, it waits for the consumer, which waits for it. */
export type Order = 'before' | 'together' | 'after' | 'never';

/** A renderable, and what it deploys. */
export interface Rendered {
  readonly renderable: Renderable;
  readonly rendering: Rendering;
}

export function isComplete({ faults, unknown }: Rendering): boolean {
  return !faults?.length && !unknown;
}

/** Ends the rendering of one source, from any depth. */
export class Stop extends Error {
  constructor(readonly outcome: Pick<Rendering, 'faults' | 'unknown'>) {
    super();
  }
}

export function stopWith(fault: RenderFault): never {
  throw new Stop({ faults: [fault] });
}

export function stopAsUnknown(unknown: Unknown): never {
  throw new Stop({ unknown });
}

/** The rendering that an error stands for, if it is a `Stop` or about a file that cannot be read. */
export function stopped(error: unknown): Rendering {
  if (error instanceof Stop) return { resources: [], ...error.outcome };
  if (!(error instanceof InputError)) throw error;
  return { resources: [], unknown: { reason: error.message, remedy: 'make that file readable, or smaller' } };
}

/** Runs `work`, and returns its `Stop` as a rendering without resources. */
export function* untilStop(work: Work<Rendering>): Work<Rendering> {
  try {
    return yield* work;
  } catch (error) {
    return stopped(error);
  }
}

/** Joins the renderings of several sources, in order. */
export function joinRenderings(parts: readonly Rendering[]): Rendering {
  if (parts.length === 1) return parts[0];
  return {
    resources: parts.flatMap(({ resources }) => resources),
    faults: parts.flatMap(({ faults = [] }) => faults),
    unknown: parts.find(({ unknown }) => unknown)?.unknown,
    inputs: parts.flatMap(({ inputs = [] }) => inputs),
    transformed: parts.flatMap(({ transformed = [] }) => transformed),
    tops: parts.flatMap(({ tops = [] }) => tops),
    isGuess: parts.some(({ isGuess }) => isGuess),
    assumptions: [...new Set(parts.flatMap(({ assumptions = [] }) => assumptions))],
    values: parts.flatMap(({ values = [] }) => values),
  };
}

const FETCH = 'run `waves fetch`';

/** For a chart, a base or a file that is not in the cache. */
export const NOT_FETCHED: Unknown = { reason: 'a remote chart, base or file has not been fetched', remedy: FETCH };

export const OTHER_REPOSITORY: Unknown = {
  reason: 'the source is in another repository',
  remedy: `${FETCH}, or name a local copy with --repo URL=DIR`,
};

export const OTHER_REVISION: Unknown = {
  reason: 'the source is at a revision that this checkout does not have',
  remedy: `${FETCH}, or create the tag if it does not exist yet`,
};

export const PLACEHOLDERS: Unknown = {
  reason: 'the source has placeholders',
  remedy: 'fill those in, and pipe the result to `waves lint -`',
};

/** For the URL of a Git repository. */
export const PLACEHOLDER_URL: Unknown = {
  reason: 'the URL of the source has placeholders',
  remedy: 'fill those in, or name the folder that the URL stands for with --repo URL=DIR',
};

/** Why some files are missing. `waves fetch` cannot get them while their `address` has a placeholder. */
export function whyNotFetched(address: unknown, otherwise: Unknown = NOT_FETCHED): Unknown {
  return hasPlaceholder(address, true) ? PLACEHOLDERS : otherwise;
}

export const PLUGIN: Unknown = {
  reason: 'a plugin makes the resources, and waves runs no plugins',
  remedy: 'pipe its output to `waves lint -`',
};
