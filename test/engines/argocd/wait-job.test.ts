import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { Duration } from 'cdk8s';
import { Application, AppOfApps } from 'cdk8s-waves';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { FAILED_SYNCS } from '../../support/failed-syncs';
import { folder } from '../../support/files';
import { documents, source, waveOf } from '../../support/manifests';
import { needs } from '../../support/requirements';
import { synth } from '../../support/synth';

describe('waiting for an Application from another repository', () => {
  const { files, read } = synth((app) => {
    const root = new AppOfApps(app, 'root');
    const far = Application.fromName('far', {
      namespace: 'team',
      timeout: Duration.minutes(2),
      image: 'example/tools:1',
    });
    const near = new Application(root, 'b', { source, dependsOn: [new Application(root, 'a', { source })] });
    for (const name of ['c', 'd']) new Application(root, name, { source, dependsOn: [near, far] });
  });
  const [, role, , job, extra] = Object.entries(files).flatMap(([path, text]) =>
    path.startsWith('root/job.') ? documents(text) : [],
  );
  const [{ image }] = job.spec.template.spec.containers;

  test('is one hook Job, just before its dependents, that may read only that Application', () => {
    expect([waveOf(role), waveOf(job), waveOf(read('root/c.yaml')), extra]).toEqual([0, 1, 2, undefined]);
    expect([job.spec.activeDeadlineSeconds, image, role.metadata.namespace]).toEqual([120, 'example/tools:1', 'team']);
    expect(role.rules).toEqual([
      { apiGroups: ['argoproj.io'], resources: ['applications'], resourceNames: ['far'], verbs: ['get'] },
    ]);
  });
});

describe('the command of the wait Job, with real kubectl', needs('kubectl'), () => {
  const { files } = synth((app) => {
    const far = Application.fromName('far', { namespace: 'team' });
    new Application(new AppOfApps(app, 'root'), 'near', { source, dependsOn: [far] });
  });
  const job = documents(files[Object.keys(files).find((path) => path.startsWith('root/job.'))]).at(-1);
  const [{ command, env }] = job.spec.template.spec.containers;

  /** What the server gives for the Application, one for each request. */
  let states = [];
  const version = { groupVersion: 'argoproj.io/v1alpha1', version: 'v1alpha1' };
  const answers = {
    '/api': () => ({ kind: 'APIVersions', versions: [] }),
    '/apis': () => ({
      kind: 'APIGroupList',
      apiVersion: 'v1',
      groups: [{ name: 'argoproj.io', versions: [version], preferredVersion: version }],
    }),
    '/apis/argoproj.io/v1alpha1': () => ({
      kind: 'APIResourceList',
      apiVersion: 'v1',
      ...version,
      resources: [{ name: 'applications', kind: 'Application', namespaced: true, verbs: ['get'] }],
    }),
    '/apis/argoproj.io/v1alpha1/namespaces/team/applications/far': () => ({
      apiVersion: version.groupVersion,
      kind: 'Application',
      metadata: { name: 'far' },
      ...states.shift(),
    }),
  };
  const server = createServer((request, response) => {
    const answer = answers[request.url.split('?')[0]];
    response
      .writeHead(answer ? 200 : 404, { 'content-type': 'application/json' })
      .end(JSON.stringify(answer?.() ?? {}));
  });
  beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
  afterAll(() => void server.close());

  const healthy = { sync: { status: 'Synced' }, health: { status: 'Healthy' } };

  /** What the command prints when it sees `state`, and then a healthy Application. */
  async function outputOn(state) {
    states = [state, { status: healthy }];
    const home = folder({
      config: JSON.stringify({
        apiVersion: 'v1',
        kind: 'Config',
        'current-context': 'c',
        contexts: [{ name: 'c', context: { cluster: 'c' } }],
        clusters: [{ name: 'c', cluster: { server: `http://127.0.0.1:${server.address().port}` } }],
      }),
    });
    const child = spawn(command[0], [command[1], `sleep() { :; }\n${command[2]}`], {
      timeout: 30_000,
      env: {
        PATH: process.env.PATH,
        HOME: home,
        KUBECONFIG: join(home, 'config'),
        ...Object.fromEntries(env.map(({ name, value }) => [name, value])),
      },
    });
    const [output, errors, [code]] = await Promise.all([
      child.stdout.toArray(),
      child.stderr.toArray(),
      once(child, 'exit'),
    ]);
    expect([code, errors.join('')]).toEqual([0, '']);
    return output.join('');
  }

  test.each([
    ['has no status', {}, 'Unknown/Unknown/Succeeded'],
    ['has a pending operation', { status: healthy, operation: { sync: {} } }, 'Synced/Healthy/Running'],
    ['is degraded', { status: { ...healthy, health: { status: 'Degraded' } } }, 'Synced/Degraded/Succeeded'],
  ])('waits while the Application %s', async (_, state, text) =>
    expect(await outputOn(state)).toBe(`waiting for far: ${text}\n`),
  );

  test('ends once the Application is synced and healthy', async () =>
    expect(await outputOn({ status: { ...healthy, operationState: { phase: 'Succeeded' } } })).toBe(''));

  test.each(FAILED_SYNCS)('agrees with the health check about a failed sync %s', async (_, state, passes) =>
    expect(await outputOn(state)).toMatch(passes ? /^$/ : /^waiting for far: Synced\/Healthy\/(Failed|Error)\n$/),
  );
});
