import type { Site } from '../../base/position';
import type { UnitOutline } from '../../model/unit';
import type { UnitGraph } from '../../model/unit-graph';

/** One thing that a subject waits for, or that waits for it. */
export interface Link {
  readonly message: string;
  /** The targets that it is about. */
  readonly names: readonly string[];
  readonly at: Site;
  /** When it began, in milliseconds. */
  readonly since?: number;
  /** The command to run next. */
  readonly next?: string;
}

/** Links on both sides of a subject. Those `before` it come earliest first, and those `after` it nearest first. */
export interface Links {
  readonly before: readonly Link[];
  readonly after: readonly Link[];
}

/** A target of a unit, or the whole unit. */
export interface Subject {
  readonly unit: UnitOutline;
  readonly target?: string;
  /** Set if this target contains what the user asked about, at any depth. */
  readonly isAncestor?: boolean;
}

export function link(message: string, at: Site, names: readonly string[] = []): Link {
  return { message, names, at };
}

/** Where a target is declared, if it is a unit of its own. */
export function siteOfContained(graph: UnitGraph, unit: UnitOutline, target: string | undefined): Site | undefined {
  return graph.edgesFrom(unit).find(({ relation, text }) => relation === 'contains' && text === target)?.at;
}
