import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { press, texts, useBrowser } from '../support/browser';
import { folder } from '../support/files';
import { application } from '../support/manifests';
import { child, joined, rollingSet, rollout, root, settings } from '../support/order';
import {
  answered,
  cardNamed,
  DESKTOP,
  expectSimulation,
  groupNamed,
  isInView,
  lines,
  nodeNamed,
  PHONE,
  select,
  settled,
} from '../support/page';
import { PACKAGE_ROOT } from '../support/paths';
import { APPROVE_QA, runningSet } from '../support/releases';
import { writeReport } from '../support/report';
import { needs } from '../support/requirements';

const GATED = { dev: 1, qa: 0, prod: 1 };
const manualSet = JSON.parse(rollingSet('by-hand', {}));
manualSet.spec.strategy = undefined;
manualSet.spec.template.spec.syncPolicy = undefined;

const FILES = {
  'roots.yaml': joined(root('east'), root('west'), root('twice'), root('faulty')),
  'east/all.yaml': joined(child('db', 0), rollingSet('web', GATED, 1)),
  'west/all.yaml': joined(child('db', 0), rollingSet('web', GATED, 1)),
  'twice/all.yaml': joined(rollingSet('cache', { dev: 1, qa: 1, prod: 1 }, 0), child('api', 1), child('cache', 2)),
  'faulty/all.yaml': application('lost', { path: 'no-such-folder', syncPolicy: { automated: {} } }),
  'by-hand.yaml': JSON.stringify(manualSet),
  'switch.yaml': rollout('switch', {
    blueGreen: { activeService: 'web', prePromotionAnalysis: { templates: [{ templateName: 'errors' }] } },
  }),
};

const HEALTH_ONLY_CHECK = JSON.stringify({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name: 'argocd-cm', namespace: 'argocd' },
  data: { 'resource.customizations.health.argoproj.io_Application': 'return { status = obj.status.health.status }' },
});

