import { Application, AppOfApps } from 'cdk8s-waves';
import { beforeAll, describe, expect, test } from 'vitest';
import { press, texts, useBrowser } from '../support/browser';
import { folder } from '../support/files';
import { application, source } from '../support/manifests';
import { bundle, child, joined, rollingSet, rollout, root, settings } from '../support/order';
import { answered, cardNamed, DESKTOP, groupNamed, lines, nodeNamed, select, settled } from '../support/page';
import { PACKAGE_ROOT } from '../support/paths';
import { PLATFORM, partition, writeReport } from '../support/report';
import { needs } from '../support/requirements';
import { synth } from '../support/synth';

const configMap = JSON.stringify({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name: 'flags', namespace: 'shop' },
});
const pod = { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'api', namespace: 'shop' } };
const containers = [{ name: 'api', image: 'api:1', envFrom: [{ configMapRef: { name: 'flags' } }] }];

const FILES = {
  'top.yaml': root('top'),
  'top/all.yaml': joined(child('crds', 0), root('infra', 1), child('shop', 2)),
  'infra/all.yaml': joined(child('dns', 0), child('proxy', 1)),
  'flat.yaml': root('flat'),
  'flat/all.yaml': joined(application('config', { path: 'config' }), application('api', { path: 'api' })),
  'config/flags.yaml': configMap,
  'api/pod.yaml': JSON.stringify({ ...pod, spec: { containers } }),
  'web.yaml': rollingSet('web', { dev: 1, qa: 1, prod: 1 }),
  ...bundle('eager', { partitions: [partition('dev', '100%'), partition('qa', 1), partition('prod', 1)] }),
  'hollow/fleet.yaml': 'name: hollow',
  ...bundle('needy', { dependsOn: ['hollow'] }),
  'pausing.yaml': rollout('pausing', { canary: { steps: [{ pause: {} }, { pause: { duration: '5m' } }] } }),
  'switch.yaml': rollout('switch', { blueGreen: { activeService: 'web', autoPromotionEnabled: false } }),
};

