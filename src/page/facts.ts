// What the views of the order show besides the order: resources, the live status, the change and findings.
import type { ReportData } from '../analysis/report';
import { type Child, muted } from './dom';
import { findingsView } from './findings-view';
import type { State } from './state';

/** A short fact about a node that does not come from the simulation. */
export interface Flag {
  /** One word, such as "stuck" or "changed". */
  readonly text: string;
  /** The same as a phrase, for a tooltip or a screen reader. */
  readonly title: string;
  /** The class that gives it its colour, in `--tone`. */
  readonly tone: 'error' | 'warning' | 'info';
}

/** The flags of some targets of a unit, most important first. Without `targets`, those of the whole unit. */
export function flagsOf(_data: ReportData, _unitId: string, _targets?: readonly string[]): Flag[] {
  return [];
}

/** Whether a target has an image or a resource whose name contains `query`, which is in lower case. */
export function targetDeploys(_data: ReportData, _unitId: string, _target: string, _query: string): boolean {
  return false;
}

/** For the selection: what some targets of a unit deploy, how they are doing, and what the change does to them. */
export function targetFacts(_state: State, _unitId: string, _targets: readonly string[]): Child[] {
  return [];
}

/** For the end of a unit's card. */
export function unitFacts(_state: State, _unitId: string): Child[] {
  return [];
}

/** Why the page has no unit to draw or list. */
export function whyNoUnits(_state: State): HTMLElement {
  return muted('There is nothing to draw.');
}

/** The sections that come before the order. */
export function leadingSections(_state: State): HTMLElement[] {
  return [];
}

/** The sections that come after the units. */
export function closingSections(state: State): HTMLElement[] {
  return [findingsView(state)];
}
