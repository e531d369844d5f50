import type { ReportData } from '../analysis/report';
import type { Gate } from '../analysis/report/gates';
import { Lookup } from '../analysis/report/lookup';
import { clusterOf, isAmong } from '../analysis/report/marks';
import type { OrderNode } from '../analysis/report/order-graph';
import type { OrderModel } from '../analysis/report/order-model';
import { Waits } from '../analysis/report/waits';
import {
  type Choices,
  endsDifferently,
  MARKS,
  type Mark,
  markedPlaces,
  NO_MARKS,
  type Result,
  type Status,
  simulateChoices,
  statusesOf,
  worstOf,
} from '../analysis/report/what-if';
import { append, cached, once, remember } from '../base/data';
import type { UnitOutline } from '../model/unit';
import type { UnitGraph } from '../model/unit-graph';

/** `marks` is any change to the simulation. `mode` is a switch between an update and a first install. */
type Topic = 'marks' | 'mode' | 'selection' | 'related' | 'query' | 'reveal';

/** What the reader has chosen, selected and searched for, and the simulation that follows from it. */
export class State {
  readonly units: UnitGraph;
  readonly lookup: Lookup;
  readonly shown: readonly UnitOutline[];
  choices: Choices = { ...NO_MARKS, firstInstall: false, approved: new Set() };
  results: ReadonlyMap<string, Result>;
  selection?: OrderNode;
  /** The nodes that wait for the selection, or hold it back. */
  related: ReadonlySet<OrderNode> = new Set();
  /** The search as it was typed, and in lower case. */
  searchText = '';
  query = '';
  private words: readonly string[] = [];
  /** The nodes that the search finds, best first. */
  found: ReadonlySet<OrderNode> = new Set();
  /** The node, the unit's card or the panel that was last asked to come into view. */
  revealed: { readonly node?: OrderNode; readonly card?: string; readonly whatIf?: boolean } = {};
  /** The simulation with the same mode and gates, but nothing marked. */
  private unmarked: () => ReadonlyMap<string, Result>;
  private readonly listeners = new Map<Topic, (() => void)[]>();
  private readonly waitsByMode = new Map<boolean, Waits>();
  private readonly shownIds: ReadonlySet<string>;

  constructor(
    readonly data: ReportData,
    readonly model: OrderModel,
  ) {
    this.units = model.units;
    this.lookup = new Lookup(data.facts);
    this.shownIds = new Set(data.selected);
    this.shown = this.units.planned.filter(({ id }) => this.shownIds.has(id));
    const results = simulateChoices(model, this.choices);
    this.results = results;
    this.unmarked = () => results;
  }

  /** Runs `listener` now, and after each change of a topic. */
  watch(topics: readonly Topic[], listener: () => void): void {
    for (const topic of topics) append(this.listeners, topic, listener);
    listener();
  }

  private notify(topic: Topic): void {
    for (const listener of this.listeners.get(topic) ?? []) listener();
  }

  get waits(): Waits {
    const { firstInstall } = this.choices;
    return remember(this.waitsByMode, firstInstall, () => new Waits(this.model, firstInstall));
  }

  choose(changes: Partial<Choices>): void {
    const before = this.choices;
    const choices = { ...before, ...changes };
    const isNewMode = choices.firstInstall !== before.firstInstall;
    if (isNewMode || choices.approved !== before.approved)
      this.unmarked = once(() => simulateChoices(this.model, { ...choices, ...NO_MARKS }));
    this.choices = choices;
    this.results = this.markCount > 0 ? simulateChoices(this.model, choices) : this.unmarked();
    if (isNewMode) this.notify('mode');
    this.notify('marks');
  }

  get hasLiveStatus(): boolean {
    return this.data.facts.releases?.savedAt !== undefined;
  }

  get markCount(): number {
    return this.choices.marks.size + this.choices.failingNodes.size;
  }

  private readonly markTests = cached((choices: Choices) => ({
    failing: isAmong(markedPlaces(this.model, choices, 'failing')),
    offline: isAmong(markedPlaces(this.model, choices, 'offline')),
  }));

  markOf(unitId: string, target: string): Mark | undefined {
    const tests = this.markTests(this.choices);
    return MARKS.find((mark) => tests[mark](unitId, target));
  }

