import { beforeAll, describe, expect, test } from 'vitest';
import { press, texts, useBrowser } from '../support/browser';
import { cardNamed, DESKTOP, expectSimulation, PHONE, select } from '../support/page';
import { PACKAGE_ROOT } from '../support/paths';
import { PLATFORM, writeReport } from '../support/report';
import { needs } from '../support/requirements';
import { stagedBundle, steps, synthWithInventory } from '../support/staged-rollouts';

describe('in a browser, What if', needs('chromium'), () => {
  const open = useBrowser();
  const paths = { cwd: PACKAGE_ROOT, paths: [PLATFORM] };
  let platform: string;
  beforeAll(() => {
    platform = writeReport(PACKAGE_ROOT, PLATFORM);
  });

  test('agrees with `simulate` as marks, gates and the mode change', async () => {
    const page = await open(platform, DESKTOP);
    await press(page, 'shop-02 is failing');
    await expectSimulation(page, { ...paths, fail: ['shop-02'] });
    expect(await texts(page, '.effects .heading')).toContain('metallbreached 2 of 14, stopped in pilot');
    await press(page, 'shop-02 is offline');
    await press(page, 'Approve catalog/qa');
    await press(page, 'qa-1 is failing');
    const marked = { ...paths, offline: ['shop-02'], fail: ['*-qa-1'], approve: ['catalog/qa'] };
    await expectSimulation(page, marked);
    await press(page, 'First install');
    await expectSimulation(page, { ...marked, firstInstall: true });
    await press(page, 'Reset');
    await expectSimulation(page, { ...paths, firstInstall: true });
  });

  test('simulates what --only leaves out, but gives it no card', async () => {
    const page = await open(writeReport(PACKAGE_ROOT, PLATFORM, '--only', 'till'));
    await press(page, 'shop-01 is failing');
    await expectSimulation(page, { ...paths, only: ['till'], fail: ['shop-01'] });
  });

  test('calls a gate "awaits approval", says that a mark behind it has no effect, and leads past it', async () => {
    const page = await open(platform, DESKTOP);
    await press(page, 'prod-eu-1 is failing');
    expect(await page.locator('body').innerText()).not.toMatch(/\bstalled/);
    expect(await texts(page, 'nav a')).toContain('7 units, 3 awaiting approval');
    expect(await texts(page, '.outcome .reason p')).toEqual([
      'prod-eu-1 is behind a gate of catalog, checkout, storefront, so the mark has no effect there.',
    ]);
    await press(page, 'Approve and go on');
    await expectSimulation(page, { ...paths, fail: ['*-prod-eu-1'], approve: ['qa'] });
    expect(await texts(page, '.outcome .reason')).toEqual([]);
  });

  test("opens Fleet's gates one by one, although their steps are not in the manifest", async () => {
    const strategy = { steps: steps.map((step) => ({ ...step, manual: step.name !== 'dev' })) };
    const cwd = synthWithInventory(stagedBundle({ strategy }));
    const page = await open(writeReport(cwd), DESKTOP);
    expect(await texts(page, '.node.gated .label')).toEqual(['web', 'qa', 'prod']);
    await press(page, 'Approve web/qa');
    await expectSimulation(page, { cwd, approve: ['qa'] });
    await select(page, 'prod in FleetBundle web');
    await press(page, 'Approve its gate');
    await expectSimulation(page, { cwd, approve: ['*'] });
  });

  test('ends each complete unit in the round that its verdict names', async () => {
    const page = await open(platform, DESKTOP);
    const card = cardNamed(page, 'FleetBundle till');
    const last = await card.locator('.rounds .row > b').last().textContent();
    expect(await card.locator('.heading .badge').textContent()).toBe(`complete in ${last.split(' ')[1]} rounds`);
    await select(page, 'kube-prometheus-stack in AppOfApps addons');
    await press(page, 'Mark as failing');
    expect(await cardNamed(page, 'AppOfApps addons').locator('.heading .badge').textContent()).toBe('ends unhealthy');
  });

  test.each([DESKTOP, PHONE])(
    'keeps its rows and the cards in place when a mark is pressed twice, at $viewport.width px',
    async (size) => {
      const page = await open(platform, size);
      await press(page, 'What if');
      const mark = page.getByRole('button', { name: 'shop-02 is failing', exact: true });
      await mark.scrollIntoViewIfNeeded();
      const box = await mark.boundingBox();
      const cards = await texts(page, '#units h3');
      for (const isPressed of ['true', 'false']) {
        await page.mouse.click(box.x + 5, box.y + 5);
        expect(await mark.getAttribute('aria-pressed')).toBe(isPressed);
        expect(await mark.boundingBox()).toEqual(box);
        expect(await texts(page, '#units h3')).toEqual(cards);
      }
    },
  );

  test('keeps marks, gates, the mode and the selection over a reload, also after a link to a section', async () => {
    const page = await open(platform, DESKTOP);
    for (const name of ['shop-02 is offline', 'Approve catalog/qa', 'First install']) await press(page, name);
    await select(page, 'traefik in AppOfApps addons');
    await press(page, 'Mark as failing');
    const pressed = () =>
      page.locator('[aria-pressed="true"]').evaluateAll((all) => all.map((one) => one.ariaLabel ?? one.textContent));
    const before = await pressed();
    await page.locator('nav a[href="#units"]').click();
    await page.waitForURL(/select=/);
    await page.reload();
    expect(await pressed()).toEqual(before);
    await expectSimulation(page, {
      ...paths,
      offline: ['shop-02'],
      fail: ['traefik'],
      approve: ['catalog/qa'],
      firstInstall: true,
    });
  });

  test('takes what it can from a damaged fragment', async () => {
    const page = await open(platform, DESKTOP);
    await page.evaluate(() => {
      location.hash = 'failing=shop-02&failing=__proto__&offline=%E0%A4%A&mode=x&select=gone&approve&&=%';
    });
    await page.waitForURL(/#failing=shop-02$/);
    await expectSimulation(page, { ...paths, fail: ['shop-02'] });
  });

  test('lists the clusters of what is searched for first, and all of them if nothing is found', async () => {
    const page = await open(platform, DESKTOP);
    const names = () => texts(page, '.mark-row:has(.failing) > span');
    const all = await names();
    await page.getByRole('searchbox').fill('metallb');
    expect((await names())[0]).toBe('shop-01');
    await page.getByRole('searchbox').fill('no such thing');
    expect(await names()).toEqual(all);
  });
});
