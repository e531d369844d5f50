import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { AppOfApps } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { run } from '../../support/cli';
import { FAILED_SYNCS } from '../../support/failed-syncs';
import { documents, source } from '../../support/manifests';
import { PACKAGE_ROOT } from '../../support/paths';
import { needs } from '../../support/requirements';
import { synth } from '../../support/synth';

/** A JSON value as a Lua expression. */
function lua(value) {
  if (value === null) return 'nil';
  if (typeof value !== 'object') return JSON.stringify(value);
  const keyOf = (key) => (Array.isArray(value) ? Number(key) + 1 : JSON.stringify(key));
  const fields = Object.entries(value)
    .filter(([, item]) => item !== undefined)
    .map(([key, item]) => `[${keyOf(key)}]=${lua(item)}`);
  return `{${fields.join(',')}}`;
}

const destination = { server: 'https://kubernetes.default.svc', namespace: 'web' };
const spec = { source, destination };

function child({ sync = 'Synced', health = 'Healthy', phase = 'Succeeded', comparedTo = spec, ...rest } = {}) {
  return {
    spec,
    status: {
      sync: { status: sync, comparedTo },
      health: { status: health },
      operationState: phase ? { phase } : undefined,
    },
    ...rest,
  };
}

const withValues = (valuesObject) => ({ destination, source: { ...source, helm: { valuesObject } } });

// Argo CD embeds Lua 5.1, without the string library.
describe('the health check, run by Lua', needs('lua5.1'), () => {
  const { read, root } = synth((app) => new AppOfApps(app, 'root'));
  const [script] = Object.values(read('_argocd/argocd-cm.patch.yaml').data);

  function healthOf(object) {
    const input = `local check = function()\n${script}\nend\nsetfenv(check, { obj = ${lua(object)}, pairs = pairs, type = type })\nio.write(check().status)`;
    return run(root, 'lua5.1', ['-'], { input }).all;
  }

  test.each([
    ['synced and healthy', child(), 'Healthy'],
    ['synced without ever needing an operation', child({ phase: '' }), 'Healthy'],
    [
      'with blank fields that the status omits',
      child({ spec: { destination, source: { ...source, chart: '', directory: { recurse: false } } } }),
      'Healthy',
    ],
    [
      'whose server was inferred from a name',
      child({
        spec: { source, destination: { name: 'hub' } },
        comparedTo: { source, destination: { name: 'hub', server: 'https://hub' } },
      }),
      'Healthy',
    ],
    [
      'with the same several sources',
      child({
        spec: { destination, sources: [source, source] },
        comparedTo: { destination, source: { repoURL: '' }, sources: [source, source] },
      }),
      'Healthy',
    ],
    ['just created', { spec }, 'Progressing'],
    ['healthy but out of sync', child({ sync: 'OutOfSync' }), 'Progressing'],
    ['healthy with an unknown sync state', child({ sync: 'Unknown' }), 'Progressing'],
    ['with a pending operation', child({ operation: { sync: {} } }), 'Progressing'],
    ['whose sync is running', child({ phase: 'Running' }), 'Progressing'],
    ['whose sync is terminating', child({ phase: 'Terminating' }), 'Progressing'],
    [
      'still on the old revision',
      child({ spec: { destination, source: { ...source, targetRevision: 'v2' } } }),
      'Progressing',
    ],
    [
      'still on the old destination',
      child({ spec: { source, destination: { ...destination, namespace: 'new' } } }),
      'Progressing',
    ],
    [
      'with a source not compared yet',
      child({ spec: { destination, sources: [source, source] }, comparedTo: { destination, sources: [source] } }),
      'Progressing',
    ],
    [
      'with a Helm value newly false',
      child({ spec: withValues({ a: 1, b: false }), comparedTo: withValues({ a: 1 }) }),
      'Progressing',
    ],
    [
      'with a Helm value removed',
      child({ spec: withValues({ a: 1 }), comparedTo: withValues({ a: 1, b: 2 }) }),
      'Progressing',
    ],
    ['degraded on the old spec', child({ health: 'Degraded', spec: withValues({ fix: 1 }) }), 'Progressing'],
    ...['Missing', 'Unknown', 'Suspended', 'Progressing'].map((health) => [health, child({ health }), 'Progressing']),
    ['degraded', child({ health: 'Degraded' }), 'Degraded'],
    ...['Failed', 'Error'].map((phase) => [`whose sync ended in ${phase}`, child({ phase }), 'Degraded']),
  ])('gives the right health for a child (%s)', (_, object, status) => expect(healthOf(object)).toBe(status));

  test.each(FAILED_SYNCS)('gives the right health for a failed sync %s', (_, object, passes) =>
    expect(healthOf(object)).toBe(passes ? 'Healthy' : 'Degraded'),
  );

  test('still requires a child to be synced and healthy when its failed sync is obsolete', () => {
    const [[, { spec, status }]] = FAILED_SYNCS;
    expect(healthOf({ spec, status: { ...status, sync: { ...status.sync, status: 'OutOfSync' } } })).toBe(
      'Progressing',
    );
    expect(healthOf({ spec, status: { ...status, health: { status: 'Degraded' } } })).toBe('Degraded');
  });

  test('gives the right health for every Application that a live Argo CD reported', () => {
    const { files } = JSON.parse(readFileSync(join(PACKAGE_ROOT, 'test/conformance/why-live.json'), 'utf8'));
    const verdicts = Object.entries(files)
      .filter(([path]) => path.endsWith('/status.txt'))
      .flatMap(([path, text]) =>
        documents(text)
          .flatMap((document) => document.items ?? document)
          .filter(({ kind }) => kind === 'Application')
          .map((item) => [`${path.split('/')[0]} ${item.metadata.name}`, healthOf(item)]),
      );
    const having = (status) => verdicts.flatMap(([name, verdict]) => (verdict === status ? name : []));
    expect(having('Healthy')).toEqual([
      ...['a', 'c', 'd'].map((name) => `fail-b-degraded fail-${name}`),
      ...['a', 'b', 'c', 'd'].map((name) => `fail-recovered-but-stuck fail-${name}`),
      ...['b', 'c', 'd'].map((name) => `badwaves-a-cannot-render badwaves-${name}`),
    ]);
    expect(having('Degraded')).toEqual([
      'fail-b-degraded fail-b',
      'fail-recovered-but-stuck fail',
      'pinned-dev-fails pinned-dev-1',
    ]);
    expect(having('Progressing')).toHaveLength(22);
    expect(verdicts).toHaveLength(35);
  });
});