  toggleMark(name: string, mark: Mark): void {
    const marks = new Map(this.choices.marks);
    if (marks.get(name) === mark) marks.delete(name);
    else marks.set(name, mark);
    this.choose({ marks });
  }

  toggleFailing(node: OrderNode): void {
    const failingNodes = new Set(this.choices.failingNodes);
    if (!failingNodes.delete(node)) failingNodes.add(node);
    this.choose({ failingNodes });
  }

  isApproved(gate: Gate): boolean {
    return this.choices.approved.has(this.model.gateName(gate));
  }

  approve(gates: readonly Gate[], isApproved = true): void {
    const approved = new Set(this.choices.approved);
    for (const name of gates.map((gate) => this.model.gateName(gate))) {
      if (isApproved) approved.add(name);
      else approved.delete(name);
    }
    this.choose({ approved });
  }

  /** Whether the marks change the result of a unit. */
  isAffected(result: Result): boolean {
    return endsDifferently(result, this.unmarked().get(result.unit.id) ?? result);
  }

  select(node?: OrderNode): void {
    this.selection = node;
    this.related = new Set();
    this.notify('selection');
    if (node) this.bringIntoView({ node });
  }

  relate(nodes: readonly OrderNode[]): void {
    this.related = new Set(nodes);
    this.notify('related');
  }

  bringIntoView(revealed: State['revealed']): void {
    this.revealed = revealed;
    this.notify('reveal');
  }

  canReveal(unitId: string, target?: string): boolean {
    return this.shownIds.has(unitId) || this.model.nodeOf(unitId, target) !== undefined;
  }

  /** Shows the card of a unit. With a target, or for a unit that has no card, it selects the node. */
  reveal(unitId: string, target?: string): void {
    const hasCard = this.shownIds.has(unitId);
    const node = hasCard && target === undefined ? undefined : this.model.nodeOf(unitId, target);
    if (node) this.select(node);
    else if (hasCard) this.bringIntoView({ card: unitId });
  }

  search(text: string): void {
    this.searchText = text;
    this.query = text.trim().toLowerCase();
    this.words = this.query.split(/\s+/);
    const ranked = this.query ? [...this.model.nodes.values()].map((node) => ({ node, rank: this.rankOf(node) })) : [];
    const matching = ranked.filter(({ rank }) => rank >= 0).sort((a, b) => a.rank - b.rank);
    this.found = new Set(matching.map(({ node }) => node));
    this.notify('query');
  }

  /** How well a node matches the search: 0 is best, and -1 is no match. */
  private rankOf(node: OrderNode): number {
    if (node.junction) return -1;
    const place = this.model.placeOf(node);
    const names = [node.label, node.groups[0], ...node.folds];
    const tests = [
      () => node.label.toLowerCase() === this.query,
      () => this.units.find(node.unit)?.name.toLowerCase() === this.query,
      () => this.matches([node.label]),
      () => [node.groups[0], ...node.folds].some((title) => this.matches([title])),
      () => this.matches(names),
      () => this.matchesTarget(place.unit, place.targets, names),
    ];
    return tests.findIndex((test) => test());
  }

  /** Whether each word of the search is in one of `texts`. */
  matches(texts: readonly (string | undefined)[]): boolean {
    return this.words.every((word) => texts.some((text) => text?.toLowerCase().includes(word)));
  }

  /** Some words of the search may be in `around`, and not in the target. */
  matchesTarget(unitId: string, targets: readonly string[], around: readonly string[] = []): boolean {
    const unit = this.units.find(unitId);
    return targets.some(
      (target) =>
        this.matches([target, unit && clusterOf(unit, target), ...around]) ||
        this.lookup.deploys(unitId, target, this.query),
    );
  }

  /** The worst status among some targets of a unit. If only some of them start, together they cannot finish. */
  statusOf(unitId: string, targets: readonly string[]): Status {
    const result = this.results.get(unitId);
    const statuses = result ? targets.map((target) => statusesOf(result).get(target)) : [];
    const worst = worstOf(statuses);
    return worst === 'untouched' && statuses.includes('started') ? 'blocked' : worst;
  }

  statusOfNode(node: OrderNode): Status {
    const { unit, targets } = this.model.placeOf(node);
    // A target outside the repository is not simulated, but can be marked.
    if (node.role === 'awaited' && !node.holder) return this.markOf(unit, node.label) ?? 'unknown';
    return this.statusOf(unit, targets);
  }
}
