import { ApiObject, Chart, JsonPatch } from 'cdk8s';
import { ApplicationSet, FleetBundle, FleetRepo, Inventory, RolloutStrategy } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { clusters, failure, folder, helm, source, synth, waves } from './helpers';

const set = (props) => (app) => new ApplicationSet(new Chart(app, 'apps'), 'web', { source, ...props });
const bundle =
  (props, repo = {}) =>
  (app) =>
    new FleetBundle(new FleetRepo(app, 'edge', repo), 'web', { helm, ...props });
const specOf = (props) => synth(set(props)).read('apps.k8s.yaml').spec;
const fleetOf = (props, repo) => synth(bundle(props, repo)).read('edge/web/fleet.yaml');
const step = (name, rest = {}) => ({ name, select: { env: name }, ...rest });
const canaryFirst = {
  steps: [
    { name: 'canary', select: { env: 'prod', canary: 'true' }, maxUpdate: 1 },
    step('prod', { maxUpdate: '25%' }),
  ],
};
const limits = (fleet) => fleet.rolloutStrategy.partitions.map(({ name, maxUnavailable }) => [name, maxUnavailable]);

describe('on Argo CD', () => {
  test('steps never overlap, and their labels are wired into the template', () => {
    const { strategy, template } = specOf({ strategy: canaryFirst });
    expect(strategy.rollingSync.steps[1]).toEqual({
      maxUpdate: '25%',
      matchExpressions: [
        { key: 'env', operator: 'In', values: ['prod'] },
        { key: 'canary', operator: 'NotIn', values: ['true'] },
      ],
    });
    expect(template.metadata.labels).toEqual({
      env: '{{ index .metadata.labels "env" }}',
      canary: '{{ index .metadata.labels "canary" }}',
    });
  });

  test('a gate is maxUpdate 0, and deletionOrder is passed on', () => {
    const { strategy } = specOf({
      strategy: { deletionOrder: 'Reverse', steps: [step('dev'), step('qa', { manual: true }), { name: 'rest' }] },
    });
    expect(strategy.deletionOrder).toBe('Reverse');
    expect(strategy.rollingSync.steps.map(({ maxUpdate }) => maxUpdate)).toEqual([undefined, 0, undefined]);
    expect(strategy.rollingSync.steps[2].matchExpressions).toEqual([
      { key: 'env', operator: 'NotIn', values: ['dev', 'qa'] },
    ]);
  });

  test('all at once emits no strategy on either engine', () => {
    expect(specOf({ strategy: { allAtOnce: true } })).not.toHaveProperty('strategy');
    expect(fleetOf({ strategy: { allAtOnce: true } })).not.toHaveProperty('rolloutStrategy');
  });

  test("the set's own selector helps to keep steps apart", () => {
    const steps = [canaryFirst.steps[0], { name: 'rest' }];
    expect(
      specOf({ clusters: { env: 'prod' }, strategy: { steps } }).strategy.rollingSync.steps[1].matchExpressions,
    ).toEqual([{ key: 'canary', operator: 'NotIn', values: ['true'] }]);
    expect(failure(set({ strategy: { steps } }))).toContain('needs an OR');
  });

  test('a revision must be there for every step, and for no other', () => {
    const report = failure(
      set({ strategy: { steps: [step('dev'), step('prod')] }, revisions: { dev: 'v2', prd: 'v1' } }),
    );
    expect(report).toContain('has no revision for step "prod"');
    expect(report).toContain('did you mean "prod"?');
  });
});

