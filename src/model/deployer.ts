import type { Document } from '../kube/manifest';
import type { Unknown } from './finding';
import type { Rendering } from './rendering';
import type { TargetSpec } from './target';

/** What becomes of a running resource that is no longer in Git. */
export interface Fate {
  readonly isDeleted: boolean;
  /** Why it stays, or why it goes although it looks protected. It follows "because" in a sentence. */
  readonly reason?: string;
}

export const DELETED: Fate = { isDeleted: true };

export function staysBecause(reason: string): Fate {
  return { isDeleted: false, reason };
}

/** A target that loses resources. */
export interface Removal<Spec extends TargetSpec = TargetSpec> {
  readonly before: Spec;
  /** It is absent if the target itself is deleted. */
  readonly after?: Spec;
  /** What the target deployed before the change, if that is known. */
  readonly rendering?: Rendering;
  /** The target has no resource at all after the change. */
  readonly losesEverything?: boolean;
  /** A file that the target follows has changed, so its controller may see that before it sees the new spec. */
  readonly hasNewFiles?: boolean;
}

/** The version of a chart, or the revision of a repository, that a target is told to run. */
export interface SourceVersion {
  readonly type: 'chart' | 'revision';
  readonly name: string;
  readonly version: string;
}

/** How the controller of a unit applies and removes the resources of its targets. */
export interface Deployer<Spec extends TargetSpec = TargetSpec> {
  /** The fields of a spec that decide which resources the target has. */
  sourceOf(spec: Spec): unknown;
  versionsOf(spec: Spec): SourceVersion[];
  /** False for a resource that is rendered, and that the controller never applies. */
  applies(resource: Document): boolean;
  /** When the controller applies a resource, such as "wave 2", if the resource asks for a turn of its own. */
  turnOf?(resource: Document): string | undefined;
  /** `resource` is as it was before the change, because the controller looks at the running object. */
  fateOf(resource: Document, removal: Removal<Spec>): Fate;
  /** Whether the controller deletes an edited resource and creates it again, and why. `isRefused` is about a plain update. */
  whyRecreated?(before: Document, after: Document, spec: Spec, isRefused: boolean): string | undefined;
  /** Whether two specs that name their cluster in different ways may still mean the same one. */
  mayKeepCluster?(before: Spec, after: Spec): boolean;
  /** Whether it prunes nothing while the target has no resources at all. */
  refusesToEmpty?(spec: Spec): boolean;
  /** The objects on the cluster that a target takes values from, each as its kind and name. */
  readsFromCluster?(spec: Spec): string[];
  /** What a new target still needs in order to take over a resource that exists, as an instruction. */
  toAdoptOnInstall?(spec: Spec): string | undefined;
  /** Whether an edit removes all resources of a target as if it were deleted, and installs it again. */
  reinstalls?(before: Spec, after: Spec): boolean;
  /** Why the two renderings of a target do not show what the controller will do. */
  doubtAbout?(before: Spec, after: Spec): Unknown | undefined;
  /** Why an edit to a spec may delete resources that neither side renders. */
  unseenDeletionsIn?(before: Spec, after: Spec): Unknown | undefined;
  /** A prune leaves a resource alone if another target has taken it over by then. */
  readonly sparesAdopted: boolean;
  /** How to keep a resource running when it leaves a target that stays, as an instruction. */
  readonly protection: string;
}
