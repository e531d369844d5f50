import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { run } from '../support/cli';
import { folder } from '../support/files';
import { applicationSet, helm } from '../support/manifests';
import { BIN, PACKAGE_ROOT } from '../support/paths';

describe('an engine that only registers itself', () => {
  const engine = join(PACKAGE_ROOT, 'test/support/tiny-engine.cjs');
  const waves = (files, ...args) => run(folder(files), process.execPath, ['--require', engine, BIN, ...args]);
  const json = (files, ...args) => JSON.parse(waves(files, ...args, '--format', 'json').stdout);
  const convoy = (name, spec = {}) =>
    JSON.stringify({
      apiVersion: 'tiny.example.com/v1',
      kind: 'Convoy',
      metadata: { name },
      spec: { image: 'web:1', legs: [['a'], ['b', 'c']], atOnce: 1, ...spec },
    });

  test('gets a plan in its own words', () => {
    const files = { 'web.yaml': convoy('web') };
    expect(json(files, 'plan').rollouts).toMatchObject([
      {
        kind: 'Convoy',
        steps: [
          { targets: ['a'], limit: 1 },
          { targets: ['b', 'c'], limit: 1 },
        ],
        blastRadius: { update: 1, total: 3 },
      },
    ]);
    expect(waves(files, 'plan').stdout).toContain('a bad update reaches 1 of 3 trucks');
  });

  test('gets a simulation, an answer to why, and a graph', () => {
    const files = { 'web.yaml': convoy('web', { after: ['db'] }), 'db.yaml': convoy('db', { legs: [['d']] }) };
    expect(json(files, 'simulate', '--only', 'web', '--fail', 'b').rollouts).toMatchObject([
      { rounds: [['a'], ['b']], untouched: ['c'], outcome: 'stalled' },
    ]);
    const [{ waitsFor }] = json(files, 'why', 'c').explanations;
    expect(waitsFor.map(({ names }) => names)).toEqual([[], ['a'], ['b']]);
    expect(waitsFor[0].message).toContain('db');
    const { nodes, edges } = json(files, 'graph');
    const unitOf = (id) => nodes.find((node) => node.id === id).rollout.split(' ')[1];
    expect(edges.map(({ from, to }) => `${unitOf(from)} -> ${unitOf(to)}`).sort()).toEqual(['db -> web', 'web -> web']);
  });

  test('gets findings for a cycle and for a missing dependency', () => {
    const files = {
      'api.yaml': convoy('api', { after: ['web'] }),
      'web.yaml': convoy('web', { after: ['api', 'apy'] }),
    };
    expect(json(files, 'lint').findings).toMatchObject([
      { rule: 'graph/cycle', severity: 'error', file: 'api.yaml', message: 'dependency cycle: api -> web -> api' },
      { rule: 'graph/missing', severity: 'warning', file: 'web.yaml', fix: expect.stringContaining('"api"') },
    ]);
  });

  test('gets a diff, with the findings of the change rules', () => {
    const files = {
      'old/web.yaml': convoy('web'),
      'new/web.yaml': convoy('web', { image: 'web:2', legs: [['a', 'b']], atOnce: 2 }),
    };
    expect(json(files, 'diff', 'old', 'new')).toMatchObject({
      verdict: 'deletes',
      changes: [
        {
          kind: 'Convoy',
          deleted: [{ name: 'c', cascades: true }],
          fields: [{ path: 'image', targets: ['a', 'b'] }],
          moves: [{ targets: ['b'], from: 'step 2', to: 'step 1' }],
          blastRadius: { before: { update: 1 }, after: { update: 2 } },
        },
      ],
      findings: [{ rule: 'change/deletes-workload' }, { rule: 'change/blast-radius' }],
    });
    expect(waves(files, 'diff', 'old', 'new').stdout).toContain('deleted: 1 truck');
  });
});

describe('an engine loads only if the repository has its files', () => {
  const listModules = "process.on('exit', () => console.error(Object.keys(require.cache).join('\\n')));";

  function enginesLoaded(files, ...args) {
    const preload = join(folder({ 'list.cjs': listModules }), 'list.cjs');
    const { status, stderr } = run(folder(files), process.execPath, ['--require', preload, BIN, ...args]);
    expect(status).toBeLessThan(2);
    return [...new Set([...stderr.matchAll(/src\/engines\/(\w+)\//g)].map(([, name]) => name))];
  }

  const rollout = { apiVersion: 'argoproj.io/v1alpha1', kind: 'Rollout', metadata: { name: 'web' }, spec: {} };

  describe.each([
    ['none', [], { 'map.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: web }' }],
    ['Argo CD', ['argocd'], { 'web.yaml': applicationSet('web', { application: { projekt: 'x' } }) }],
    ['Fleet', ['fleet'], { 'web/fleet.yaml': JSON.stringify({ helm, rolloutStrategy: { maxUnavailable: 0 } }) }],
    ['Argo Rollouts', ['rollouts'], { 'web.yaml': JSON.stringify(rollout) }],
  ])('%s', (_, expected, files) => {
    test.each([['lint'], ['lint', '--format', 'sarif'], ['plan'], ['simulate'], ['expand'], ['diff', '.', '.']])(
      '%s %s',
      (...args) => expect(enginesLoaded(files, ...args)).toEqual(expected),
    );
  });
});