describe('in a browser, the answers of the report', needs('chromium'), () => {
  const open = useBrowser();
  let mixed: string;
  let unchecked: string;
  beforeAll(() => {
    mixed = writeReport(folder({ ...settings(), ...FILES }));
    unchecked = writeReport(
      folder({ ...settings({ applicationHealthCheck: false, progressiveSyncs: false }), ...FILES }),
    );
  });
  const inRoot = (name, ...children) => children.map((each) => `${each} in AppOfApps ${name}`);

  test('list all that a failure stops, through waves and through the dependencies of bundles', async () => {
    const page = await open(writeReport(PACKAGE_ROOT, PLATFORM), DESKTOP);
    await select(page, 'cert-manager in AppOfApps addons');
    expect(await answered(page, 'Waits for')).toEqual(inRoot('addons', 'prometheus-operator-crds'));
    expect(await answered(page, 'Holds back')).toEqual(
      inRoot('addons', 'external-dns', 'traefik', 'kube-prometheus-stack'),
    );
    await select(page, 'pilot in FleetBundle metallb');
    expect((await answered(page, 'Holds back')).sort()).toEqual([
      'address-pool',
      'rest in FleetBundle metallb',
      'till',
    ]);
  });

  test('follow a child of a nested root to the later waves of the outer root', async () => {
    const page = await open(mixed, DESKTOP);
    await select(page, 'infra in AppOfApps top');
    await press(page, 'Go to its children');
    await settled(page);
    expect((await answered(page, 'Holds back')).sort()).toEqual([
      ...inRoot('top', 'infra'),
      ...inRoot('infra', 'proxy'),
      ...inRoot('top', 'shop'),
    ]);
  });

  test('name exactly the nodes that stop when the selected one is marked as failing', async () => {
    const page = await open(mixed, DESKTOP);
    const stopped = () =>
      page.locator('.node:is(.blocked, .untouched)').evaluateAll((nodes) => nodes.map(({ ariaLabel }) => ariaLabel));
    for (const mode of ['Update', 'First install']) {
      await press(page, mode);
      const usual = await stopped();
      for (const name of [...inRoot('top', 'crds'), ...inRoot('infra', 'proxy'), 'step 1 in ApplicationSet web']) {
        await select(page, name);
        const said = await answered(page, 'Holds back');
        await press(page, 'Mark as failing');
        expect((await stopped()).filter((each) => !usual.includes(each)).sort()).toEqual(said.sort());
        await press(page, 'Mark as failing');
      }
    }
  });

  test('say that a nested root waits for its wave only on a first install', async () => {
    const page = await open(mixed, DESKTOP);
    await select(page, 'dns in AppOfApps infra');
    expect(await groupNamed(page, 'Waits for').textContent()).toBe('Waits forNothing.');
    await select(page, 'crds in AppOfApps top');
    expect(await groupNamed(page, 'Declared before, but does not hold back').textContent()).toContain(
      'on an update it starts at once',
    );
    expect(await lines(page, 'AppOfApps top')).toContain('loose');
    await press(page, 'First install');
    expect(await lines(page, 'AppOfApps top')).not.toContain('loose');
    expect(await answered(page, 'Holds back')).toContain('dns in AppOfApps infra');
  });

  test('say that nothing waits in a root with no health check, and draw its arrows differently', async () => {
    const page = await open(unchecked, DESKTOP);
    await select(page, 'proxy in AppOfApps infra');
    expect(await groupNamed(page, 'Waits for').textContent()).toBe('Waits forNothing.');
    const declared = 'Declared after, but does not wait for';
    expect(await answered(page, declared)).toEqual(inRoot('infra', 'dns'));
    expect(await groupNamed(page, declared).textContent()).toContain('no health check');
    expect(await lines(page, 'AppOfApps top')).toContain('loose');
    expect(await lines(page, 'AppOfApps top')).not.toContain('holds');
    expect(await groupNamed(page, 'Holds back').textContent()).toBe('Holds backNothing.');
  });

  test('say that a set ignores its steps when progressive syncs are off', async () => {
    const page = await open(unchecked, DESKTOP);
    await select(page, 'all in ApplicationSet web');
    expect(await texts(page, '#selection .reason.warning')).toEqual([expect.stringContaining('its steps are ignored')]);
  });

  test('say that a partition with no limit holds nothing back', async () => {
    const page = await open(mixed, DESKTOP);
    await select(page, 'dev in FleetBundle eager');
    expect(await groupNamed(page, 'Holds back').textContent()).toBe('Holds backNothing.');
    expect(await answered(page, 'Declared before, but does not hold back')).toEqual(['qa in FleetBundle eager']);
  });

  test('say that steps on one branch race, in the card and in the selection', async () => {
    const page = await open(mixed, DESKTOP);
    const race = 'reaches 1 of 5 Applications in order, and up to 3 in a race';
    expect(await cardNamed(page, 'ApplicationSet web').textContent()).toContain(race);
    await select(page, 'step 3 in ApplicationSet web');
    expect(await page.locator('#selection').textContent()).toContain(race);
  });

  test('show an inferred edge with its reason, and do not claim that anything waits for it', async () => {
    const page = await open(mixed, DESKTOP);
    expect(await lines(page, 'AppOfApps flat')).toEqual(['inferred']);
    await select(page, 'api in AppOfApps flat');
    expect(await groupNamed(page, 'Waits for').textContent()).toBe('Waits forNothing.');
    expect(await groupNamed(page, 'Needs resources from').locator('button, p').allTextContents()).toEqual([
      'config',
      'Pod api needs the ConfigMap flags.',
      'The controller does not wait because of this need.',
    ]);
  });

  test('show and wait for a dependency that produces no bundle', async () => {
    const page = await open(mixed, DESKTOP);
    await select(page, 'needy');
    expect(await texts(page, '[aria-label="Waits for"] button')).toEqual(['hollow produces no bundle']);
    expect(await cardNamed(page, 'FleetBundle needy').locator('.badge').first().textContent()).toBe('stalled');
  });

  test('show and wait for an Application from another repository', async () => {
    const { root: project } = synth((app) => {
      new Application(new AppOfApps(app, 'top'), 'reports', { source, dependsOn: [Application.fromName('warehouse')] });
    });
    const page = await open(writeReport(project), DESKTOP);
    await press(page, 'warehouse is failing');
    expect(await texts(page, '.node.untouched .label')).toEqual(['reports']);
    await select(page, 'reports in AppOfApps top');
    expect(await answered(page, 'Waits for')).toEqual(inRoot('top', 'warehouse'));
  });

  test('show the real steps and pauses of a canary with no weight, and of a manual blue/green', async () => {
    const page = await open(mixed, DESKTOP);
    for (const name of ['Rollout pausing', 'Rollout switch']) {
      const card = cardNamed(page, name);
      expect(await card.locator('.heading .badge').textContent()).toBe('awaits approval');
      expect(await card.locator('.message').textContent()).toContain('until a person promotes it');
      expect(await card.locator('.steps .badge').count()).toBe(1);
    }
    expect(await cardNamed(page, 'Rollout pausing').locator('.steps').textContent()).toContain('5m');
    await press(page, 'Approve switch/preview');
    expect(await cardNamed(page, 'Rollout switch').locator('.heading .badge').textContent()).toBe(
      'complete in 2 rounds',
    );
  });

  test('give what is declared, to any depth, where the clusters are not known', async () => {
    const page = await open(
      writeReport(
        folder({ ...bundle('a'), ...bundle('b', { dependsOn: ['a'] }), ...bundle('c', { dependsOn: ['b'] }) }),
      ),
    );
    await nodeNamed(page, 'a').click();
    await settled(page);
    expect(await answered(page, 'Declared before, not simulated')).toEqual(['b', 'c']);
    expect(await groupNamed(page, 'Holds back').count()).toBe(0);
    expect(await lines(page, 'Fleet bundles')).toEqual(['unknown', 'unknown']);
  });
});
