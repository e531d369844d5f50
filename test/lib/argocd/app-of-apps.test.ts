import { ApiObject, Chart } from 'cdk8s';
import { Application, ApplicationSet, AppOfApps, FleetBundle, FleetRepo } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { json } from '../../support/cli';
import { helm, source, waveOf } from '../../support/manifests';
import { failure, synth } from '../../support/synth';

describe('an app of apps', () => {
  test('gives each child a sync wave equal to its longest path of dependencies', () => {
    const { read, root: project } = synth((app) => {
      const root = new AppOfApps(app, 'root');
      const certs = new Application(root, 'certs', { source });
      new Application(root, 'db-orders', { source, labels: { tier: 'data' } });
      const ingress = new Application(root, 'ingress', { source });
      ingress.addDependsOn(certs);
      new Application(root, 'shop', {
        source,
        dependsOn: [ingress, { labels: { tier: 'data' } }, { names: ['c{erts,x}'] }],
      });
    });
    expect(['certs', 'db-orders', 'ingress', 'shop'].map((name) => waveOf(read(`root/${name}.yaml`)))).toEqual([
      0, 0, 1, 2,
    ]);
    expect(json(project, 'plan').rollouts[0].declared.shop).toEqual(['certs', 'db-orders', 'ingress']);
    expect(read('root.k8s.yaml').spec.source.path).toBe('dist/root');
    expect(read('root/shop.yaml').spec.syncPolicy.automated).toEqual({ prune: true });
  });

  test.each([
    [undefined, undefined],
    ['cascade', ['resources-finalizer.argocd.argoproj.io']],
  ])('with deletion %s sets the finalizers %s, in nested roots too', (deletion, finalizers) => {
    const { read } = synth(
      (app) => new Application(new AppOfApps(new AppOfApps(app, 'root', { deletion }), 'data'), 'db', { source }),
    );
    for (const file of ['root.k8s.yaml', 'root/data.yaml', 'data/db.yaml'])
      expect(read(file).metadata.finalizers).toEqual(finalizers);
  });

  test('orders nested roots by the dependencies between their children', () => {
    const { read } = synth((app) => {
      const root = new AppOfApps(app, 'root');
      const db = new Application(new AppOfApps(root, 'data'), 'db', { source });
      new Application(new AppOfApps(root, 'web'), 'api', { source, dependsOn: [db] });
    });
    expect(['root/data.yaml', 'root/web.yaml', 'web/api.yaml'].map((file) => waveOf(read(file)))).toEqual([0, 1, 0]);
  });

  test('puts an AppProject before the Applications', () => {
    const { read } = synth(
      (app) =>
        new ApiObject(new AppOfApps(app, 'root'), 'p', {
          apiVersion: 'argoproj.io/v1alpha1',
          kind: 'AppProject',
          metadata: { name: 'team' },
          spec: {},
        }),
    );
    expect(waveOf(read('root/appproject.argocd.team.yaml'))).toBe(-1);
  });

  test('mentions the health check once, and writes it as a patch with no kind', () => {
    const { stderr, read } = synth((app) => {
      for (const name of ['a', 'b']) {
        const root = new AppOfApps(app, name);
        new Application(root, `${name}-2`, { source, dependsOn: [new Application(root, `${name}-1`, { source })] });
      }
    });
    expect(stderr.match(/wave\/no-wait/g)).toHaveLength(1);
    expect(Object.keys(read('_argocd/argocd-cm.patch.yaml'))).toEqual(['data']);
    expect(read('_argocd/helm-values.yaml').configs.cm).toEqual(read('_argocd/argocd-cm.patch.yaml').data);
  });

  test('reports every cycle with its whole path', () => {
    const report = failure((app) => {
      const root = new AppOfApps(app, 'root');
      for (const [name, other] of ['ab', 'bc', 'ca', 'xy', 'yx', 'ss'])
        new Application(root, name, { source, dependsOn: [{ names: [other] }] });
    });
    for (const cycle of ['a -> b -> c -> a', 'x -> y -> x', 's -> s'])
      expect(report).toContain(`dependency cycle: ${cycle}`);
    expect(report).toContain('3 errors');
  });

  test('warns about a dependency that matches nothing, and fails with blockOnEmpty', () => {
    const define = (blockOnEmpty) => (app) =>
      new Application(new AppOfApps(app, 'root'), 'api', { source, dependsOn: [{ names: ['db-*'], blockOnEmpty }] });
    expect(synth(define(false)).stderr).toMatch(/warning: api depends on name "db-\*", which matches nothing/);
    expect(failure(define(true))).toMatch(/error: api depends on name "db-\*"/);
  });

  test.each([
    ['another root', (app) => new Application(new AppOfApps(app, 'other'), 'db', { source })],
    ['no root', (app) => new Application(new Chart(app, 'loose'), 'db', { source })],
    ['its own root', (_, root) => root],
    ['a set', (_, root) => new ApplicationSet(root, 'db', { source })],
    ['a bundle', (app) => new FleetBundle(new FleetRepo(app, 'edge'), 'db', { helm })],
  ])('cannot order a dependency under %s', (_, make) => {
    const report = failure((app) => {
      const root = new AppOfApps(app, 'root');
      new Application(root, 'api', { source, dependsOn: [make(app, root)] });
    });
    expect(report).toContain('[graph/unordered]');
  });

  test('cannot order nested roots that would wait for each other', () => {
    const report = failure((app) => {
      const root = new AppOfApps(app, 'root');
      const [a, b] = [new AppOfApps(root, 'a'), new AppOfApps(root, 'b')];
      new Application(a, 'a2', { source, dependsOn: [new Application(b, 'b1', { source })] });
      new Application(b, 'b2', { source, dependsOn: [new Application(a, 'a1', { source })] });
    });
    expect(report).toContain('nested roots would have to wait for each other');
  });
});
