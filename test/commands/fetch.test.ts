// Every server here is on loopback.

import { spawn } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { run } from '../support/cli';
import { filesIn, folder, write } from '../support/files';
import { commit, git } from '../support/git';
import {
  APPS_TEMPLATE,
  app,
  chartIn,
  configMap,
  documents,
  OWN,
  object,
  runAside,
  wavesAside,
  webServer,
} from '../support/rendering';
import { needs } from '../support/requirements';

/** A repository, with a cache and Helm settings of its own. */
function project(files) {
  const root = folder({ 'waves.yaml': `repos: { "${OWN}": . }`, ...files });
  const home = folder();
  const env = { WAVES_CACHE_DIR: folder(), HELM_CONFIG_HOME: home, HELM_CACHE_HOME: home, HELM_DATA_HOME: home };
  const waves = (...args) => wavesAside(root, args, env);
  /** For each target, the names of its resources, or why it has none. */
  const outcomes = async () => {
    const { targets } = JSON.parse((await waves('render', '--format', 'json')).stdout);
    return Object.fromEntries(
      targets.map(({ name, resources, error, unknown }) => [
        name,
        resources?.map(({ metadata }) => metadata.name) ?? error ?? unknown,
      ]),
    );
  };
  return { root, env, waves, outcomes, entries: () => readdirSync(join(env.WAVES_CACHE_DIR, 'fetched')) };
}

const serving = (root) => (path) => (existsSync(join(root, path)) ? readFileSync(join(root, path)) : undefined);

/** A folder with an index and the chart `db` in two versions, each of which makes a ConfigMap named after it. */
function chartRepository() {
  const root = folder(
    chartIn('db', '{ apiVersion: v1, kind: ConfigMap, metadata: { name: "db-{{ .Chart.Version }}" } }'),
  );
  write(root, { 'db/values.yaml': '' });
  for (const version of ['1.0.0', '1.1.0']) run(root, 'helm', ['package', 'db', '--version', version]);
  run(root, 'helm', ['repo', 'index', '.']);
  return root;
}

async function freePort() {
  const { port, stop } = await webServer(() => '');
  await stop();
  return port;
}

async function startServer(command, args, isReady) {
  const child = spawn(command, args, { stdio: 'ignore' });
  onTestFinished(() => void child.kill());
  await vi.waitFor(async () => expect(await isReady()).toBe(true), { timeout: 20_000, interval: 100 });
}

