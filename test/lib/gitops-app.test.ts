import { ApiObject, App, Chart, JsonPatch, Testing } from 'cdk8s';
import { Application, ApplicationSet, AppOfApps, FleetRepo } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { source, waveOf } from '../support/manifests';
import { failure, synth } from '../support/synth';

describe('with cdk8s', () => {
  test('patches apply, and the patched result is checked', () => {
    const patched = (patch) => (app) =>
      ApiObject.of(new Application(new Chart(app, 'apps'), 'web', { source })).addJsonPatch(patch);
    expect(synth(patched(JsonPatch.replace('/spec/project', 'team'))).read('apps.k8s.yaml').spec.project).toBe('team');
    expect(failure(patched(JsonPatch.move('/spec/project', '/spec/projekt')))).toContain('rename it to "project"');
    expect(failure(patched(JsonPatch.add('/spec/no/such', 1)))).toContain('does not apply to Application web');
  });

  test("the user's own Charts get the same files and order as under a plain App", () => {
    const { files } = synth((app) => {
      const [first, second] = [new Chart(app, 'first'), new Chart(app, 'second')];
      const make = (chart, name) =>
        new ApiObject(chart, name, { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name } });
      make(first, 'late').addDependency(make(first, 'early'), make(second, 'other'));
    });
    expect(Object.keys(files)).toEqual(['.waves/state.json', '0000-second.k8s.yaml', '0001-first.k8s.yaml']);
    expect(files['0001-first.k8s.yaml']).toMatch(/early.*late/s);
  });

  test('a plain App synthesizes and validates Argo objects, and says what needs a GitOpsApp', () => {
    const chart = Testing.chart();
    new Application(chart, 'web', { source });
    expect(Testing.synth(chart)[0].metadata).toEqual({ name: 'web', namespace: 'argocd' });
    new ApplicationSet(chart, 'set', { source, strategy: { steps: [{ name: 'a', maxUpdate: '150%' }] } });
    expect(() => Testing.synth(chart)).toThrow('maxUpdate of step "a" is "150%"');
    expect(() => new AppOfApps(new App(), 'root')).toThrow('new GitOpsApp');
  });

  test('a misspelt option that contains a construct is reported, and a single dependency needs no list', () => {
    const define = (key) => (app) => {
      const root = new AppOfApps(app, 'root');
      new Application(root, 'b', { source, [key]: new Application(root, 'a', { source }) });
    };
    expect(failure(define('dependOn'))).toContain('spec.dependOn of Application b is a construct');
    expect(waveOf(synth(define('dependsOn')).read('root/b.yaml'))).toBe(1);
  });

  test('a null in Helm values is kept', () => {
    const { read } = synth(
      (app) =>
        new Application(new Chart(app, 'apps'), 'web', {
          source: { ...source, helm: { valuesObject: { probe: null } } },
        }),
    );
    expect(read('apps.k8s.yaml').spec.source.helm.valuesObject).toEqual({ probe: null });
  });

  test.each(['Web', '../x', 'a'.repeat(254)])('the name %s is rejected', (name) => {
    expect(failure((app) => new Application(new AppOfApps(app, 'root'), 'web', { source, name }))).toContain(
      '[schema/invalid]',
    );
  });

  test('colliding names and folders are rejected', () => {
    expect(failure((app) => ['a', 'b'].map((id) => new Application(new Chart(app, id), 'web', { source })))).toContain(
      'a/web and b/web both give the Application "web"',
    );
    expect(failure((app) => [new AppOfApps(app, 'edge'), new FleetRepo(app, 'repo', { name: 'edge' })])).toContain(
      '[synth/collision]',
    );
  });
});
