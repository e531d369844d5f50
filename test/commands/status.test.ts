import { status, why } from 'cdk8s-waves';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { listOf } from '../support/argo-stand-in';
import { waves } from '../support/cli';
import { folder } from '../support/files';
import { application } from '../support/manifests';
import { APPROVE_QA, chartAt, inventoryOf, runningSet, setText } from '../support/releases';

describe('of a release', () => {
  test('without a live status, it says which release is where', () => {
    const project = runningSet().release('1.1.0');
    for (const options of [APPROVE_QA, {}]) project.argo.settle() && project.promote(options);
    expect(waves(project.root, 'status').stdout).toBe(`ApplicationSet web
  dev   2 Applications  1.1.0 (as declared)
  qa    1 Application   1.1.0
  prod  4 Applications  1.1.0 on 2, 1.0.0 on 2

1 unit: 1 on the way.
`);
    project.argo.settle();
    expect(status(project.saved()).units[0]).toMatchObject({
      stuck: false,
      ready: [{ targets: ['web-prod-3', 'web-prod-4'] }],
    });
    expect(() => status({ cwd: project.root, names: ['wbe'] })).toThrow('did you mean "web"?');
  });

  test('with 600 clusters and 12 units it fits on a screen, and gives each cause once', () => {
    const clusters = ['dev-1', ...Array.from({ length: 599 }, (_, index) => `prod-${index}`)];
    const steps = { dev: {}, prod: { maxUpdate: '50%' } };
    const project = runningSet(steps, clusters);
    const elements = [{ name: 'dev-1', server: 'https://dev-1.example.com', metadata: { labels: { env: 'dev' } } }];
    for (let index = 0; index < 11; index++)
      project.write({
        [`src/app${index}.yaml`]: setText({
          name: `app${index}`,
          source: chartAt('1.0.0'),
          steps,
          spec: { generators: [{ list: { elements } }] },
        }),
      });
    project.init().release('1.1.0').argo.settle();
    project.promote();
    project.argo.fails = () => true;
    project.argo.settle();
    const { stdout } = waves(project.root, 'status', '--status', project.saved().status);
    expect(stdout.split('\n').length).toBeLessThan(20);
    expect(stdout).toContain('web-prod-0 is Degraded; the same for web-prod-1, web-prod-10 and 296 more');
    expect(stdout).toContain('12 units: 1 stuck, 11 healthy.');
  });

  test('it and why see the Applications that the inventory lacks', () => {
    const project = runningSet().write({
      'real.txt': inventoryOf(['dev-1', 'dev-2', 'dev-3', 'qa-1', 'prod-1', 'prod-2', 'prod-3', 'prod-4']),
    });
    project.argo.fails = () => true;
    project.argo.pull('real.txt').settle();
    expect(status(project.saved()).units[0]).toMatchObject({
      unlisted: ['web-dev-3'],
      stuck: true,
      waits: [{ targets: ['web-dev-3'] }],
    });
    expect(why({ ...project.saved(), name: 'web-dev-3' }).explanations).toMatchObject([
      {
        subject: 'web-dev-3, in step "dev" of ApplicationSet web',
        blockedBy: [{}, { message: 'web-dev-3 is Degraded' }],
      },
    ]);
  });
});