describe('from a chart repository', needs('helm', 'kustomize'), () => {
  test('it gets what each kind of source names, and rendering then needs no network', async () => {
    const charts = write(chartRepository(), {
      'values.yaml': 'a: b',
      'object.yaml': documents(configMap('downloaded')),
    });
    const { url, stop } = await webServer(serving(charts));
    const { waves, outcomes } = project({
      'apps.yaml': documents(
        app('pinned', {
          repoURL: url,
          chart: 'db',
          targetRevision: '1.0.0',
          helm: { valueFiles: [`${url}/values.yaml`] },
        }),
        app('range', { repoURL: url, chart: 'db', targetRevision: '1.*' }),
        app('wrapper', { path: 'wrapper' }),
        app('inflated', { path: 'inflated' }),
      ),
      ...chartIn('wrapper', '', `dependencies: [{ name: db, version: 1.0.0, repository: "${url}/" }]`),
      'inflated/kustomization.yaml': documents({
        resources: [`${url}/object.yaml`],
        helmCharts: [{ name: 'db', repo: url, version: '1.0.0' }],
      }),
      'bundle/fleet.yaml': documents({ helm: { repo: url, chart: 'db', version: '1.0.0' } }),
      'archive/fleet.yaml': documents({ helm: { chart: `${url}/db-1.1.0.tgz` } }),
    });
    expect(new Set(Object.values(await outcomes()))).toEqual(
      new Set(['a remote chart, base or file has not been fetched']),
    );
    expect(await waves('fetch')).toMatchObject({
      status: 0,
      stdout: 'Fetched 5 sources.\n',
      stderr: expect.stringContaining(`/5] the chart db 1.0.0 from ${url}\n`),
    });
    expect((await waves('fetch')).stdout).toBe('Fetched 4 sources; 1 already in the cache.\n');
    await stop();
    expect(await outcomes()).toEqual({
      archive: ['db-1.1.0'],
      bundle: ['db-1.0.0'],
      inflated: ['db-1.0.0', 'downloaded'],
      pinned: ['db-1.0.0'],
      range: ['db-1.1.0'],
      wrapper: ['db-1.0.0'],
    });
  });

  test('it fetches the rest when one fails, and a failure leaves neither a half entry nor a gap', async () => {
    const answer = serving(chartRepository());
    let cutsOff = false;
    const { url } = await webServer((path, _, response) => {
      if (!cutsOff || path !== '/db-1.1.0.tgz') return answer(path);
      response.writeHead(200).end(answer(path).subarray(0, 100));
    });
    const source = (name, chart, targetRevision) => app(name, { repoURL: url, chart, targetRevision });
    const { root, waves, outcomes, entries } = project({
      'a.yaml': documents(source('absent', 'other', '1.0.0'), source('range', 'db', '1.*')),
    });
    const first = await waves('fetch', '--format', 'json');
    expect([first.status, JSON.parse(first.stdout).sources]).toMatchObject([
      1,
      [{ status: 'failed', error: expect.stringContaining('not found') }, { status: 'fetched' }],
    ]);
    cutsOff = true;
    write(root, { 'b.yaml': documents(source('cut', 'db', '1.1.0')) });
    expect((await waves('fetch')).stdout).toBe('Fetched 0 sources; 3 failed.\n');
    expect(entries()).toHaveLength(1);
    expect(await outcomes()).toMatchObject({ range: ['db-1.1.0'], cut: expect.stringContaining('not been fetched') });
  });

  test("it logs in with the user's own `helm repo add`, and stores no password", async () => {
    const answer = serving(chartRepository());
    const login = `Basic ${Buffer.from('me:hunter2').toString('base64')}`;
    const { url } = await webServer((path, request) =>
      request.headers.authorization === login ? answer(path) : undefined,
    );
    const { root, env, waves } = project({
      'a.yaml': documents(app('db', { repoURL: url, chart: 'db', targetRevision: '1.0.0' })),
    });
    expect((await waves('fetch')).status).toBe(1);
    await runAside(root, 'helm', ['repo', 'add', 'own', url, '--username', 'me', '--password', 'hunter2'], env);
    expect((await waves('fetch')).status).toBe(0);
    expect(JSON.stringify(filesIn(env.WAVES_CACHE_DIR))).not.toContain('hunter2');
  });

  test('--base also gets the version that the change replaces', async () => {
    const { url } = await webServer(serving(chartRepository()));
    const pinned = (targetRevision) => ({
      'a.yaml': documents(app('db', { repoURL: url, chart: 'db', targetRevision })),
    });
    const { root, waves } = project(pinned('1.0.0'));
    write(commit(root), pinned('1.1.0'));
    expect((await waves('fetch', '--base', 'HEAD')).stderr).toMatch(/db 1\.1\.0.*\n.*db 1\.0\.0/);
  });

  test('a Chart.lock is used as helm wrote it, and one that is out of date fails', async () => {
    const { url } = await webServer(serving(chartRepository()));
    const needing = (version) =>
      chartIn(
        'web',
        '',
        `dependencies: [{ name: db, version: "${version}", repository: "${url}", condition: db.on, tags: [a], alias: data }]`,
      );
    const { root, env, waves, outcomes } = project({
      'a.yaml': documents(app('web', { path: 'web' })),
      ...needing('>=1.0.0 <1.1.0'),
      '.gitignore': '*.tgz',
    });
    await runAside(root, 'helm', ['dependency', 'update', 'web'], env);
    expect((await waves('fetch')).stderr).toContain('the chart db 1.0.0 from');
    expect(await outcomes()).toEqual({ web: ['db-1.0.0'] });
    write(root, needing('1.1.0'));
    expect((await outcomes()).web).toContain('web/Chart.lock:1:1: Chart.lock does not match');
  });
});

test(
  'from an OCI registry, in the spellings of Argo CD, Helm and Fleet',
  needs('helm', 'docker-registry'),
  async () => {
    const host = `127.0.0.1:${await freePort()}`;
    const settings = { version: '0.1', log: { level: 'error' }, storage: { inmemory: {} }, http: { addr: host } };
    const isUp = () =>
      fetch(`http://${host}/v2/`).then(
        ({ ok }) => ok,
        () => false,
      );
    await startServer(
      'docker-registry',
      ['serve', join(folder({ 'config.yml': JSON.stringify(settings) }), 'config.yml')],
      isUp,
    );
    const { env, waves, outcomes } = project({
      'apps.yaml': documents(
        app('chart', { repoURL: `${host}/charts`, chart: 'db', targetRevision: '1.0.0' }),
        app('source', { repoURL: `oci://${host}/charts/db`, path: '.', targetRevision: '1.0.0' }),
        app('wrapper', { path: 'wrapper' }),
      ),
      ...chartIn('wrapper', '', `dependencies: [{ name: db, version: 1.0.0, repository: "oci://${host}/charts" }]`),
      'bundle/fleet.yaml': documents({ helm: { chart: `oci://${host}/charts/db`, version: '1.0.0' } }),
    });
    await runAside(chartRepository(), 'helm', ['push', '--plain-http', 'db-1.0.0.tgz', `oci://${host}/charts`], env);
    expect(await waves('fetch')).toMatchObject({ status: 0 });
    expect(Object.values(await outcomes())).toEqual(Array(4).fill(['db-1.0.0']));
  },
);

