// The page's model, read back from JSON as in the browser, against the steps of `waves simulate` on the real units.

import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { gateName } from '../../../build/src/analysis/report/gates';
import { orderDataOf } from '../../../build/src/analysis/report/order';
import { OrderModel } from '../../../build/src/analysis/report/order-model';
import { Waits } from '../../../build/src/analysis/report/waits';
import { simulateChoices } from '../../../build/src/analysis/report/what-if';
import { targetGlobs, withApprovals } from '../../../build/src/analysis/scenario';
import { simulateUnits } from '../../../build/src/analysis/simulate';
import { readUnits } from '../../../build/src/commands/read';
import { UNIT_TYPES as argocd } from '../../../build/src/engines/argocd/unit-types';
import { UNIT_TYPES as fleet } from '../../../build/src/engines/fleet/unit-types';
import { UNIT_TYPES as rollouts } from '../../../build/src/engines/rollouts/unit-types';
import { PACKAGE_ROOT } from '../../support/paths';
import { checkProperty } from '../../support/properties';
import { compiled, handWritten, writeCompiled, writeHandWritten } from '../../support/random-order';

function read(cwd) {
  const { repository, graph } = readUnits({ cwd, render: false });
  const data = JSON.parse(JSON.stringify(orderDataOf(repository, () => true)));
  const model = new OrderModel(data, (engine) => ({ argocd, fleet, rollouts })[engine]);
  const globsOf = (node) => {
    const { unit, targets } = model.placeOf(node);
    return targets.map((target) => `${graph.find(unit).name}/${target}`);
  };
  const simulate = (firstInstall, approve, fail) => {
    const approved = withApprovals(graph, approve).graph;
    return simulateUnits(approved.planned, approved, { firstInstall, fails: targetGlobs(fail) });
  };
  return { model, nodes: [...model.nodes.values()].filter(({ junction }) => !junction), globsOf, simulate };
}

/** The targets that never start, and those that never finish, each as `UNIT/TARGET`. */
const stoppedIn = (results) =>
  ['untouched', 'blocked'].map((_, index) => {
    const namesIn = ({ unit, untouched, blocked }) =>
      [...untouched, ...(index ? blocked : [])].map((name) => `${unit.name}/${name}`);
    return new Set(results.flatMap(namesIn));
  });

function checkAnswers({ model, nodes, globsOf, simulate }, firstInstall, seen) {
  const waits = new Waits(model, firstInstall);
  const usual = stoppedIn(simulate(firstInstall, ['*'], []));
  const stoppedBy = new Map(
    nodes.map((failing) => {
      const own = globsOf(failing);
      const now = stoppedIn(simulate(firstInstall, ['*'], own));
      const isStopped = (name) =>
        !own.includes(name) && now.some((names, index) => names.has(name) && !usual[index].has(name));
      // The node for a whole bundle is made of the nodes for its steps.
      const isPart = (node) => node.unit === failing.unit && [node.role, failing.role].includes('unit');
      return [failing, nodes.filter((node) => !isPart(node) && globsOf(node).some(isStopped))];
    }),
  );
  const ids = (some) => [...some].flatMap((node) => node?.id ?? []).sort();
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

function checkWhatIf({ model, nodes, globsOf, simulate }, firstInstall, picks) {
  const approve = model.gates.filter((_, index) => picks[index % picks.length] % 3 > 0).map(gateName);
  const failing = nodes[picks[0] % nodes.length];
  const choices = { firstInstall, approved: new Set(approve), marks: new Map(), failingNodes: new Set([failing]) };
  const plain = ({ unit, holds, ...rest }) => ({ ...rest, id: unit.id, holds: holds.map(({ message }) => message) });
  expect([...simulateChoices(model, choices).values()].map(plain)).toEqual(
    simulate(firstInstall, approve, globsOf(failing)).map(plain),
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

test.each(['stack', 'platform'])('in the example %s, the page says what `simulate` does', (name) => {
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
        }
      },
      runs,
    );
    expect([...seen]).toEqual(expect.arrayContaining(kinds));
  },
);
