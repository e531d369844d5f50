import type { ShownUnit } from '../analysis/report/facts';
import { changeView, unitChangeView } from './change-view';
import { contentsLabel, deploymentsView } from './contents-view';
import { coverageView } from './coverage-view';
import { type Child, html } from './dom';
import { fold, placeView, tag } from './fact-parts';
import { findingsView } from './findings-view';
import { releasesTitle, releasesView, standingTag, statusView } from './releases-view';
import { resourcesView } from './resources-view';
import type { State } from './state';
import { summaryView } from './summary-view';

/** A part of a unit's card or of the selection. */
interface Topic {
  readonly title: string;
  readonly labels: readonly Child[];
  readonly draw: () => Child[];
}

function statusTopics({ data: { facts }, lookup }: State, unitId: string, targets: readonly string[]): Topic[] {
  const status = lookup.statusOf(unitId, targets);
  if (!facts.releases || !status) return [];
  const labels = targets.length > 0 && status.steps.length > 0 ? [] : [standingTag(status)];
  return [{ title: releasesTitle(facts.releases), labels, draw: () => statusView(status) }];
}

function ownTopics({ data: { facts }, lookup }: State, unit: ShownUnit, targets: readonly string[]): Topic[] {
  const { change } = facts;
  const changes = lookup.changesOf(unit.id);
  const resources: Topic = {
    title: 'Resources',
    labels: contentsLabel(lookup, lookup.deploymentsOf(unit, targets)),
    draw: () => [...deploymentsView(lookup, unit, targets), html('p', {}, placeView(unit.place))],
  };
  if (!change || changes.length === 0) return [resources];
  const labels = [changes.some(({ deletes }) => deletes) ? tag('deletes', 'error') : tag('changed', 'info')];
  return [
    { title: 'This change', labels, draw: () => changes.flatMap((one) => unitChangeView(change, one)) },
    resources,
  ];
}

function topicsView(topics: readonly Topic[], isOpen: boolean): HTMLElement {
  const folds = topics.map(({ title, labels, draw }) => fold([html('b', {}, title), ...labels], draw, isOpen));
  return html('div', { class: 'facts topics' }, ...folds);
}

/** The status of some targets of a unit. A child of a root may have one of its own. */
function statusesOf(state: State, unitId: string, targets: readonly string[]): Topic[] {
  const child = state.lookup.onlyChildOf(unitId, targets);
  const ofChild = child ? statusTopics(state, child.id, []) : [];
  return ofChild.length > 0 ? ofChild : statusTopics(state, unitId, targets);
}

/** The live status of some targets of a unit, or without `targets` of the whole unit. It is empty without `--status`. */
export function liveFacts(state: State, unitId: string, targets: readonly string[] = [], isOpen = true): Child[] {
  const topics = state.hasLiveStatus ? statusesOf(state, unitId, targets) : [];
  return topics.length > 0 ? [topicsView(topics, isOpen)] : [];
}

/** For the selection: what some targets of a unit deploy, their releases, and what the change does to them. */
export function targetFacts(state: State, unitId: string, targets: readonly string[]): Child[] {
  const { lookup } = state;
  const unit = lookup.unit(unitId);
  if (!unit) return [];
  const child = lookup.onlyChildOf(unitId, targets);
  const statuses = state.hasLiveStatus ? [] : statusesOf(state, unitId, targets);
  const own = child ? ownTopics(state, child, []) : ownTopics(state, unit, targets);
  return [topicsView([...statuses, ...own], true)];
}

/** For the end of a unit's card. */
export function unitFacts(state: State, unitId: string): Child[] {
  const unit = state.lookup.unit(unitId);
  const statuses = state.hasLiveStatus ? [] : statusTopics(state, unitId, []);
  return unit ? [topicsView([...statuses, ...ownTopics(state, unit, [])], false)] : [];
}

/** With no steps to show, what could not be seen is the main thing that the page has to say. */
const leadsWithCoverage = ({ shown, data }: State): boolean =>
  shown.length === 0 && data.facts.coverage.gaps.length > 0;

/** The sections that come before the order. */
export function leadingSections(state: State): Child[] {
  const { facts } = state.data;
  return [
    summaryView(state),
    facts.change && changeView(state, facts.change),
    facts.releases?.savedAt && releasesView(state, facts.releases),
    leadsWithCoverage(state) && coverageView(state),
  ];
}

/** The sections that come after the units. */
export function closingSections(state: State): Child[] {
  const { releases, deployments } = state.data.facts;
  return [
    releases && !releases.savedAt && releasesView(state, releases),
    deployments.units.length > 0 && resourcesView(state),
    findingsView(state),
    !leadsWithCoverage(state) && coverageView(state),
  ];
}
