import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { run } from '../support/cli';
import { filesIn, folder, write } from '../support/files';
import { BIN } from '../support/paths';
import { app, chartIn, configMap, countedHelm, documents, OWN, setOf } from '../support/rendering';
import { needs } from '../support/requirements';

const wavesWith = (env, cwd, ...args) => run(cwd, process.execPath, [BIN, ...args, '--repo', `${OWN}=.`], { env });
const targetsWith = (env, cwd, ...args) =>
  JSON.parse(wavesWith(env, cwd, 'render', '--format', 'json', ...args).stdout).targets;
const clusters = (count) => Array.from({ length: count }, (_, index) => `c-${index}`);
const webChart = (template) => ({ 'web.yaml': documents(app('web', { path: 'web' })), ...chartIn('web', template) });

describe('running helm', needs('helm'), () => {
  test('500 clusters with the same inputs render once, and not again until an input changes', () => {
    const { env, runs } = countedHelm();
    const root = folder({
      'set.yaml': documents(setOf('web', clusters(500), { path: 'web', helm: { releaseName: 'web' } })),
      ...chartIn('web'),
    });
    expect(targetsWith(env, root).filter(({ resources }) => resources?.length === 1)).toHaveLength(500);
    expect(wavesWith(env, root, 'lint').status).toBe(0);
    expect(runs()).toBe(1);
    write(root, { 'web/values.yaml': 'a: 1' });
    expect(targetsWith(env, root)[0].resources[0].data.values).toBe('{"a":1}');
    expect(runs()).toBe(2);
  });

  test('so does a bundle, once for each distinct set of values', () => {
    const { env, runs } = countedHelm();
    const root = folder({
      'clusters.yaml': documents({
        clusters: clusters(500).map((name, index) => ({ name, labels: { zone: `z${index % 2}` } })),
      }),
      'web/fleet.yaml': 'helm: { values: { zone: "${ .ClusterLabels.zone }" } }',
      ...chartIn('web'),
    });
    expect(targetsWith(env, root, '--inventory', 'clusters.yaml')).toHaveLength(500);
    expect(runs()).toBe(2);
  });

  test('plan renders only the charts that may make a unit', () => {
    const { env, runs } = countedHelm();
    expect(wavesWith(env, folder(webChart()), 'plan').status).toBe(0);
    expect(runs()).toBe(0);
  });

  test('the cache has no Secret in it, and an entry that is damaged is rendered again', () => {
    const { env, runs } = countedHelm();
    const root = folder(
      webChart('{ apiVersion: v1, kind: Secret, metadata: { name: db }, stringData: { password: hunter2-hunter2 } }'),
    );
    const first = targetsWith(env, root, '--show-secrets');
    const [entry, ...others] = readdirSync(join(env.WAVES_CACHE_DIR, 'rendered')).map((name) =>
      join(env.WAVES_CACHE_DIR, 'rendered', name),
    );
    expect(others).toEqual([]);
    expect(readFileSync(entry, 'latin1')).not.toMatch(/hunter2|Secret/);
    writeFileSync(entry, 'damaged');
    expect(targetsWith(env, root, '--show-secrets')).toEqual(first);
    expect(runs()).toBe(2);
  });

  test('a cache that cannot be written changes nothing', () => {
    const root = folder(webChart());
    expect(targetsWith({ WAVES_CACHE_DIR: join(root, 'web.yaml/cache') }, root)[0].resources).toHaveLength(1);
  });

  test('it leaves no file in the repository, or among the temporary files', needs('kustomize'), () => {
    const env = { TMPDIR: folder(), WAVES_CACHE_DIR: folder() };
    const root = folder({
      'apps.yaml': documents(
        app('web', { path: 'web' }),
        app('base', { path: 'base', kustomize: { namePrefix: 'a-' } }),
      ),
      ...chartIn('web', undefined, 'dependencies: [{ name: shared, version: 1.0.0, repository: "file://../shared" }]'),
      ...chartIn('shared'),
      'base/kustomization.yaml': 'resources: [a.yaml]',
      'base/a.yaml': documents(configMap('a')),
    });
    const before = filesIn(root);
    expect(targetsWith(env, root).map(({ resources }) => resources.length)).toEqual([1, 2]);
    expect(filesIn(root)).toEqual(before);
    expect(readdirSync(env.TMPDIR)).toEqual([]);
  });
});

