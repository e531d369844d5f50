// The page's model, read back from JSON as in the browser, against the steps of `waves simulate` on the real units.

import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { unkeptOrders } from '../../../build/src/analysis/report/declared';
import { orderDataOf } from '../../../build/src/analysis/report/order';
import { OrderModel } from '../../../build/src/analysis/report/order-model';
import { Waits } from '../../../build/src/analysis/report/waits';
import { simulateChoices } from '../../../build/src/analysis/report/what-if';
import { withApprovals } from '../../../build/src/analysis/scenario';
import { simulateUnits } from '../../../build/src/analysis/simulate';
import { readUnits } from '../../../build/src/commands/read';
import { UNIT_TYPES as argocd } from '../../../build/src/engines/argocd/unit-types';
import { UNIT_TYPES as fleet } from '../../../build/src/engines/fleet/unit-types';
import { UNIT_TYPES as rollouts } from '../../../build/src/engines/rollouts/unit-types';
import { PACKAGE_ROOT } from '../../support/paths';
import { checkProperty } from '../../support/properties';
import { compiled, handWritten, writeCompiled, writeHandWritten } from '../../support/random-order';

/** The unit and the targets that a node stands for, taken from the real units. */
function realPlaceOf({ role, label, step, holder, unit: id }, graph, opened) {
  const unit = opened.find(id);
  const whole = (one) => [one, one.steps.flatMap(({ targets }) => targets).concat(one.unmatched)];
  if (role === 'awaited') return [opened.find(holder ?? id), [label]];
  if (role === 'step') return [unit, unit.steps[step].targets];
  if (role === 'component') {
    const own = graph.find(id).targets.value.filter(({ labels }) => labels['cdk8s-waves/component'] === label);
    return [unit, own.map(({ name }) => name)];
  }
  if (role === 'unit') return whole(unit);
  const inner = opened.nestedIn(unit).get(label)?.inner;
  return inner?.type.kind === 'ApplicationSet' ? whole(inner) : [unit, [label]];
}

function read(cwd) {
  const { repository, graph } = readUnits({ cwd, render: false });
  const data = JSON.parse(JSON.stringify(orderDataOf(repository, () => true)));
  const model = new OrderModel(data, (engine) => ({ argocd, fleet, rollouts })[engine]);
  const opened = withApprovals(graph, ['*']).graph;
  const keysOf = (node) => {
    const [unit, targets] = realPlaceOf(node, graph, opened);
    return targets.map((target) => `${unit.id}/${target}`);
  };
  const simulate = (firstInstall, approve, fail) => {
    const approved = withApprovals(graph, approve).graph;
    return simulateUnits(approved.planned, approved, {
      firstInstall,
      fails: ({ id }, target) => fail.includes(`${id}/${target}`),
    });
  };
  const unitOf = (node) => realPlaceOf(node, graph, opened)[0];
  return { model, unitOf, nodes: [...model.nodes.values()].filter(({ junction }) => !junction), keysOf, simulate };
}

/** The targets that never start, and those that never finish, each as `ID/TARGET`. */
const stoppedIn = (results) =>
  ['untouched', 'blocked'].map((_, index) => {
    const namesIn = ({ unit, untouched, blocked }) =>
      [...untouched, ...(index ? blocked : [])].map((name) => `${unit.id}/${name}`);
    return new Set(results.flatMap(namesIn));
  });

const ids = (some) => [...some].flatMap((node) => node?.id ?? []).sort();

/** The page calls an order loose if both its ends get the release, and a failure of the first does not stop the second. */
function checkLooseOrders(model, waits, stoppedBy, finishes) {
  const edges = model.data.graph.edges.filter(({ contains, inferred }) => !contains && !inferred);
  const next = (node, near, far) =>
    edges
      .filter((edge) => edge[near] === node.id)
      .map((edge) => model.nodes.get(edge[far]))
      .flatMap((other) => (other.junction ? next(other, near, far) : other));
  const said = (node, side) => {
    const work = unkeptOrders(model.data.graph, waits, node, side);
    let step = work.next();
    while (!step.done) step = work.next();
    return ids(step.value.loose);
  };
  for (const node of [...stoppedBy.keys()].filter(finishes)) {
    const later = next(node, 'from', 'to').filter((other) => finishes(other) && !stoppedBy.get(node).includes(other));
    const earlier = next(node, 'to', 'from').filter((other) => finishes(other) && !stoppedBy.get(other).includes(node));
    expect(said(node, 'later'), `${node.id} does not hold back`).toEqual(ids(new Set(later)));
    expect(said(node, 'earlier'), `${node.id} does not wait for`).toEqual(ids(new Set(earlier)));
  }
}

