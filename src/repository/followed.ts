import type { Document } from '../kube/manifest';
import type { Renderable, Rendered, Rendering } from '../model/rendering';

/** What one round of rendering changes about a repository's documents. */
export interface Followed {
  /** The targets that may deploy objects of an engine. */
  readonly parents: ReadonlyMap<Renderable, Rendering>;
  /** The targets that need no tool, whose rendering is therefore already whole. */
  readonly withoutTools: ReadonlyMap<Renderable, Rendering>;
  /** The plans of the targets that would be parents, and that `followedLeaves` keeps from being rendered. */
  readonly deferred: readonly Rendered[];
  readonly standalone: readonly Rendered[];
  /** The files and folders that any target is made from. */
  readonly deployedPaths: ReadonlySet<string>;
  /** The written documents that are not replaced, and then the rendered ones. */
  readonly documents: readonly Document[];
  /** For each document that a tool printed, the renderings that have it. */
  readonly printedIn: ReadonlyMap<Document, readonly Rendering[]>;
}
