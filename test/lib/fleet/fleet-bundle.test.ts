import { ApiObject, JsonPatch } from 'cdk8s';
import { FleetBundle, FleetRepo, Inventory } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { folder } from '../../support/files';
import { clusters, helm } from '../../support/manifests';
import { canaryFirst, defineBundle, fleetYamlOf, partitionLimits, step } from '../../support/strategies';
import { failure, synth } from '../../support/synth';

describe('on Fleet', () => {
  test('each step but the last is followed by its barrier', () => {
    const fleet = fleetYamlOf({ strategy: canaryFirst });
    expect(partitionLimits(fleet)).toEqual([
      ['canary', 1],
      ['canary-done', 0],
      ['prod', '25%'],
    ]);
    expect(fleet.rolloutStrategy.partitions[1].clusterSelector).toEqual(
      fleet.rolloutStrategy.partitions[0].clusterSelector,
    );
    expect(fleet.name).toBe('web');
  });

  test('clusters listed by name are updated in batches no larger than the limit', () => {
    const fleet = fleetYamlOf({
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
    expect(failure(defineBundle({ strategy }))).toContain('cannot leave out prod-1');
    const key = 'management.cattle.io/cluster-display-name';
    const { read } = synth((app) => {
      new Inventory(app, 'i', {
        clusters: clusters({ prod: 4 }).map((cluster) => ({
          ...cluster,
          labels: { ...cluster.labels, [key]: cluster.name },
        })),
      });
      defineBundle({ strategy })(app);
    });
    expect(read('edge/web/fleet.yaml').rolloutStrategy.partitions[2].clusterSelector.matchExpressions).toEqual([
      { key, operator: 'NotIn', values: ['prod-1'] },
    ]);
  });

  describe('a gate', () => {
    const strategy = { steps: [step('dev'), step('qa', { manual: true }), step('prod')] };
    const digestOf = (props) =>
      synth(defineBundle({ strategy, ...props })).state.objects['edge/web/fleet.yaml'].gate.digest;

    test('stays closed until its digest is approved, and closes again for the next release', () => {
      const { read, stderr } = synth(defineBundle({ strategy }));
      expect(partitionLimits(read('edge/web/fleet.yaml'))).toEqual([['dev', undefined]]);
      const approved = { qa: digestOf({}) };
      expect(stderr).toContain(`approved: { qa: '${approved.qa}' }`);
      expect(partitionLimits(fleetYamlOf({ strategy, approved })).map(([name]) => name)).toEqual([
        'dev',
        'dev-done',
        'qa',
        'qa-done',
        'prod',
      ]);
      expect(partitionLimits(fleetYamlOf({ strategy, approved, helm: { ...helm, version: '1.0.1' } }))).toHaveLength(1);
    });

    test('has a digest that later releases of waves must keep', () =>
      expect(digestOf({})).toMatchInlineSnapshot(`"v1-d66f2b6a9d88747d"`));

    test('has a digest that changes with the content, but not with comments or the strategy', () => {
      const files = (text) => ({ helm: undefined, files: { 'a.yaml': text } });
      expect(digestOf(files('a: 1 # one\r\n'))).toBe(
        digestOf({ ...files('a: 1\n'), strategy: { steps: [step('qa', { manual: true })] } }),
      );
      expect(digestOf(files('a: 2\n'))).not.toBe(digestOf(files('a: 1\n')));
    });

    test('on the first step pauses the bundle', () =>
      expect(fleetYamlOf({ strategy: { steps: [step('dev', { maxUpdate: 0 })] } }).paused).toBe(true));

    test.each([
      { helm: { ...helm, version: '^1.0.0' } },
      { helm: { ...helm, version: undefined } },
      { helm: undefined, kustomization: { resources: ['https://git.example.com/base?ref=main'] } },
    ])('is rejected on content that is not pinned: %j', (props) =>
      expect(failure(defineBundle({ strategy, ...props }))).toContain('can change while the digest stays the same'),
    );
  });

  test('a bundle contains objects, a kustomization or a copied folder', () => {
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
    expect(fleetYamlOf({ clusters: { gpu: 'yes' } }, { clusters: { site: 'shop' } }).overrideTargets).toEqual([
      { clusterSelector: { matchLabels: { site: 'shop', gpu: 'yes' } } },
    ]);
  });

  test("Fleet's own settings are checked and passed on", () => {
    const rolloutStrategy = {
      autoPartitionSize: '10%',
      autoPartitionThreshold: 2,
      maxUnavailable: 2,
      maxUnavailablePartitions: 0,
      maxNew: 10,
    };
    expect(fleetYamlOf({ rolloutStrategy }).rolloutStrategy).toEqual(rolloutStrategy);
    expect(failure(defineBundle({ rolloutStrategy: { maxUnavailable: 'ten' } }))).toContain('[fleet/limit]');
    expect(failure(defineBundle({ rolloutStrategy, strategy: canaryFirst }))).toContain('has both a strategy and');
  });

  test.each([
    [{ helm: undefined }, 'has nothing to deploy'],
    [{ files: { '../x': '' } }, 'has a file named "../x"'],
    [{ approved: { qa: 'x' } }, 'not a manual step'],
    [{ strategy: { ...canaryFirst, deletionOrder: 'Reverse' } }, 'Fleet has no deletion order'],
    [{ dependsOn: [{ names: ['web'] }] }, 'web -> web'],
  ])('a bundle with %j is rejected', (props, message) => expect(failure(defineBundle(props))).toContain(message));
});
