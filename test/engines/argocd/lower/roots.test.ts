import { join } from 'node:path';
import { ApiObject } from 'cdk8s';
import { Application, ApplicationSet, ApplicationStack, AppOfApps, Inventory, lint } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { json, waves } from '../../../support/cli';
import { filesIn, folder } from '../../../support/files';
import { errorAndWarningRules } from '../../../support/lint';
import { application, clusters, documents, source, waveOf } from '../../../support/manifests';
import { gatedSet, INSTALLED, simulateByName } from '../../../support/roots';
import { program, synth } from '../../../support/synth';

const LAST_WAVE = 1_000_000;
const gated = {
  steps: [
    { name: 'dev', select: { env: 'dev' } },
    { name: 'prod', manual: true },
  ],
};

describe('a rolling set under a root', () => {
  test('gets one fixed, high sync wave, unless it has its own', () => {
    const { read } = synth((app) => {
      const root = new AppOfApps(app, 'root');
      const db = new Application(root, 'db', { source });
      new ApplicationSet(root, 'rolls', { source, strategy: gated, dependsOn: [db] });
      new ApplicationStack(root, 'stack').addComponent('a', { source });
      new ApplicationSet(root, 'flat', { source });
      new ApplicationSet(root, 'own', {
        source,
        strategy: gated,
        annotations: { 'argocd.argoproj.io/sync-wave': '7' },
      });
    });
    const waveIn = (name) => waveOf(read(`root/applicationset.argocd.${name}.yaml`));
    expect(['rolls', 'stack', 'flat', 'own'].map(waveIn)).toEqual([LAST_WAVE, LAST_WAVE, 0, 7]);
  });

  test('does not block the outer root at its gate when it is in a nested root', () => {
    const { root, read } = synth((app) => {
      new Inventory(app, 'i', { clusters: clusters({ dev: 1, prod: 1 }) });
      const outer = new AppOfApps(app, 'outer');
      const inner = new AppOfApps(outer, 'inner');
      new ApplicationSet(inner, 'agents', { source, strategy: gated });
      new Application(outer, 'api', { source, dependsOn: [inner] });
    });
    expect(read('inner/applicationset.argocd.agents.yaml').metadata.annotations).toHaveProperty(
      ['argocd.argoproj.io/ignore-healthcheck'],
      'true',
    );
    expect(simulateByName(root, '--first-install').outer.outcome).toBe('complete');
  });

  const setInFirstWave = (settings) =>
    folder({
      'root.yaml': application('root', { path: 'apps' }),
      'apps/agents.yaml': gatedSet,
      'apps/api.yaml': application('api', { wave: 1 }),
      'waves.yaml': INSTALLED + settings,
    });

  test('is awaited from Argo CD 3.2, and lint says so', () => {
    const root = setInFirstWave('');
    expect(simulateByName(root).root).toMatchObject({ outcome: 'stalled', untouched: ['api'], awaitsApproval: '1' });
    expect(simulateByName(root, '--approve', '1').root.outcome).toBe('complete');
    expect(errorAndWarningRules(lint({ cwd: root }))).toEqual(['wave/rolling-set']);
  });

  test('is not awaited before Argo CD 3.2', () => {
    const root = setInFirstWave('versions: { argocd: "3.1" }\n');
    expect(simulateByName(root).root.outcome).toBe('complete');
    expect(errorAndWarningRules(lint({ cwd: root }))).toEqual([]);
  });

  test('is awaited even in the last sync wave, if the root has a PostSync hook', () => {
    const { stderr } = synth((app) => {
      const root = new AppOfApps(app, 'root');
      new ApplicationSet(root, 'agents', { source, strategy: gated });
      const metadata = { name: 'smoke', annotations: { 'argocd.argoproj.io/hook': 'PostSync' } };
      new ApiObject(root, 'smoke', { apiVersion: 'batch/v1', kind: 'Job', metadata });
    });
    expect(stderr).toMatch(
      /warning: root waits in wave 1000000 until ApplicationSet agents has rolled out, including its gate/,
    );
  });
});

describe('a root', () => {
  const retryOf = (props, settings = '') => {
    const root = folder({
      ...program(`new w.AppOfApps(app, 'root', ${JSON.stringify(props)});`),
      'waves.yaml': settings,
    });
    expect(waves(root, 'synth').status).toBe(0);
    return documents(filesIn(root)['dist/root.k8s.yaml'])[0].spec.syncPolicy?.retry;
  };

  test('retries without limit, on the newest commit', () => expect(retryOf({})).toEqual({ limit: -1, refresh: true }));
  test('retries only on an Argo CD that can refresh during a retry', () =>
    expect(retryOf({}, 'versions: { argocd: "3.1" }')).toBeUndefined());
  test('does not retry if it needs a manual sync', () => expect(retryOf({ autoSync: false })).toBeUndefined());
  test("keeps the user's own retry settings", () =>
    expect(retryOf({ syncPolicy: { retry: { limit: 2 } } })).toEqual({ limit: 2 }));
});

test('a root in the YAML source retries, and is in the last sync wave with its rolling sets', () => {
  const root = folder({
    'src/apps/root.yaml': application('root', { path: 'dist/apps' }),
    'src/apps/db.yaml': application('db'),
    'src/apps/api.yaml': application('api', { dependsOn: { selectors: [{ namePattern: ['db'] }] } }),
    'src/apps/agents.yaml': gatedSet,
    'waves.yaml': `${INSTALLED}source: src\n`,
  });
  expect(errorAndWarningRules(json(root, 'synth'))).toEqual([]);
  const read = (name) => documents(filesIn(join(root, 'dist'))[`apps/${name}.yaml`])[0];
  expect(['api', 'agents', 'root'].map((name) => waveOf(read(name)))).toEqual([1, LAST_WAVE, LAST_WAVE]);
  expect(read('root').spec.syncPolicy.retry).toEqual({ limit: -1, refresh: true });
});
