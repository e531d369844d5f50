import { join } from 'node:path';
import { Application, AppOfApps, FleetBundle, FleetRepo } from 'cdk8s-waves';
import { load } from 'js-yaml';
import { beforeAll, describe, expect, test } from 'vitest';
import { json } from '../support/cli';
import { filesIn } from '../support/files';
import { helm, source, waveOf } from '../support/manifests';
import { CORPUS, needs } from '../support/requirements';
import { synth } from '../support/synth';

describe('the bundles of lsst-it/k8s-cookbook', needs(CORPUS), () => {
  let bundles = [];
  let edges = [];

  beforeAll(() => {
    const files = Object.entries(filesIn(join(CORPUS.path, 'lsst-it-k8s-cookbook/fleet/lib'))).filter(([path]) =>
      path.endsWith('/fleet.yaml'),
    );
    bundles = files.map(([path, text]) => {
      const { labels, dependsOn } = load(text);
      // Two files indent matchLabels level with selector; the edge that they mean counts too.
      return {
        name: path.split('/').slice(0, -1).join('-'),
        labels,
        wants: (dependsOn ?? []).map((entry) => (entry.selector ?? entry).matchLabels),
      };
    });
    const matches = (labels, other) => Object.entries(labels).every(([key, value]) => other.labels?.[key] === value);
    edges = bundles.flatMap(({ name, wants }) =>
      wants.flatMap((labels) => bundles.filter((other) => matches(labels, other)).map((other) => [name, other.name])),
    );
    expect(edges.length).toBeGreaterThan(30);
  });

  const declare = (Type, scope, content) =>
    bundles.map(
      ({ name, labels, wants }) =>
        new Type(scope, name, { ...content, labels, dependsOn: wants.map((wanted) => ({ labels: wanted })) }),
    );

  test('keep every edge as Fleet bundles', () => {
    const { read } = synth((app) => declare(FleetBundle, new FleetRepo(app, 'site'), { helm }));
    const emitted = bundles.flatMap(({ name }) =>
      (read(`site/${name}/fleet.yaml`).dependsOn ?? []).map((entry) => [name, entry.name]),
    );
    expect(emitted.sort()).toEqual(edges.toSorted());
  });

  test('keep and order every edge as an app of apps', () => {
    const { read, root } = synth((app) => declare(Application, new AppOfApps(app, 'site'), { source }));
    const [{ declared }] = json(root, 'plan').rollouts;
    for (const [from, to] of edges) {
      expect(waveOf(read(`site/${from}.yaml`))).toBeGreaterThan(waveOf(read(`site/${to}.yaml`)));
      expect(declared[from]).toContain(to);
    }
  });
});
