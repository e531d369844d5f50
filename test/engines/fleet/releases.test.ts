import {
  FleetBundle,
  FleetRepo,
  hold,
  Inventory,
  lint,
  plan,
  promote,
  resume,
  rollback,
  simulate,
  status,
} from 'cdk8s-waves';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { listOf } from '../../support/argo-stand-in';
import { waves } from '../../support/cli';
import { filesIn, folder, write } from '../../support/files';
import { documents, helm } from '../../support/manifests';
import { appFiles, inventoryOf, reasonsOf } from '../../support/releases';
import { failure, synth } from '../../support/synth';

afterEach(() => vi.unstubAllEnvs());

const CLUSTERS = ['dev-1', 'dev-2', 'prod-1', 'prod-2', 'prod-3'];
const GATED = { dev: {}, prod: { manual: true, maxUpdate: 2 } };
const bundles = (version, props = 'releases', steps = GATED) =>
  appFiles(
    `const edge = new w.FleetRepo(app, 'edge');
for (const name of ['till', 'scale']) new w.FleetBundle(edge, name, { strategy, helm: { ...helm, version: '${version}' }, ${props} });`,
    steps,
    CLUSTERS,
  );
const unitOf = (cwd, name = 'till') => plan({ cwd, only: [name], render: false }).rollouts[0];
const fleetYamlOf = (cwd) => documents(filesIn(cwd)['dist/edge/till/fleet.yaml'])[0];

test('one command approves several bundles, and a digest stays approved, so that going back opens the gate', () => {
  const cwd = folder(bundles('1.0.0'));
  promote({ cwd, init: true });
  const { digest } = unitOf(cwd).gate;
  expect(promote({ cwd, names: ['till', 'sc*'], approve: ['prod'] }).moves).toMatchObject([
    { name: 'scale', targets: ['prod-1', 'prod-2', 'prod-3'] },
    { name: 'till', to: digest, remaining: 0 },
  ]);
  expect(waves(write(cwd, bundles('1.1.0')), 'synth').stdout).toContain(
    'To approve it, run: waves promote till --approve prod',
  );
  promote({ cwd, names: ['till'], approve: ['prod'] });

  const { notes, waits } = rollback({ cwd, name: 'till' });
  expect(notes).toEqual([expect.stringContaining('will not pass a gate again')]);
  expect(waits[0].next).toContain('revert the commit');
  expect(reasonsOf(promote({ cwd, names: ['till'], approve: ['prod'], dryRun: true }))).toEqual(['rolled-back']);
  expect(unitOf(cwd).gate).toBeDefined();
  waves(write(cwd, bundles('1.0.0')), 'synth');
  expect(unitOf(cwd).gate).toBeUndefined();
  expect(rollback({ cwd, name: 'till', dryRun: true }).files).toEqual([]);

  promote({ cwd: write(cwd, bundles('1.2.0')), names: ['till'], unchecked: true, allAtOnce: true });
  expect(filesIn(cwd)['releases.yaml']).toMatch(/skipped:\n +v1-\w+: all-at-once/);
});

test('--init takes over the gates that are open, also if `approved` is removed in the same change', () => {
  const cwd = folder(bundles('1.0.0', ''));
  waves(cwd, 'synth');
  waves(write(cwd, bundles('1.0.0', `approved: { prod: '${unitOf(cwd).gate.digest}' }`)), 'synth');
  const manifests = () => Object.entries(filesIn(cwd)).filter(([path]) => path.startsWith('dist/edge'));
  const before = manifests();
  promote({ cwd: write(cwd, bundles('1.0.0')), init: true });
  expect(manifests()).toEqual(before);
  expect([unitOf(cwd).gate, unitOf(cwd, 'scale').gate?.step]).toEqual([undefined, 'prod']);
});

test('a hold leaves clusters out of every partition, without a finding', () => {
  const cwd = folder(bundles('1.0.0', 'releases', { dev: {}, prod: {} }));
  promote({ cwd, init: true });
  const holding = (clusters) => ({ cwd, names: ['till'], clusters, reason: 'stocktaking' });
  expect(() => hold(holding('prod-1'))).toThrow('can leave out clusters only by one label');
  expect(() => hold(holding('env=dev'))).toThrow('Fleet skips an empty partition');
  expect(hold(holding('odd=false')).findings).toEqual([]);
  expect(unitOf(cwd)).toMatchObject({
    unmatched: [],
    held: [{ targets: ['dev-2', 'prod-2'] }],
    steps: [{ targets: ['dev-1'] }, {}, { targets: ['prod-1', 'prod-3'] }],
  });
  expect(lint({ cwd, render: false }).findings).toEqual([]);
  resume({ cwd, names: ['till'] });
  expect(fleetYamlOf(cwd).rolloutStrategy.partitions[0].clusterSelector).toEqual({ matchLabels: { env: 'dev' } });
});