describe('from Git', needs('helm', 'kustomize'), () => {
  /** The repository `team/name.git` in `served`, with a tag on its first commit and a second commit. */
  function publish(served, name, first, second = {}) {
    const work = commit(folder(first));
    git(work, 'tag', 'v1.0.0');
    const id = String(git(work, 'rev-parse', 'HEAD')).trim();
    commit(write(work, { 'README.md': '', ...second }));
    git(served, 'clone', '--quiet', '--bare', work, `team/${name}.git`);
    git(join(served, `team/${name}.git`), 'update-server-info');
    return id;
  }
  const named = (name) => ({
    'web/a.yaml': documents(configMap(name)),
    'web/kustomization.yaml': 'resources: [a.yaml]',
  });

  test('it gets branches, tags, ranges and commits', async () => {
    const served = folder();
    const id = publish(served, 'web', named('first'), named('second'));
    const port = await freePort();
    const repoURL = `git://127.0.0.1:${port}/team/web.git`;
    const daemon = join(String(git(served, '--exec-path')).trim(), 'git-daemon');
    const isUp = async () => (await runAside(served, 'git', ['ls-remote', repoURL])).status === 0;
    await startServer(daemon, ['--listen=127.0.0.1', `--port=${port}`, '--export-all', `--base-path=${served}`], isUp);
    const revisions = { head: 'HEAD', tag: 'v1.0.0', range: '1.*', commit: id, short: id.slice(0, 8) };
    const { waves, outcomes } = project({
      'apps.yaml': documents(
        ...Object.entries(revisions).map(([name, targetRevision]) =>
          app(name, { repoURL, path: 'web', targetRevision }),
        ),
      ),
    });
    expect(await waves('fetch')).toMatchObject({ status: 0 });
    expect(await outcomes()).toEqual({
      head: ['second'],
      tag: ['first'],
      range: ['first'],
      commit: ['first'],
      short: ['first'],
    });
  });

  test('it goes on to what the fetched files name, and shows no password', async () => {
    const served = folder();
    const { url } = await webServer(serving(served));
    publish(served, 'base', named('from-base'));
    publish(served, 'apps', {
      ...chartIn('apps', APPS_TEMPLATE.replace(OWN, `${url}/team/apps.git`)),
      'overlay/kustomization.yaml': `resources: ["${url}/team/base.git//web?ref=v1.0.0"]`,
    });
    const repoURL = `${url.replace('//', '//bot:hunter2@')}/team/apps.git`;
    const valuesObject = {
      apps: [
        { name: 'child', path: 'overlay' },
        { name: 'dead', path: 'gone' },
      ],
    };
    const { env, waves, outcomes } = project({
      'root.yaml': documents(app('root', { repoURL, path: 'apps', helm: { valuesObject } })),
    });
    const fetched = await waves('fetch');
    expect(fetched).toMatchObject({ status: 0, stdout: 'Fetched 2 sources.\n' });
    expect(await outcomes()).toEqual({
      root: ['child', 'dead'],
      child: ['from-base'],
      dead: expect.stringMatching(/^root.yaml:1:\d+: the path "gone"/),
    });
    expect(fetched.all + JSON.stringify(filesIn(env.WAVES_CACHE_DIR))).not.toContain('hunter2');
  });

  test('it gets the repository of a Git generator', async () => {
    const served = folder();
    const repoURL = `${(await webServer(serving(served))).url}/team/apps.git`;
    publish(served, 'apps', named('generated'));
    const template = { metadata: { name: '{{path}}' }, spec: app('', { repoURL, path: '{{path}}' }).spec };
    const spec = { generators: [{ git: { repoURL, revision: 'HEAD', directories: [{ path: '*' }] } }], template };
    const { waves, outcomes } = project({
      'set.yaml': documents(object('argoproj.io/v1alpha1', 'ApplicationSet', 'all', { spec })),
    });
    expect((await outcomes()).all).toContain('is not here');
    await waves('fetch');
    expect(await outcomes()).toEqual({ web: ['generated'] });
  });

  test('it refuses an address that is a path on this machine, or a command', async () => {
    const local = commit(folder(named('local')));
    const urls = [local, `file://${local}`, `ext::touch ${local}/ran`, '--upload-pack=touch'];
    const { waves, entries } = project({
      'apps.yaml': documents(...urls.map((repoURL, index) => app(`a-${index}`, { repoURL, path: 'web' }))),
    });
    expect((await waves('fetch')).stdout).toBe('Fetched 0 sources; 4 failed.\n');
    expect([entries(), existsSync(join(local, 'ran'))]).toEqual([[], false]);
  });
});
