// What the resources of several targets say together: who shares one, and who needs one from whom.
import { why } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { json, waves } from '../support/cli';
import { folder } from '../support/files';
import { app, configMap, crd, documents, findingsOf, inWave, OWN, object, repos, setOf } from '../support/rendering';
import { program } from '../support/synth';

const SETTINGS = { 'waves.yaml': `repos: { "${OWN}": . }\ninstalled: { applicationHealthCheck: true }` };
const under = (...children) => ({
  'root.yaml': documents(app('root', { path: 'apps' })),
  'apps/all.yaml': documents(...children),
});
const severities = (files, rule, options) => findingsOf(files, rule, options).map(({ severity }) => severity);

const gitRepo = object('fleet.cattle.io/v1alpha1', 'GitRepo', 'edge', {
  spec: { repo: OWN, paths: ['*'], targets: [{ clusterSelector: {} }] },
});
const FLEET = {
  'repo.yaml': documents(gitRepo),
  'clusters.yaml': 'clusters: [{ name: a }, { name: b }]',
  'waves.yaml': 'inventory: clusters.yaml',
};

describe('resource/shared', () => {
  const WEB = { 'web/a.yaml': documents(configMap('a'), configMap('b')) };
  const [one, two] = ['one', 'two'].map((name) => app(name, { path: 'web' }));

  test('is one finding for all the resources and clusters of two sets', () => {
    const files = {
      ...under(setOf('one', ['a', 'b', 'c'], { path: 'web' }), setOf('two', ['b', 'c'], { path: 'web' })),
      ...WEB,
    };
    expect(findingsOf(files, 'resource/')).toMatchObject([
      {
        severity: 'warning',
        message: 'one-b and two-b both deploy ConfigMap a, ConfigMap b to b; the same happens on c',
      },
    ]);
  });

  test.each([
    ['under different roots', { 'one.yaml': documents(one), 'two.yaml': documents(two), ...WEB }, ['info']],
    ['on different clusters', { ...under(setOf('one', ['a', 'b'], { path: 'web' })), ...WEB }, []],
    ['a CRD', { ...under(one, two), 'web/a.yaml': documents(crd('Queue')) }, []],
    [
      'a hook',
      {
        ...under(one, two),
        'web/a.yaml': documents(
          object('batch/v1', 'Job', 'a', { metadata: { annotations: { 'helm.sh/hook': 'pre-install' } } }),
        ),
      },
      [],
    ],
    [
      'a kind without a namespace, from two namespaces',
      {
        ...under(one, app('two', { path: 'web' }, { destination: { name: 'in-cluster', namespace: 'other' } })),
        'web/a.yaml': documents(object('rbac.authorization.k8s.io/v1', 'ClusterRole', 'a')),
      },
      ['warning'],
    ],
    [
      'the local clusters of one Argo CD for each cluster',
      {
        'set.yaml': documents(setOf('hub', ['a', 'b'], { path: '{{cluster}}' })),
        'a/one.yaml': documents(one),
        'b/two.yaml': documents(two),
        ...WEB,
      },
      [],
    ],
    [
      'two bundles',
      { ...FLEET, 'one/a.yaml': documents(configMap('a')), 'two/a.yaml': documents(configMap('a')) },
      ['warning'],
    ],
  ])('%s', (_, files, expected) => expect(severities(files, 'resource/')).toEqual(expected));
});