function checkAnswers({ model, nodes, unitOf, keysOf, simulate }, firstInstall, seen) {
  const waits = new Waits(model, firstInstall);
  const results = simulate(firstInstall, ['*'], []);
  const usual = stoppedIn(results);
  const stoppedBy = new Map(
    nodes.map((failing) => {
      const own = keysOf(failing);
      const now = stoppedIn(simulate(firstInstall, ['*'], own));
      const isStopped = (name) =>
        !own.includes(name) && now.some((names, index) => names.has(name) && !usual[index].has(name));
      // A whole bundle or set, its steps and its components are made of each other.
      const isPart = (node) =>
        unitOf(node) === unitOf(failing) &&
        unitOf(node).type.stepsHold === 'targets' &&
        node.role !== failing.role &&
        ![node.role, failing.role].includes('awaited');
      return [failing, nodes.filter((node) => !isPart(node) && keysOf(node).some(isStopped))];
    }),
  );
  const started = new Set(results.flatMap(({ unit, rounds }) => rounds.flat().map((name) => `${unit.id}/${name}`)));
  const finishes = (node) => keysOf(node).some((name) => started.has(name) && !usual[1].has(name));
  checkLooseOrders(model, waits, stoppedBy, finishes);
  for (const node of nodes) {
    expect(ids(waits.heldBackBy(node).keys()), `${node.id} holds back`).toEqual(ids(stoppedBy.get(node)));
    const awaited = nodes.filter((other) => stoppedBy.get(other).includes(node));
    expect(ids(waits.awaitedBy(node)), `${node.id} waits for`).toEqual(ids(awaited));
  }
  // A second instance has remembered nothing, so it takes the short cuts.
  const fresh = new Waits(model, firstInstall);
  for (const { from, to } of model.data.graph.edges.filter(({ contains, inferred }) => !contains && !inferred)) {
    const [earlier, later] = [from, to].map((id) => model.nodes.get(id));
    if (earlier.junction || later.junction) continue;
    const holding = fresh.holding([earlier], [later]);
    expect(holding === 'holds', `the arrow from ${from} to ${to}`).toBe(stoppedBy.get(earlier).includes(later));
    seen.add(holding);
  }
}

function checkWhatIf({ model, nodes, keysOf, simulate }, firstInstall, picks) {
  const approve = model.gates
    .filter((_, index) => picks[index % picks.length] % 3 > 0)
    .map((gate) => model.gateName(gate));
  const failing = nodes[picks[0] % nodes.length];
  const choices = { firstInstall, approved: new Set(approve), marks: new Map(), failingNodes: new Set([failing]) };
  const plain = ({ unit, holds, gated, needsManualSync, ...rest }) => ({
    ...rest,
    id: unit.id,
    holds: holds.map(({ message }) => message),
  });
  expect([...simulateChoices(model, choices).values()].map(plain)).toEqual(
    simulate(firstInstall, approve, keysOf(failing)).map(plain),
  );
}

/** A unit that would be complete if every gate were approved is never stalled. */
function checkGates({ simulate }, firstInstall) {
  const approved = simulate(firstInstall, ['*'], []);
  if (approved.some(({ outcome }) => outcome !== 'complete')) return;
  const stalled = simulate(firstInstall, [], []).filter(
    ({ outcome, awaitsApproval }) => outcome !== 'complete' && !awaitsApproval,
  );
  expect(stalled.map(({ unit }) => unit.name)).toEqual([]);
}

/** With no health check for Applications, a root waits only for the sets before its last wave. */
function checkUnchecked({ model, nodes, keysOf, simulate }, firstInstall) {
  const failures = nodes.map(keysOf);
  for (const { unit, blocked } of [[], ...failures].flatMap((fail) => simulate(firstInstall, [], fail))) {
    if (unit.type.kind !== 'AppOfApps') continue;
    const isEarlySet = (name) =>
      !unit.steps.at(-1).targets.includes(name) &&
      model.units.nestedIn(unit).get(name).inner.type.kind === 'ApplicationSet';
    expect(
      blocked.filter((name) => !isEarlySet(name)),
      `what ${unit.name} waits for`,
    ).toEqual([]);
  }
}

test.each(['stack', 'platform', 'estate'])('in the example %s, the page says what `simulate` does', (name) => {
  const repository = read(join(PACKAGE_ROOT, 'examples', name));
  for (const firstInstall of [false, true]) checkAnswers(repository, firstInstall, new Set());
});

test.each([
  ['hand-written', handWritten, writeHandWritten, 40, ['holds', 'loose', 'unknown']],
  ['compiled', compiled, writeCompiled, 10, ['holds']],
])(
  'in random %s repositories, what the page says about who waits for whom is what `simulate` does',
  (_, repositories, write, runs, kinds) => {
    const seen = new Set();
    const picks = fc.array(fc.nat(1000), { minLength: 5, maxLength: 5 });
    checkProperty(
      fc.tuple(repositories, picks),
      ([description, numbers]) => {
        const repository = read(write(description));
        for (const firstInstall of [false, true]) {
          checkAnswers(repository, firstInstall, seen);
          checkWhatIf(repository, firstInstall, numbers);
          checkGates(repository, firstInstall);
          if (description.installed?.applicationHealthCheck === false) checkUnchecked(repository, firstInstall);
        }
      },
      runs,
    );
    expect([...seen]).toEqual(expect.arrayContaining(kinds));
  },
);
