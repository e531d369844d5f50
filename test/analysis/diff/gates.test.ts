import { diff, FleetBlueGreen, FleetBundle, FleetRepo, Inventory } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { claim, compare, deployment, fatesIn, rulesIn } from '../../support/diff';
import { folder, write } from '../../support/files';
import { commit } from '../../support/git';
import { clusters, helm } from '../../support/manifests';
import { configMap, documents } from '../../support/rendering';
import { synth } from '../../support/synth';

const STEPS = [
  { name: 'dev', select: { env: 'dev' } },
  { name: 'qa', select: { env: 'qa' }, manual: true },
  { name: 'prod', select: { env: 'prod' }, manual: true, maxUpdate: 1 },
];
const CLUSTERS = clusters({ dev: 1, qa: 1, prod: 3 });

function outputOf(define, inventory = CLUSTERS) {
  const { files, state } = synth((app) => {
    new Inventory(app, 'clusters', { clusters: inventory });
    define(new FleetRepo(app, 'edge'));
  });
  const side = Object.fromEntries(Object.entries(files).map(([path, text]) => [`dist/${path}`, text]));
  return { side, digest: state.objects['edge/web/fleet.yaml']?.gate?.digest };
}

/** The output for one version of the bundle, with the named gates approved. */
function release(tag, approvedSteps = [], props = {}, inventory = CLUSTERS) {
  const files = { 'a.yaml': documents(deployment('web', tag)) };
  const define = (approved) => (repo) => {
    new FleetBundle(repo, 'web', { strategy: { steps: STEPS }, files, approved, ...props });
    new FleetBundle(repo, 'other', { files: { 'a.yaml': documents(configMap('a')) } });
  };
  const { digest } = outputOf(define(), inventory);
  return outputOf(define(Object.fromEntries(approvedSteps.map((step) => [step, digest]))), inventory).side;
}

const ALL = ['qa', 'prod'];
const bundleIn = ({ changes }) => changes.find(({ name }) => name === 'web');