describe('in a browser, the order of sets, stacks and namesakes', needs('chromium'), () => {
  const open = useBrowser();
  const estateFolder = join(PACKAGE_ROOT, 'examples', 'estate');
  const cwd = folder({ ...settings(), ...FILES });
  let cases: string;
  let estate: string;
  beforeAll(() => {
    cases = writeReport(cwd);
    estate = writeReport(estateFolder);
  });
  const doubts = (page, title) => groupNamed(page, title).locator('.bypass').allTextContents();
  const statusOf = (page, name) => nodeNamed(page, name).evaluate(({ classList }) => classList[1]);

  test('says in the answer and in the arrow that a commit to a set gets past the waves', async () => {
    const page = await open(cases, DESKTOP);
    await select(page, 'web in AppOfApps east');
    expect(await answered(page, 'Waits for')).toEqual(['db in AppOfApps east']);
    expect(await doubts(page, 'Waits for')).toEqual([expect.stringContaining('A commit to the branch')]);
    expect(await lines(page, 'AppOfApps east')).not.toContain('holds');
    await press(page, 'First install');
    expect(await lines(page, 'AppOfApps east')).not.toContain('bypassed');
    expect(await doubts(page, 'Waits for')).toEqual([]);
  });

  test('says in the answer that a check of health alone does not order an update', async () => {
    const files = { 'top.yaml': root('top'), 'top/all.yaml': joined(child('db', 0), child('web', 1)) };
    const unset = settings({ applicationHealthCheck: undefined });
    const page = await open(writeReport(folder({ ...unset, ...files, 'cm.yaml': HEALTH_ONLY_CHECK })), DESKTOP);
    await select(page, 'db in AppOfApps top');
    expect(await doubts(page, 'Holds back')).toEqual([expect.stringContaining('looks only at health')]);
    expect(await lines(page, 'AppOfApps top')).toEqual(['bypassed']);
  });

  test('draws a set once, and gives it the answer of its Applications', async () => {
    const page = await open(estate, DESKTOP);
    expect((await texts(page, '.node .label')).filter((label) => label === 'addons')).toHaveLength(1);
    await select(page, 'addons in AppOfApps estate');
    expect(await answered(page, 'Holds back')).toEqual(
      ['catalog', 'checkout'].flatMap((set) => ['staging', 'prod'].map((step) => `${step} in ApplicationSet ${set}`)),
    );
    expect(await doubts(page, 'Holds back')).toEqual([]);
    await press(page, 'Mark as failing');
    await expectSimulation(page, { cwd: estateFolder, fail: ['addons/*'] });
  });

  test('finds a component of a stack, says what it holds back, and fails it', async () => {
    const page = await open(estate, DESKTOP);
    await page.getByRole('searchbox').fill('cert-manager');
    await page.keyboard.press('Enter');
    await settled(page);
    expect(await lines(page, 'Stack addons')).toEqual(['holds', 'holds', 'holds', 'holds']);
    expect(await texts(page, '[aria-label="Waits for"] button')).toEqual(
      expect.arrayContaining(['monitoring-crds', 'ingress between steps']),
    );
    expect(await answered(page, 'Holds back')).toEqual(
      expect.arrayContaining(['ingress in Stack addons', 'prod in ApplicationSet catalog']),
    );
    await page.keyboard.press('Escape');
    await press(page, 'cert-manager is failing');
    await expectSimulation(page, { cwd: estateFolder, fail: ['*cert-manager-*'] });
    expect(await statusOf(page, 'metrics-server in Stack addons')).toBe('gated');
    expect(await statusOf(page, 'monitoring in Stack addons')).toBe('blocked');
    expect(await texts(page, '.effects .badge')).toContain('reached 3 of 30, stopped before staging');
  });

  test('says that the link from a Rollout to what deploys it is not simulated, and leads there', async () => {
    const page = await open(estate, DESKTOP);
    const deployers = (part) => page.locator(part).getByRole('group', { name: 'Deployed by' });
    await select(page, 'setWeight 20 in Rollout catalog (prod)');
    expect(await groupNamed(page, 'Waits for').textContent()).toContain('Nothing that can be simulated.');
    expect(await deployers('#selection').textContent()).toMatch(/is not simulated.*prod in ApplicationSet catalog/);
    await select(page, 'setWeight 20 in Rollout catalog (dev)');
    await press(page, 'Mark as failing');
    await press(page, 'What if');
    await deployers('#marks').getByRole('button', { name: 'dev in ApplicationSet catalog' }).click();
    await settled(page);
    expect(await answered(page, 'Holds back')).toEqual(
      expect.arrayContaining(['staging in ApplicationSet catalog', 'prod in ApplicationSet catalog']),
    );
  });

  test('gives an Application from another repository no resources', async () => {
    const page = await open(writeReport(join(PACKAGE_ROOT, 'examples', 'stack')), DESKTOP);
    await page.locator('.node[aria-label^="warehouse in"]').click();
    await settled(page);
    expect(await page.locator('#selection').textContent()).toContain(
      'It is in another repository, so its resources are not known.',
    );
    expect(await page.locator('#selection .topics').count()).toBe(0);
  });

  test('keeps the gates and marks of namesakes apart, also over a reload', async () => {
    const page = await open(cases, DESKTOP);
    await press(page, 'Approve web/2 (under east)');
    await page.reload();
    const qa = (place) => statusOf(page, `step 2 in ApplicationSet web (under ${place})`);
    expect([await qa('east'), await qa('west')]).toEqual(['started', 'gated']);
    await press(page, 'db in west is failing');
    await page.reload();
    expect(await texts(page, '.effects .link')).toEqual(['west', 'web (under west)']);
  });

  test('approves only the gate that is in the way of a mark', async () => {
    const page = await open(cases, DESKTOP);
    await select(page, 'step 3 in ApplicationSet web (under west)');
    await press(page, 'Mark as failing');
    await press(page, 'What if');
    await press(page, 'Approve and go on');
    expect(await texts(page, '.mark-row:has(.gated[aria-pressed="true"]) > span')).toEqual(['web/2 (under west)']);
  });

  test('draws an Application and a set with one name in their own waves', async () => {
    const page = await open(cases, DESKTOP);
    await select(page, 'api in AppOfApps twice');
    expect(await answered(page, 'Waits for')).toEqual(['cache (ApplicationSet) in AppOfApps twice']);
    expect(await answered(page, 'Holds back')).toEqual(['cache in AppOfApps twice']);
  });

  test('flags an Application that cannot be rendered, and says that the simulation assumes it can', async () => {
    const page = await open(cases, DESKTOP);
    await select(page, 'lost in AppOfApps faulty');
    expect(await page.locator('#selection').textContent()).toContain('The simulation assumes that it renders');
    expect(await nodeNamed(page, 'lost in AppOfApps faulty').textContent()).toContain('cannot render');
  });

  test('says what needs a manual sync, and why rounds are missing', async () => {
    const page = await open(cases, DESKTOP);
    expect(await cardNamed(page, 'ApplicationSet by-hand').locator('.heading .badge').textContent()).toBe(
      'needs a manual sync',
    );
    expect(await statusOf(page, 'all in ApplicationSet by-hand')).toBe('manual');
    expect(await cardNamed(page, 'AppOfApps twice').textContent()).toContain('waits in those that are not listed');
    expect(await cardNamed(page, 'Rollout switch').locator('.steps .row > div').first().textContent()).toBe(
      ' 10 new + 10 old pods, 0% of traffic then the analysis "errors"',
    );
  });

  test('puts the live cause before the simulation, which it says is of the next release', async () => {
    const project = runningSet().release('1.1.0');
    for (const options of [APPROVE_QA, {}]) project.argo.settle() && project.promote(options);
    project.argo.fails = () => true;
    project.argo.settle();
    project.saved();
    const page = await open(writeReport(project.root, '--status', 'status.txt'), DESKTOP);
    await select(page, 'prod in ApplicationSet web');
    expect(await page.locator('#selection').textContent()).toMatch(
      /web-prod-1 is Degraded.*Waits for.*In the simulation of the next release.*is a gate/s,
    );
    expect(await cardNamed(page, 'ApplicationSet web').locator('.heading:has(h3)').last().textContent()).toContain(
      'next release, simulated:awaits approval',
    );
  });

  test('fades nothing that a mark stops, and has in its legend only what is drawn', async () => {
    const page = await open(cases, DESKTOP);
    const legend = () => texts(page, '.legend li:not([hidden])');
    expect(await legend()).not.toContain('✕fails');
    await press(page, 'db in east is failing');
    await select(page, 'db in AppOfApps west');
    expect(await page.locator('.node.faded:is(.failing, .untouched)').count()).toBe(0);
    expect(await legend()).toContain('✕fails');
    expect(await legend()).not.toContain('cycle');
  });

  test('finds a node by several words', async () => {
    const page = await open(cases, DESKTOP);
    await page.getByRole('searchbox').fill('db  west');
    expect(await groupNamed(page, 'Found').getByRole('button').allTextContents()).toEqual(['db in AppOfApps west']);
  });

  test('leads to What if with one Tab, and keeps its links on a phone', async () => {
    const page = await open(cases, PHONE);
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    expect(await page.evaluate(() => document.activeElement.ariaLabel)).toBe('What if');
    await press(page, 'dev-1 is failing');
    expect(await isInView(page.locator('nav a[href="#findings"]'))).toBe(true);
  });
});