describe('a render that runs away', needs('helm'), () => {
  test('is stopped at the limit on time, and the other targets of its chart are not started', () => {
    const { env, runs } = countedHelm();
    const root = folder({
      'apps.yaml': documents(setOf('loop', clusters(40), { path: 'loop' }), app('a-web', { path: 'web' })),
      ...chartIn('loop', '{{ range until 99999 }}{{ range until 99999 }}{{ end }}{{ end }}'),
      ...chartIn('web'),
    });
    const [web, ...loops] = targetsWith({ ...env, WAVES_RENDER_TIMEOUT: '3' }, root);
    expect(web.resources).toHaveLength(1);
    expect(new Set(loops.map(({ unknown }) => unknown))).toEqual(
      new Set(['helm was stopped at the limit of 3 seconds']),
    );
    expect(runs()).toBeLessThan(10);
  });

  test('is stopped at the limit on output', () => {
    const root = folder(webChart('{{ range until 70 }}\n---\n# {{ repeat 1000000 "x" }}\nkind: A\n{{ end }}'));
    expect(targetsWith({}, root)).toMatchObject([{ unknown: 'helm was stopped at the limit of 64 MiB of output' }]);
  });

  test.runIf(process.platform === 'linux')('is stopped at the limit on memory', () => {
    const hoard = '{{ $all := list }}{{ range until 40 }}{{ $all = append $all (repeat 100000000 "x") }}{{ end }}';
    const root = folder(webChart(`${hoard}{{ range until 99999 }}{{ range until 99999 }}{{ end }}{{ end }}`));
    expect(targetsWith({}, root)).toMatchObject([{ unknown: 'helm was stopped at the limit of 2048 MiB of memory' }]);
  });

  test('a time limit that is not a number is refused', () => {
    expect(
      wavesWith({ WAVES_RENDER_TIMEOUT: '1m', WAVES_CACHE_DIR: folder() }, folder(webChart()), 'lint'),
    ).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('WAVES_RENDER_TIMEOUT is "1m"'),
    });
  });
});

describe('without the tools', () => {
  const NO_TOOLS = { PATH: '' };

  test('a target is unknown, and --render makes that exit 2', () => {
    const root = folder(webChart());
    expect(targetsWith(NO_TOOLS, root)).toMatchObject([{ unknown: 'helm is not on PATH', remedy: 'install helm' }]);
    expect(wavesWith(NO_TOOLS, root, 'lint')).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('helm is not on PATH'),
    });
    expect(wavesWith(NO_TOOLS, root, 'lint', '--render')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('needs helm on PATH'),
    });
  });

  test('plain manifests are still rendered, and a missing values file is still found', () => {
    const root = folder({
      'apps.yaml': documents(
        app('plain', { path: 'plain' }),
        app('web', { path: 'web', helm: { valueFiles: ['prod.yaml'] } }),
      ),
      'plain/a.yaml': documents(configMap('a')),
      ...chartIn('web'),
    });
    expect(targetsWith(NO_TOOLS, root, '--render')).toMatchObject([
      { resources: [{ kind: 'ConfigMap' }] },
      { error: expect.stringContaining('"prod.yaml"') },
    ]);
  });

  test.each([
    ['--no-render', {}, ['--no-render']],
    ['render: false', { 'waves.yaml': 'render: false' }, []],
  ])('%s runs neither', (_, settings, flags) => {
    expect(targetsWith({}, folder({ ...webChart(), ...settings }), ...flags)).toMatchObject([
      { unknown: 'rendering is turned off' },
    ]);
  });
});