test('a hold cannot leave a step with no more clusters than it tolerates', () => {
  const cwd = folder(bundles('1.0.0', 'releases', { dev: { tolerate: 1 }, prod: {} }));
  promote({ cwd, init: true });
  expect(() => hold({ cwd, names: ['till'], clusters: 'odd=true', reason: 'a' })).toThrow('would tolerate all 1');
});

test('a soak keeps the next step out of the partitions until a status has shown the step ready for that long', () => {
  const steps = { dev: { soak: '1h' }, prod: {} };
  const cwd = folder(bundles('1.0.0', 'releases', steps));
  promote({ cwd, init: true });
  expect(simulate({ cwd, only: ['till'] }).rollouts[0].outcome).toBe('complete');
  const at = (time, labels = fleetYamlOf(cwd).labels) => {
    const deploymentOn = (cluster) => ({
      apiVersion: 'fleet.cattle.io/v1alpha1',
      kind: 'BundleDeployment',
      metadata: {
        name: 'till',
        labels: { ...labels, 'fleet.cattle.io/bundle-name': 'till', 'fleet.cattle.io/cluster': cluster },
      },
      spec: { deploymentID: 'a' },
      status: { appliedDeploymentID: 'a', ready: true, nonModified: true },
    });
    vi.stubEnv('WAVES_NOW', `2020-01-05T${time}:00Z`);
    return {
      cwd: write(cwd, { 'status.txt': listOf(CLUSTERS.map(deploymentOn)) }),
      names: ['till'],
      status: 'status.txt',
    };
  };
  expect(status(at('08:00', {})).units[0].waits).toMatchObject([{ reason: 'updating', targets: ['dev-1', 'dev-2'] }]);
  expect(promote(at('09:00'))).toMatchObject({ moves: [], waits: [{ reason: 'soak' }] });
  expect(status(at('09:59')).units[0].ready).toEqual([]);
  write(cwd, bundles('1.1.0', 'releases', steps));
  expect(promote({ ...at('09:59'), dryRun: true }).notes[0]).toContain('was replaced while it soaked');
  write(cwd, bundles('1.0.0', 'releases', steps));
  expect(promote(at('10:00')).moves).toMatchObject([{ step: 'prod', targets: ['prod-1', 'prod-2', 'prod-3'] }]);
  expect(unitOf(cwd).gate).toBeUndefined();
});

describe('tolerate without releases', () => {
  const shops = ['pilot-1', 'pilot-2', 'pilot-3', 'pilot-4', 'shop-1', 'shop-2'];
  const withPilot = (pilot) => (app) => {
    new Inventory(app, 'clusters', JSON.parse(inventoryOf(shops)));
    const steps = [{ name: 'pilot', select: { env: 'pilot' }, ...pilot }, { name: 'rest' }];
    new FleetBundle(new FleetRepo(app, 'edge'), 'till', { helm, strategy: { steps } });
  };

  test.each([1, '25%'])("of %j is the barrier's limit, so one offline shop stops nothing and two do", (tolerate) => {
    const { root: cwd, read, stderr } = synth(withPilot({ maxUpdate: 2, tolerate }));
    expect(stderr).toBe('');
    expect(read('edge/till/fleet.yaml').rolloutStrategy.partitions.map(({ maxUnavailable }) => maxUnavailable)).toEqual(
      [2, tolerate, undefined],
    );
    expect(waves(cwd, 'plan').stdout).toContain('2 at a time; tolerates 1');
    const untouched = (...offline) => simulate({ cwd, offline }).rollouts[0].untouched;
    expect(untouched('pilot-1')).toEqual([]);
    expect(untouched('pilot-3', 'pilot-4')).toEqual(['shop-1', 'shop-2']);
    expect(lint({ cwd, render: false }).findings).toEqual([]);
  });

  test.each([
    [{ maxUpdate: '50%', tolerate: 2 }, 'not below the 2 that it updates at a time'],
    [{ tolerate: 4 }, 'tolerates 4 of its 4 clusters'],
    [
      { select: undefined, clusters: ['pilot-1', 'pilot-2'], tolerate: 1 },
      'cannot both name its clusters and tolerate some',
    ],
    [{ soak: '1h' }, 'cannot keep without releases'],
  ])('refuses %j', (pilot, message) => {
    expect(failure(withPilot(pilot))).toContain(message);
  });
});