describe('a bundle with gates', () => {
  test('without an inventory, it is not said that no cluster moves or waits', () => {
    const unlisted = (tag) =>
      synth((app) => {
        const files = { 'a.yaml': documents(deployment('web', tag)) };
        new FleetBundle(new FleetRepo(app, 'edge'), 'web', { strategy: { steps: STEPS }, files });
      }).files;
    const inOutput = (files) => Object.fromEntries(Object.entries(files).map(([path, text]) => [`dist/${path}`, text]));
    expect(compare(inOutput(unlisted('1.8.0')), inOutput(unlisted('1.9.0'))).print()).toContain(
      'web: an unknown number of clusters will move now, and an unknown number of clusters will wait at the gate',
    );
  });

  test('a release says which clusters move and which wait, and removes no partition', () => {
    const result = compare(release('1.8.0', ALL), release('1.9.0'));
    expect(bundleIn(result)).toMatchObject({
      gate: { updated: ['dev-1'], waiting: ['prod-1', 'prod-2', 'prod-3', 'qa-1'], waitsAt: 'qa', approved: [] },
      controls: [{ what: 'gate' }],
      moves: [],
    });
    expect(result.print()).toMatch(
      /web: 1 cluster \(dev-1\) will move now, and 4 clusters .* will wait at the gate of partition "qa"/,
    );
  });

  test('an approval says what it releases, and to how many', () => {
    const result = compare(release('1.9.0', ['qa']), release('1.9.0', ALL));
    expect(result).toMatchObject({
      verdict: 'changes',
      findings: [],
      unknown: [expect.stringContaining('last approval')],
    });
    expect(bundleIn(result).gate).toMatchObject({
      approved: ['prod'],
      released: ['prod-1', 'prod-2', 'prod-3'],
      approvedAtOnce: false,
    });
    expect(result.print()).toContain(
      'the approval of partition "prod" releases registry.example.com/web 1.9.0 to 3 clusters',
    );
  });

  test('with --base, an approval is compared with the last release that passed its gate', () => {
    const withClaim = { files: { 'a.yaml': documents(deployment('web', '1.7.0'), claim('data')) } };
    const cwd = folder();
    const history = [release('1.7.0', ALL, withClaim), release('1.8.0', ['qa']), release('1.9.0')];
    for (const side of history) commit(write(cwd, side));
    const approve = (steps) => diff({ cwd: write(cwd, release('1.9.0', steps)), base: 'HEAD' });
    expect(approve(['qa'])).toMatchObject({
      verdict: 'changes',
      unknown: [],
      changes: [{ versions: [{ before: '1.8.0', after: '1.9.0', targets: ['web/qa-1'] }] }],
    });
    commit(cwd);
    const result = approve(ALL);
    expect(result).toMatchObject({
      verdict: 'deletes',
      changes: [{ versions: [{ before: '1.7.0', after: '1.9.0' }] }],
    });
    expect(fatesIn(result)).toEqual({ 'Deployment web': 'changed', 'PersistentVolumeClaim data': 'pruned' });
  });

  test('an approval of the first gate leaves the clusters of the second waiting', () => {
    expect(bundleIn(compare(release('1.9.0'), release('1.9.0', ['qa']))).gate).toMatchObject({
      released: ['qa-1'],
      waitsAt: 'prod',
      waiting: ['prod-1', 'prod-2', 'prod-3'],
    });
  });

  test('a release and its approval in one commit says so', () => {
    const result = compare(release('1.8.0', ALL), release('1.9.0', ALL));
    expect(bundleIn(result).gate).toMatchObject({ approvedAtOnce: true, approved: ALL, waiting: [] });
    expect(result.print('markdown').split('<details>')[0]).toContain('both a release and its approval');
  });

  test('a cluster that changes step is shown, also when a gate is approved in the same commit', () => {
    const relabelled = CLUSTERS.map((cluster) =>
      cluster.name === 'prod-1' ? { ...cluster, labels: { env: 'dev' } } : cluster,
    );
    expect(bundleIn(compare(release('1.9.0'), release('1.9.0', ALL, {}, relabelled))).moves).toMatchObject([
      { targets: ['prod-1'], from: 'partition "prod"', to: 'partition "dev"' },
    ]);
  });

  test('keepResources protects only the clusters that it has reached', () => {
    const without = outputOf(
      (repo) => new FleetBundle(repo, 'other', { files: { 'a.yaml': documents(configMap('a')) } }),
    ).side;
    const removal = (approved) => compare(release('1.8.0', approved, { keepResources: true }), without);
    const early = removal(['qa']);
    expect(early).toMatchObject({
      verdict: 'deletes',
      findings: [{ message: expect.stringContaining('waits at a gate') }],
    });
    expect(bundleIn(early).deleted.flatMap(({ name, cascades }) => (cascades ? name : []))).toEqual([
      'prod-1',
      'prod-2',
      'prod-3',
    ]);
    expect(removal(ALL).verdict).toBe('changes');
  });
});

test('updating a colour and switching to it in one commit warns, and doing one at a time does not', () => {
  const side = (live, version) =>
    outputOf(
      (repo) =>
        new FleetBlueGreen(repo, 'till', {
          live,
          blue: { helm },
          green: { helm: { ...helm, version } },
          defaultNamespace: 'till',
          ports: [{ port: 80 }],
        }),
    ).side;
  const [start, updated, switched] = [side('blue', '1.0.0'), side('blue', '2.0.0'), side('green', '2.0.0')];
  expect(compare(start, switched).findings).toMatchObject([
    { rule: 'change/unordered', message: 'this change both updates till-green and switches till over to it' },
  ]);
  expect([compare(start, updated), compare(updated, switched)].map(rulesIn)).toEqual([[], []]);
});