describe('on Fleet', () => {
  test('each step but the last is followed by its barrier', () => {
    const fleet = fleetOf({ strategy: canaryFirst });
    expect(limits(fleet)).toEqual([
      ['canary', 1],
      ['canary-done', 0],
      ['prod', '25%'],
    ]);
    expect(fleet.rolloutStrategy.partitions[1].clusterSelector).toEqual(
      fleet.rolloutStrategy.partitions[0].clusterSelector,
    );
    expect(fleet.name).toBe('web');
  });

  test('named clusters go in batches of the limit', () => {
    const fleet = fleetOf({
      strategy: {
        steps: [
          { name: 'c', clusters: ['a', 'b', 'x'], maxUpdate: 2 },
          { name: 'rest', maxUpdate: 3 },
        ],
      },
    });
    expect(fleet.rolloutStrategy.partitions.map(({ name }) => name)).toEqual([
      'c/a',
      'c/b',
      'c/a-done',
      'c/b-done',
      'c/x',
      'c/x-done',
      'rest',
    ]);
  });

  test('a percentage after named clusters needs a label to leave them out', () => {
    const strategy = { steps: [{ name: 'canary', clusters: ['prod-1'] }, step('prod', { maxUpdate: '50%' })] };
    expect(failure(bundle({ strategy }))).toContain('cannot leave out prod-1');
    const key = 'management.cattle.io/cluster-display-name';
    const { read } = synth((app) => {
      new Inventory(app, 'i', {
        clusters: clusters({ prod: 4 }).map((cluster) => ({
          ...cluster,
          labels: { ...cluster.labels, [key]: cluster.name },
        })),
      });
      bundle({ strategy })(app);
    });
    expect(read('edge/web/fleet.yaml').rolloutStrategy.partitions[2].clusterSelector.matchExpressions).toEqual([
      { key, operator: 'NotIn', values: ['prod-1'] },
    ]);
  });

  describe('a gate', () => {
    const strategy = { steps: [step('dev'), step('qa', { manual: true }), step('prod')] };
    const digestOf = (props) => synth(bundle({ strategy, ...props })).state.objects['edge/web/fleet.yaml'].gate.digest;

    test('holds until its digest is approved, and closes for the next release', () => {
      const { read, said } = synth(bundle({ strategy }));
      expect(limits(read('edge/web/fleet.yaml'))).toEqual([['dev', undefined]]);
      const approved = { qa: digestOf({}) };
      expect(said).toContain(`approved: { qa: '${approved.qa}' }`);
      expect(limits(fleetOf({ strategy, approved })).map(([name]) => name)).toEqual([
        'dev',
        'dev-done',
        'qa',
        'qa-done',
        'prod',
      ]);
      expect(limits(fleetOf({ strategy, approved, helm: { ...helm, version: '1.0.1' } }))).toHaveLength(1);
    });

    test('has a digest that later releases must keep', () =>
      expect(digestOf({})).toMatchInlineSnapshot(`"v1-d66f2b6a9d88747d"`));

    test('has a digest that follows content, but not comments or the strategy', () => {
      const files = (text) => ({ helm: undefined, files: { 'a.yaml': text } });
      expect(digestOf(files('a: 1 # one\r\n'))).toBe(
        digestOf({ ...files('a: 1\n'), strategy: { steps: [step('qa', { manual: true })] } }),
      );
      expect(digestOf(files('a: 2\n'))).not.toBe(digestOf(files('a: 1\n')));
    });

    test('on the first step pauses the bundle', () =>
      expect(fleetOf({ strategy: { steps: [step('dev', { maxUpdate: 0 })] } }).paused).toBe(true));

    test.each([
      { helm: { ...helm, version: '^1.0.0' } },
      { helm: { ...helm, version: undefined } },
      { helm: undefined, kustomization: { resources: ['https://git.example.com/base?ref=main'] } },
    ])('is refused on content that floats: %j', (props) =>
      expect(failure(bundle({ strategy, ...props }))).toContain('can change while the digest stays the same'),
    );
  });

  test('a bundle holds objects, a kustomization or a copied folder', () => {
    const directory = folder({ 'kustomization.yaml': 'resources: [a.yaml]\n', 'a.yaml': 'kind: A\n' });
    const { files, read } = synth((app) => {
      const repo = new FleetRepo(app, 'edge', { groups: [{ name: 'pilot', selector: { pilot: 'true' } }] });
      const inline = new FleetBundle(repo, 'inline', { kustomization: { namePrefix: 'x-' } });
      new ApiObject(inline, 'c', { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'c' } });
      const copied = new FleetBundle(repo, 'copied', {
        directory,
        dependsOn: [{ bundle: inline, acceptedStates: ['Ready', 'Modified'] }, FleetBundle.fromName('far')],
      });
      ApiObject.of(copied).addJsonPatch(JsonPatch.add('/keepResources', true));
    });
    expect(read('edge/inline/kustomization.yaml')).toEqual({ namePrefix: 'x-', resources: ['configmap.c.yaml'] });
    expect(files['edge/copied/a.yaml']).toBe('kind: A\n');
    expect(read('edge/copied/fleet.yaml')).toEqual({
      name: 'copied',
      keepResources: true,
      dependsOn: [{ name: 'far' }, { name: 'inline', acceptedStates: ['Ready', 'Modified'] }],
    });
    expect(read('edge.k8s.yaml').spec).toMatchObject({ paths: ['dist/edge'], targets: [{ clusterSelector: {} }] });
    expect(files['edge.k8s.yaml']).toContain('kind: ClusterGroup');
  });

  test("a bundle's clusters narrow those of its repo", () => {
    expect(fleetOf({ clusters: { gpu: 'yes' } }, { clusters: { site: 'shop' } }).overrideTargets).toEqual([
      { clusterSelector: { matchLabels: { site: 'shop', gpu: 'yes' } } },
    ]);
  });

  test("Fleet's own settings pass through, checked", () => {
    const rolloutStrategy = {
      autoPartitionSize: '10%',
      autoPartitionThreshold: 2,
      maxUnavailable: 2,
      maxUnavailablePartitions: 0,
      maxNew: 10,
    };
    expect(fleetOf({ rolloutStrategy }).rolloutStrategy).toEqual(rolloutStrategy);
    expect(failure(bundle({ rolloutStrategy: { maxUnavailable: 'ten' } }))).toContain('[fleet/limit]');
    expect(failure(bundle({ rolloutStrategy, strategy: canaryFirst }))).toContain('has both a strategy and');
  });

  test.each([
    [{ helm: undefined }, 'has nothing to deploy'],
    [{ files: { '../x': '' } }, 'has a file named "../x"'],
    [{ approved: { qa: 'x' } }, 'no manual step'],
    [{ strategy: { ...canaryFirst, deletionOrder: 'Reverse' } }, 'Fleet has no deletion order'],
    [{ dependsOn: [{ names: ['web'] }] }, 'web -> web'],
  ])('refuses %j', (props, message) => expect(failure(bundle(props))).toContain(message));
});

