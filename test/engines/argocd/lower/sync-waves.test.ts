import { Chart } from 'cdk8s';
import { Application, ApplicationSet, AppOfApps, FleetBundle, FleetRepo, RolloutStrategy } from 'cdk8s-waves';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { helm, source, waveOf } from '../../../support/manifests';
import { synth } from '../../../support/synth';

describe('for generated dependency graphs', () => {
  const graphs = fc.integer({ min: 1, max: 12 }).chain((size) => {
    const node = fc.nat(size - 1);
    const order = fc.shuffledSubarray([...Array(size).keys()], { minLength: size });
    return fc.record({
      edges: fc.array(
        fc.tuple(node, node).filter(([a, b]) => a > b || size === 1),
        { maxLength: size === 1 ? 0 : 30 },
      ),
      first: order,
      second: order,
    });
  });
  const declare = (order, edges) => (app) => {
    const [root, repo, chart] = [new AppOfApps(app, 'root'), new FleetRepo(app, 'edge'), new Chart(app, 'sets')];
    const strategy = new RolloutStrategy(app, 's', {
      steps: [{ name: 'dev', select: { env: 'dev' } }, { name: 'rest' }],
    });
    const made = new Map(
      order.map((n) => [
        n,
        [new Application(root, `n${n}`, { source }), new FleetBundle(repo, `n${n}`, { helm, strategy })],
      ]),
    );
    for (const n of order) new ApplicationSet(chart, `n${n}`, { source, strategy });
    for (const [from, to] of edges)
      for (const engine of [0, 1]) made.get(from)[engine].addDependsOn(made.get(to)[engine]);
  };

  test('each sync wave is one above that of the highest dependency', () => {
    const property = fc.property(graphs, ({ edges, first }) => {
      const { read } = synth(declare(first, edges));
      const wave = (n) => waveOf(read(`root/n${n}.yaml`));
      for (const n of first)
        expect(wave(n)).toBe(Math.max(-1, ...edges.filter(([from]) => from === n).map(([, to]) => wave(to))) + 1);
    });
    fc.assert(property, { seed: 1, numRuns: 30 });
  });

  test('the order of declaration never changes a byte', () => {
    const property = fc.property(graphs, ({ edges, first, second }) => {
      expect(synth(declare(second, edges.toReversed())).files).toEqual(synth(declare(first, edges)).files);
    });
    fc.assert(property, { seed: 2, numRuns: 30 });
  });

  test('5,000 Applications in dense layers get the right sync waves', () => {
    const { read } = synth((app) => {
      const root = new AppOfApps(app, 'root');
      let before = [];
      for (let layer = 0; layer < 250; layer++)
        before = Array.from(
          { length: 20 },
          (_, n) => new Application(root, `l${layer}-${n}`, { source, dependsOn: before }),
        );
    });
    expect(waveOf(read('root/l249-19.yaml'))).toBe(249);
  });
});