describe('graph/undeclared', () => {
  const queue = object('example.com/v1', 'Queue', 'orders');
  const CONTENTS = { 'operator/crd.yaml': documents(crd('Queue')), 'queues/a.yaml': documents(queue) };
  const child = (name, wave, spec = {}) => app(name, { path: name }, { metadata: inWave(wave), ...spec });
  const ordered = (operator, queues) => ({
    ...under(child('operator', operator), child('queues', queues)),
    ...CONTENTS,
  });
  const pod = object('v1', 'Pod', 'a', { spec: { serviceAccountName: 'runner' } });
  const namespace = object('v1', 'Namespace', 'shop');

  test.each([
    ['backwards, with a health check', { ...ordered(2, 1), ...SETTINGS }, ['error']],
    ['backwards, with no wait', ordered(2, 1), ['info']],
    ['in order', { ...ordered(1, 2), ...SETTINGS }, []],
    [
      'a ServiceAccount',
      {
        ...ordered(2, 1),
        ...SETTINGS,
        'operator/crd.yaml': documents(object('v1', 'ServiceAccount', 'runner')),
        'queues/a.yaml': documents(pod),
      },
      ['error'],
    ],
    [
      'a Namespace that an earlier target has the controller create',
      {
        ...under(
          child('first', 0, { syncPolicy: { syncOptions: ['CreateNamespace=true'] } }),
          child('queues', 1),
          child('operator', 2),
        ),
        ...SETTINGS,
        'first/a.yaml': documents(configMap('first')),
        'queues/a.yaml': documents(configMap('a')),
        'operator/a.yaml': documents(namespace),
      },
      [],
    ],
    [
      'a root with a kind that its own child installs',
      { ...under(child('operator', -1), queue), ...CONTENTS },
      ['error'],
    ],
    [
      'the same, with SkipDryRunOnMissingResource',
      {
        ...under(child('operator', -1), {
          ...queue,
          metadata: {
            name: 'a',
            annotations: { 'argocd.argoproj.io/sync-options': 'SkipDryRunOnMissingResource=true' },
          },
        }),
        ...CONTENTS,
      },
      [],
    ],
    [
      'a CRD on another cluster',
      {
        ...under(child('operator', 2, { destination: { name: 'other' } }), child('queues', 1)),
        ...CONTENTS,
        ...SETTINGS,
      },
      [],
    ],
    ['bundles with no order', { ...FLEET, ...CONTENTS }, ['info']],
    ['bundles in order', { ...FLEET, ...CONTENTS, 'queues/fleet.yaml': 'dependsOn: [{ name: edge-operator }]' }, []],
    [
      'bundles that are backwards',
      { ...FLEET, ...CONTENTS, 'operator/fleet.yaml': 'dependsOn: [{ name: edge-queues }]' },
      ['error'],
    ],
  ])('%s', (_, files, expected) => expect(severities(files, 'graph/undeclared')).toEqual(expected));

  test('between constructs it is a warning, whose fix is the dependsOn that ends it', () => {
    const synth = (operator, queues) => {
      const body = `const root = new w.AppOfApps(app, 'root');
const at = (path) => ({ source: { ...source, path }, destination: { namespace: path } });
let operator, queues;
${operator ? `queues = new w.Application(root, 'queues', at('queues'));` : ''}
operator = new w.Application(root, 'operator', { ...at('operator'), ${operator} });
${operator ? '' : `queues = new w.Application(root, 'queues', { ...at('queues'), ${queues} });`}`;
      const result = json(
        folder({ ...program(body), ...CONTENTS, 'waves.yaml': 'installed: { applicationHealthCheck: true }' }),
        'synth',
      );
      return result.findings.filter(({ rule }) => rule === 'graph/undeclared');
    };
    expect(synth('', '')).toMatchObject([
      { severity: 'warning', file: 'main.js', fix: 'add `dependsOn: [operator]` to queues' },
    ]);
    expect(synth('', 'dependsOn: [operator]')).toEqual([]);
    // A program that synthesized before still does.
    expect(synth('dependsOn: [queues]', '')).toMatchObject([
      {
        severity: 'warning',
        message: expect.stringContaining('but operator waits for queues'),
        fix: expect.stringMatching(/if operator depends on queues, remove that$/),
      },
    ]);
  });

  test.each([
    ['Application', (name) => `new w.AppOfApps(app, '${name}-root')`, 'put both under one AppOfApps, and add'],
    ['ApplicationSet', () => 'chart', 'make both components of one ApplicationStack, and add'],
  ])('where a dependsOn alone cannot order two of the kind %s, the fix says what comes first', (kind, scopeOf, fix) => {
    const declare = (name) =>
      `new w.${kind}(${scopeOf(name)}, '${name}', { source: { ...source, path: '${name}' }, destination: { namespace: '${name}' } });`;
    const body = `new w.Inventory(app, 'clusters', { clusters: [{ name: 'a', server: 'https://a.example.com' }] });
const chart = new (require('cdk8s').Chart)(app, 'apps');
${declare('operator')}\n${declare('queues')}`;
    const { findings } = json(folder({ ...program(body), ...CONTENTS }), 'synth');
    expect(findings.filter(({ rule }) => rule === 'graph/undeclared')).toMatchObject([
      { fix: `${fix} \`dependsOn: [operator]\` to queues` },
    ]);
  });

  test('every cluster of a bundle is named, also where they get the same resources', () => {
    const files = { ...FLEET, ...CONTENTS };
    expect(findingsOf(files, 'graph/undeclared')).toMatchObject([
      { message: expect.stringMatching(/^edge-queues\/a needs .* the same goes for edge-queues\/b$/) },
    ]);
    const { explanations } = why({ cwd: folder(files), repos, name: 'b' });
    expect(explanations.flatMap(({ inferred = [] }) => inferred)[0].message).toMatch(/^edge-queues\/b needs/);
  });

  test('graph and why show the edge as inferred', () => {
    const cwd = folder({ ...ordered(1, 1), ...SETTINGS });
    const { nodes, edges } = json(cwd, 'graph');
    const label = (id) => nodes.find((node) => node.id === id).label;
    expect(edges.map(({ from, to, inferred }) => [label(from), label(to), inferred])).toEqual([
      ['operator', 'queues', true],
    ]);
    expect(waves(cwd, 'graph').stdout).toContain('-. inferred .->');
    expect(waves(cwd, 'graph', '--format', 'dot').stdout).toContain('style=dashed');
    for (const name of ['queues', 'operator'])
      expect(why({ cwd, repos, name }).explanations).toMatchObject([
        {
          waitsFor: [],
          inferred: [
            {
              message: expect.stringContaining('queues needs the CRD of Queue from operator'),
              at: { file: 'queues/a.yaml' },
            },
          ],
        },
      ]);
  });
});