test.each([-1, 1.5, '5', '0%', '12.5%', '150%', 'ten percent'])('maxUpdate %j is refused', (maxUpdate) => {
  expect(failure((app) => new RolloutStrategy(app, 's', { steps: [step('dev', { maxUpdate })] }))).toContain(
    '[strategy/invalid]',
  );
});

test.each([
  [[step('dev'), step('dev')], 'two steps are named'],
  [[{ name: 'all' }, step('dev')], 'can never select anything'],
  [[step('dev', { maxUpdates: 1 })], 'did you mean "maxUpdate"?'],
  [[{ name: 'a', select: { canary: true } }], 'must be text'],
  [[{ name: 'a', group: 'nope' }], 'whose selector is not known'],
  [[], 'has no steps'],
])('the steps %j are refused', (steps, message) => expect(failure(set({ strategy: { steps } }))).toContain(message));

describe.each([
  ['Argo CD', set],
  ['Fleet', bundle],
])('with an inventory, on %s', (_, define) => {
  const over = (sizes, steps) => (app) => {
    new Inventory(app, 'clusters', { clusters: clusters(sizes) });
    define({ strategy: { steps } })(app);
  };

  test('a cluster in no step is one error', () => {
    const report = failure(over({ dev: 1, lab: 1, prod: 2 }, [step('dev'), step('prod', { manual: true })]));
    expect(report).toMatch(/error: .*in no step.*lab-1/);
    expect(report).toMatch(/\b1 error\b/);
  });

  test('an empty step is a warning', () =>
    expect(synth(over({ dev: 1, prod: 2 }, [step('dev'), step('qa'), step('prod')])).said).toMatch(/warning: .*"qa"/));
});

test.each([
  [
    {
      elements: [
        { name: 'a', server: 'https://a' },
        { name: 'b', url: 'https://b' },
      ],
    },
    'element 2 of ApplicationSet web has no "server"',
  ],
  [
    {
      source: undefined,
      sources: [
        { repoURL: 'a', chart: 'c' },
        { repoURL: 'b', ref: 'v' },
      ],
      strategy: { steps: [{ name: 'all' }] },
      revisions: { all: '1.0.0' },
    },
    'both a chart and a Git source',
  ],
  [{ elements: [{ name: 'a' }], source: { repoURL: 'a', chart: 'c' } }, 'has no targetRevision'],
])('a set with %j is refused', (props, message) => expect(failure(set(props))).toContain(message));

test('a step by name is one step in the plan, and an unknown name is reported', () => {
  const { said, root } = synth((app) => {
    new Inventory(app, 'i', { clusters: clusters({ prod: 4 }) });
    bundle({ strategy: { steps: [{ name: 'canary', clusters: ['prod-1', 'prod-2'] }, { name: 'rest' }] } })(app);
    set({ strategy: { steps: [{ name: 'canary', clusters: ['prod-1', 'prod-22'] }, { name: 'rest' }] } })(app);
  });
  expect(said).toMatch(/names the cluster "prod-22"/);
  expect(said).not.toContain('[fleet/');
  expect(waves(root, 'plan').stdout).toMatch(/1\. +canary\/prod-1.*\n +and +canary\/prod-2.*\n +2\. +rest +2 clusters/);
});
