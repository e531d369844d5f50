import { describe, expect, test } from 'vitest';
import { compareEdit, deployment, syncOptions } from '../../support/diff';
import { app, configMap, object, setOf } from '../../support/rendering';

const verdictOf = (result) => result.print().split('\n')[0];

describe('the first sentence about what is left running', () => {
  const files = { 'web.yaml': app('web', { path: 'web' }), 'web/a.yaml': deployment('web') };

  test('counts the Applications that are deleted without their resources', () => {
    const result = compareEdit(files, { 'web.yaml': undefined });
    expect(result.verdict).toBe('changes');
    expect(verdictOf(result)).toBe(
      'This change deletes 1 Application, and leaves its resources running with no owner: Application web.',
    );
  });

  test('says so too if the resources are not known', () => {
    const set = setOf('web', ['a', 'b'], {
      repoURL: 'https://charts.example.com',
      chart: 'web',
      targetRevision: '1.0.0',
    });
    set.spec.syncPolicy = { preserveResourcesOnDeletion: true };
    expect(verdictOf(compareEdit({ 'set.yaml': set }, { 'set.yaml': undefined }))).toContain(
      'deletes 2 Applications, and leaves their resources running with no owner: ApplicationSet web.',
    );
  });

  test('is calm if another Application takes the resources over', () => {
    const renamed = compareEdit(files, { 'web.yaml': app('shop', { path: 'web' }) });
    expect(verdictOf(renamed)).toMatch(/^This change affects 2 objects/);
  });

  test('names a workload that is not pruned, but no ConfigMap or Job', () => {
    const kept = { metadata: syncOptions('Prune=false') };
    const after = (...objects) =>
      verdictOf(compareEdit({ ...files, 'web/b.yaml': objects }, { 'web/b.yaml': undefined }));
    const others = [object('v1', 'ConfigMap', 'old', kept), object('batch/v1', 'Job', 'once', kept), configMap('gone')];
    expect(after(...others)).toMatch(/^This change affects 1 object/);
    expect(after(...others, object('apps/v1', 'StatefulSet', 'db', kept))).toBe(
      'This change leaves resources running that are gone from Git: StatefulSet db.',
    );
  });

  test('tells apart units that have one name', () => {
    const rollout = (replicas) => object('argoproj.io/v1alpha1', 'Rollout', 'web', { spec: { replicas } });
    const apps = { 'apps.yaml': ['dev', 'prod'].map((env) => app(env, { path: env }, { destination: { name: env } })) };
    const before = { ...apps, 'dev/web.yaml': rollout(1), 'prod/web.yaml': rollout(3) };
    const printed = compareEdit(before, {
      'apps.yaml': undefined,
      'dev/web.yaml': undefined,
      'prod/web.yaml': undefined,
    }).print();
    for (const env of ['dev', 'prod']) {
      expect(printed).toContain(`Rollout web (${env}) is not pruned`);
      expect(printed).toContain(`web (${env}): gone from Git`);
    }
  });
});
