import { createHash } from 'node:crypto';
import { chmodSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CALLS, headOf, pullRequest, readText, recordingWaves, runAction } from '../support/action';
import { run } from '../support/cli';
import { claim } from '../support/diff';
import { folder, write } from '../support/files';
import { commit, git } from '../support/git';
import { app, chartIn, configMap, documents, OWN, webServer } from '../support/rendering';
import { needs } from '../support/requirements';

function pullFrom(files, change) {
  const root = commit(folder(files));
  const base = headOf(root);
  return { root: commit(write(root, change)), base };
}

describe('install-tools', () => {
  const platform = [process.platform, process.arch === 'x64' ? 'amd64' : process.arch];

  function archiveOf(path) {
    const root = folder({ [path]: `#!/bin/sh\necho ${path}\n` });
    chmodSync(join(root, path), 0o755);
    run(root, 'tar', ['-czf', 'archive', path]);
    return readFileSync(join(root, 'archive'));
  }

  async function mirror(checksumOf = (content) => createHash('sha256').update(content).digest('hex')) {
    const [helm, kustomize] = [`${platform.join('-')}/helm`, 'kustomize'].map(archiveOf);
    const files = {
      [`/helm-v4.2.1-${platform.join('-')}.tar.gz`]: helm,
      [`/helm-v4.2.1-${platform.join('-')}.tar.gz.sha256sum`]: checksumOf(helm),
      [`/kustomize%2Fv5.8.1/kustomize_v5.8.1_${platform.join('_')}.tar.gz`]: kustomize,
      '/kustomize%2Fv5.8.1/checksums.txt': checksumOf(kustomize),
    };
    const { url } = await webServer((path) => files[path]);
    return { event: 'push', 'install-tools': 'true', env: { WAVES_HELM_MIRROR: url, WAVES_KUSTOMIZE_MIRROR: url } };
  }

  test('puts both tools first on the PATH of waves', async () => {
    const pull = pullRequest();
    write(pull.root, recordingWaves);
    expect(await runAction(pull, await mirror())).toMatchObject({ failed: false });
    const [, { PATH }] = JSON.parse(readText(pull.root, CALLS));
    expect(run('/', '/bin/sh', ['-c', 'helm; kustomize'], { env: { PATH } }).stdout).toBe(
      `${platform.join('-')}/helm\nkustomize\n`,
    );
  });

  test('refuses a download with another checksum, and a version that does not exist', async () => {
    expect(await runAction(pullRequest(), await mirror(() => 'other'))).toMatchObject({
      failed: true,
      log: expect.stringContaining('published checksum'),
    });
    expect(await runAction(pullRequest(), { ...(await mirror()), 'helm-version': '9.9.9' })).toMatchObject({
      failed: true,
      log: expect.stringContaining('404. Check the input helm-version'),
    });
  });
});

describe('fetch', needs('helm', 'kustomize'), () => {
  async function pullWithRemoteFiles() {
    const files = { '/old.yaml': documents(configMap('a'), claim('data')), '/new.yaml': documents(configMap('a')) };
    const server = await webServer((path) => files[path]);
    const using = (name) => ({ 'db/kustomization.yaml': `resources: ["${server.url}/${name}.yaml"]` });
    const pull = pullFrom({ 'app.yaml': documents(app('db', { path: 'db' })), ...using('old') }, using('new'));
    return { server, pull, env: { WAVES_CACHE_DIR: folder() } };
  }

  test('gets the sources of both sides into a cache that is restored and saved, even when the gate fails', async () => {
    const { pull, env } = await pullWithRemoteFiles();
    const { failed, summary, uses } = await runAction(pull, { env, fetch: 'auto', 'fail-on-deletion': 'true' });
    expect([failed, summary]).toEqual([true, expect.stringContaining('PersistentVolumeClaim shop/data is pruned')]);
    const cache = expect.objectContaining({
      path: env.WAVES_CACHE_DIR,
      key: expect.stringMatching(/^waves-.*c0ffee$/),
    });
    expect(uses).toEqual([
      ['actions/cache/restore@v4', cache],
      ['actions/cache/save@v4', cache],
    ]);
  });

  test('fails nothing if a source cannot be fetched', async () => {
    const { server, pull, env } = await pullWithRemoteFiles();
    await server.stop();
    expect(await runAction(pull, { env, fetch: 'true', cache: 'false' })).toMatchObject({
      failed: false,
      uses: [],
      summary: expect.stringMatching(/Not known.*fetch incomplete/s),
    });
  });

  test('contacts no host and uses no cache for a fork on pull_request_target', async () => {
    const { server, pull, env } = await pullWithRemoteFiles();
    expect(await runAction(pull, { env, fetch: 'auto', fork: true, event: 'pull_request_target' })).toMatchObject({
      failed: false,
      uses: [],
    });
    expect(server.requests).toEqual([]);
  });
});

describe('for a fork', () => {
  test("waves gets neither the job's variables, nor its home folder, nor its cache", async () => {
    const pull = pullRequest();
    write(pull.root, recordingWaves);
    const env = { CLOUD_LOGIN: 'private-value', HOME: folder(), WAVES_CACHE_DIR: folder() };
    expect(await runAction(pull, { env, fork: true })).toMatchObject({ failed: false });
    const calls = readText(pull.root, CALLS);
    expect(calls).toContain('"diff"');
    for (const value of Object.values(env)) expect(calls).not.toContain(value);
  });

  test(
    "a render reads neither Git's settings nor a folder that waves.yaml names outside the checkout",
    needs('helm'),
    async () => {
      const outside = folder({ 'a/a.yaml': documents(configMap('private-name')) });
      const echo =
        'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: "n-{{ regexFind "private-[a-z]+" (.Files.Get "settings") }}"';
      const other = 'https://git.example.com/other.git';
      const pull = pullFrom(
        { 'README.md': '' },
        {
          ...chartIn('web', echo),
          'waves.yaml': JSON.stringify({ repos: { [OWN]: '.', [other]: outside } }),
          'apps.yaml': documents(app('web', { path: 'web' }), app('other', { repoURL: other, path: 'a' })),
        },
      );
      git(pull.root, 'config', 'http.extraheader', 'private-token');
      symlinkSync('../.git/config', join(pull.root, 'web/settings'));
      commit(pull.root);
      const { summary, log } = await runAction(pull, { fork: true, event: 'pull_request_target' });
      expect(summary).toContain('ConfigMap shop/n-');
      expect(summary + log).not.toContain('private-');
      expect((await runAction(pull)).summary).toMatch(/^(?!.*private-token).*private-name/s);
    },
  );
});