describe('the cause', () => {
  beforeEach(() => vi.useFakeTimers({ toFake: ['Date'], now: Date.parse('2027-01-09T23:30:00Z') }));
  afterEach(() => vi.useRealTimers());

  const since = '2027-01-09T21:00:00Z';
  const object = (kind, name, fields, apiVersion = 'argoproj.io/v1alpha1') => ({
    apiVersion,
    kind,
    ...fields,
    metadata: { name, namespace: 'shop', ...fields.metadata },
  });
  const liveApp = (state, name = 'web') =>
    object('Application', name, {
      spec: {
        project: 'shop',
        destination: { name: 'prod-1', namespace: 'shop' },
        syncPolicy: { automated: { selfHeal: true } },
      },
      status: { sync: { status: 'Synced', revision: 'b'.repeat(40) }, health: { status: 'Healthy' }, ...state },
    });
  const OUT_OF_SYNC = { sync: { status: 'OutOfSync', revision: 'b'.repeat(40) } };
  const failedAt = (resource) => ({
    ...OUT_OF_SYNC,
    operationState: {
      phase: 'Failed',
      message: 'one or more objects failed to apply',
      finishedAt: since,
      syncResult: { resources: [{ status: 'SyncFailed', ...resource }] },
    },
  });
  const project = (...syncWindows) => object('AppProject', 'shop', { spec: { syncWindows } });
  const ABORTED = object('Rollout', 'web', {
    status: {
      phase: 'Degraded',
      abort: true,
      abortedAt: since,
      message: 'RolloutAborted: Metric "errors" assessed Failed',
    },
  });

  /** The repository does not have the Application, which `why` must find in the status. */
  const blockers = (items, files = { 'other.yaml': application('other') }, name = 'web') =>
    why({ cwd: folder({ ...files, 'status.txt': listOf(items) }), name, status: 'status.txt', render: false })
      .explanations[0].blockedBy;

  test('is found for an Application that has no root', () => {
    const web = application('web', { metadata: { namespace: 'shop' } });
    const cwd = folder({ 'web.yaml': web, 'status.txt': listOf([liveApp(failedAt({ kind: 'Job', name: 'seed' }))]) });
    expect(status({ cwd, status: 'status.txt', render: false }).units).toMatchObject([{ name: 'web', stuck: true }]);
  });

  test.each([
    [
      'a denied webhook',
      [
        liveApp(
          failedAt({
            kind: 'Deployment',
            name: 'web',
            message: 'admission webhook "policy" denied the request: no latest',
          }),
        ),
      ],
      'denied the request: no latest',
      'argocd app sync web',
    ],
    [
      'a revision that does not resolve',
      [
        liveApp({
          conditions: [{ type: 'ComparisonError', message: "unable to resolve 'v9'", lastTransitionTime: since }],
        }),
      ],
      "unable to resolve 'v9'",
      '--hard-refresh',
    ],
    [
      'an operation on an old commit',
      [
        liveApp({
          ...OUT_OF_SYNC,
          operationState: {
            phase: 'Running',
            message: 'waiting',
            startedAt: since,
            syncResult: { revision: 'a'.repeat(40) },
          },
        }),
      ],
      'is still syncing the old revision aaaaaaa, and applies bbbbbbb only when',
      'argocd app terminate-op web',
    ],
    [
      'a failed analysis',
      [
        liveApp({
          health: { status: 'Degraded', lastTransitionTime: since },
          resources: [{ kind: 'Rollout', name: 'web', namespace: 'shop' }],
        }),
        ABORTED,
      ],
      'Metric "errors" assessed Failed',
      'tree=detailed',
    ],
    [
      'a deny window',
      [
        liveApp(OUT_OF_SYNC),
        project({
          kind: 'deny',
          schedule: '0 22 * * 6',
          duration: '48h',
          timeZone: 'Europe/Berlin',
          clusters: ['prod-*'],
        }),
      ],
      'a sync window of the project shop denies syncs now',
      'argocd proj windows list shop',
    ],
  ])('is quoted for %s, with its age and the next command', (_, items, text, command) => {
    expect(blockers(items)).toMatchObject([
      { message: expect.stringContaining(text), since, next: expect.stringContaining(command) },
    ]);
  });

  test.each([
    [{ kind: 'allow', schedule: '0 9 * * 1-5', duration: '8h', applications: ['*'] }, true],
    [{ kind: 'allow', schedule: '0 23 9 * 1', duration: '1h', applications: ['*'] }, false],
    [{ kind: 'deny', schedule: '0 23 * * *', duration: '30m', applications: ['*'] }, false],
    [
      {
        kind: 'deny',
        schedule: '* * * * *',
        duration: '1h',
        applications: ['web'],
        namespaces: ['other'],
        andOperator: true,
      },
      false,
    ],
    [{ kind: 'deny', schedule: '* * * * *', duration: '1h', applications: ['web'], namespaces: ['other'] }, true],
  ])('the window %j of a project in the repository blocks a sync: %s', (window, blocks) => {
    const [{ message }] = blockers([liveApp(OUT_OF_SYNC)], { 'project.yaml': JSON.stringify(project(window)) });
    expect(message.includes('sync window')).toBe(blocks);
  });

  test('never has the data of a Secret, or a password in a URL', () => {
    const message = 'https://bot:hunter2@git.example.com: error when patching {"data":{"password":"aHVudGVyMg=="}}';
    expect(JSON.stringify(blockers([liveApp(failedAt({ kind: 'Secret', name: 'db', message }))]))).not.toMatch(
      /hunter2|aHVudGVy/,
    );
  });

  test('of a Rollout names the metric and what it measured', () => {
    const run = object('AnalysisRun', 'web-2', {
      metadata: { ownerReferences: [{ kind: 'Rollout', name: 'web' }] },
      status: {
        phase: 'Failed',
        message: 'failed (1) > failureLimit (0)',
        metricResults: [{ name: 'errors', phase: 'Failed', measurements: [{ phase: 'Failed', value: '[0.31]' }] }],
      },
    });
    const rollout = JSON.stringify(object('Rollout', 'web', { spec: { strategy: { canary: {} } } }));
    expect(blockers([ABORTED, run], { 'web.yaml': rollout })).toMatchObject([
      { since, next: expect.stringContaining('kubectl argo rollouts retry rollout web -n shop') },
      { message: expect.stringContaining('the metric "errors" gave "[0.31]"') },
    ]);
  });

  test('of a bundle is what its agent says, or that the agent is gone', () => {
    const fleet = (kind, name, fields) => object(kind, name, fields, 'fleet.cattle.io/v1alpha1');
    const deployment = (cluster, state) =>
      fleet('BundleDeployment', 'web', {
        metadata: { labels: { 'fleet.cattle.io/cluster': cluster } },
        spec: { deploymentID: 'new' },
        status: state,
      });
    const items = [
      deployment('dev-1', {
        conditions: [
          { type: 'Deployed', status: 'False', message: 'chart requires kubeVersion', lastUpdateTime: since },
        ],
      }),
      deployment('dev-9', {}),
      fleet('Cluster', 'dev-9', { status: { agent: { lastSeen: since } } }),
    ];
    const files = {
      'web/fleet.yaml': 'name: web\nhelm: { chart: oci://example.com/web }\n',
      'waves.yaml': 'inventory: c.yaml\n',
      'c.yaml': inventoryOf(['dev-1']),
    };
    expect(blockers(items, files)).toMatchObject([
      { message: 'dev-1 is ErrApplied: "chart requires kubeVersion"', since },
      { message: 'dev-9 has not applied the release (WaitApplied), and its agent has not been seen', since },
    ]);
  });
});
