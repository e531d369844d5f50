import { Application, AppOfApps, FleetBundle, FleetRepo, RolloutStrategy } from 'cdk8s-waves';
import type { Page } from 'playwright-core';
import { beforeAll, describe, expect, test } from 'vitest';
import { listed, press, texts, useBrowser } from '../support/browser';
import { json } from '../support/cli';
import { folder } from '../support/files';
import { applicationSet, helm, source } from '../support/manifests';
import { PACKAGE_ROOT } from '../support/paths';
import { bundleProject, PLATFORM, partition, writeReport } from '../support/report';
import { needs } from '../support/requirements';
import { synth } from '../support/synth';

describe('in a browser, the report', needs('chromium'), () => {
  const open = useBrowser();
  let platform: string;
  beforeAll(() => {
    platform = writeReport(PACKAGE_ROOT, PLATFORM);
  });

  async function expectSimulation(page: Page, ...flags: string[]): Promise<void> {
    const { rollouts } = json(PACKAGE_ROOT, 'simulate', PLATFORM, ...flags);
    const shown = await page.locator('#units article').evaluateAll((cards) =>
      cards.map((card) => {
        for (const more of card.querySelectorAll<HTMLElement>('.more')) more.click();
        const all = (root: Element, selector: string) =>
          [...root.querySelectorAll(selector)].map(({ textContent }) => textContent).sort();
        return {
          name: all(card, 'h3')[0],
          outcome: card.querySelector('.badge')?.classList[1],
          rounds: [...card.querySelectorAll('.rounds .row')].map((row) => all(row, '.chip')),
          untouched: all(card, '.untouched'),
          failed: all(card, '.rounds .failing'),
          offline: all(card, '.rounds .offline'),
          blocked: all(card, '.blocked'),
          holds: all(card, '.message'),
        };
      }),
    );
    const byName = (a, b) => a.name.localeCompare(b.name);
    expect(shown.sort(byName)).toEqual(
      rollouts.sort(byName).map(({ name, outcome, rounds, untouched, failed, offline, blocked, holds }) => ({
        ...{ name, outcome, rounds, untouched, failed, offline, blocked },
        holds: holds.map(({ message }) => message).sort(),
      })),
    );
  }

  test('shows the graph and the findings without a network request', async () => {
    const page = await open(platform);
    expect(await page.locator('.node').count()).toBe(json(PACKAGE_ROOT, 'graph', PLATFORM).nodes.length);
    expect(await texts(page, '#findings h3')).toEqual(
      json(PACKAGE_ROOT, 'lint', PLATFORM).findings.map(({ rule }) => rule),
    );
  });

  test('says what a selected node waits for', async () => {
    const page = await open(platform);
    await press(page, 'traefik in AppOfApps addons');
    expect(await listed(page, 'Waits for')).toEqual(['cert-manager']);
    expect(await listed(page, 'Waits indirectly for')).toEqual(['prometheus-operator-crds']);
    expect(await listed(page, 'Holds back')).toEqual(['kube-prometheus-stack']);
  });

  test('agrees with `waves simulate` as targets are marked and unmarked', async () => {
    const page = await open(platform);
    await press(page, 'shop-02 is failing');
    await expectSimulation(page, '--fail', 'shop-02');
    expect(await texts(page, '.effects .heading')).toContain('metallbstalled: 12 never started');
    expect((await texts(page, '#units h3')).slice(0, 3)).toEqual(['address-pool', 'metallb', 'till']);
    expect(await texts(page, '#units .blocked')).toEqual(['shop-02', 'shop-02']);
    await press(page, 'shop-02 is offline');
    await press(page, 'dev-1 is failing');
    await expectSimulation(page, '--offline', 'shop-02', '--fail', '*-dev-1');
    await press(page, 'Clear marks');
    await expectSimulation(page);
  });

  test('simulates what --only leaves out, but does not list it', async () => {
    const page = await open(writeReport(PACKAGE_ROOT, PLATFORM, '--only', 'till'));
    await press(page, 'shop-01 is failing');
    await expectSimulation(page, '--only', 'till', '--fail', 'shop-01');
  });

  test('searches, selects and marks by keyboard', async () => {
    const page = await open(platform);
    await page.keyboard.press('/');
    await page.keyboard.type('Traefik');
    expect(await texts(page, '#units h3')).toEqual(['addons']);
    expect(await texts(page, '.node:not(.faded) .label')).toEqual(['traefik']);
    for (const key of ['Enter', 'Tab']) await page.keyboard.press(key);
    expect(await texts(page, '#selection h2')).toEqual(['traefik']);
    await page.getByRole('button', { name: 'traefik is failing' }).press('Space');
    expect(await texts(page, '.node.untouched .label')).toEqual(['kube-prometheus-stack']);
    await page.keyboard.press('Escape');
    expect(await texts(page, '#units h3')).toHaveLength(7);
    await page.locator('.node[tabindex="0"]').first().focus();
    for (const key of ['ArrowRight', 'ArrowRight', 'ArrowLeft']) await page.keyboard.press(key);
    expect(await texts(page, '#selection h2')).toEqual(['cert-manager']);
  });

  test("follows the browser's dark setting, and has a button to switch", async () => {
    const page = await open(platform, { colorScheme: 'dark' });
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    expect(await background()).toBe('rgb(15, 20, 27)');
    await press(page, 'Dark');
    expect(await background()).toBe('rgb(244, 246, 249)');
  });

  test("shows a canary's steps", async () => {
    const steps = [{ setWeight: 20 }, { pause: { duration: '5m' } }];
    const canary = { apiVersion: 'argoproj.io/v1alpha1', kind: 'Rollout', metadata: { name: 'web' } };
    const spec = { replicas: 10, strategy: { canary: { steps } } };
    const page = await open(writeReport(folder({ 'web.yaml': JSON.stringify({ ...canary, spec }) })));
    expect((await texts(page, '.steps .row'))[0]).toMatch(/2 canary \+ 8 stable, 20% of traffic then a pause of 5m/);
    await press(page, 'web is failing');
    expect((await texts(page, '#units .badge'))[0]).toMatch(/^stalled/);
  });

  test('stays small with 2,000 clusters, and finds the last one', async () => {
    const page = await open(
      writeReport(bundleProject({ dev: 3, prod: 1997 }, [partition('dev', 1), partition('prod', '10%')])),
    );
    expect(await page.locator('*').count()).toBeLessThan(1000);
    await press(page, '1960 more');
    expect(await page.locator('.mark-row').count()).toBe(140);
    await page.getByRole('searchbox').fill('prod-1997');
    await press(page, 'prod-1997 is failing');
    expect(await texts(page, '.rounds .failing')).toEqual(['prod-1997']);
  });

  test('can search a diagram that is too large to draw', async () => {
    const { root } = synth((app) => {
      const stack = new AppOfApps(app, 'stack');
      const base = new Application(stack, 'base', { source });
      for (let index = 0; index < 460; index++) new Application(stack, `app-${index}`, { source, dependsOn: [base] });
    });
    const page = await open(writeReport(root));
    expect((await texts(page, 'figure')).join()).toContain('too large to draw');
    await page.getByRole('searchbox').fill('app-459');
    await press(page, 'app-459');
    expect(await listed(page, 'Waits for')).toEqual(['base']);
  });

  test('keeps markup in names and descriptions as text', async () => {
    const markup = '</script><img src=x onerror=document.title=1><!--';
    const root = bundleProject({ dev: 1, prod: 1 }, [{ ...partition('dev', 1), name: markup }, partition('prod', 0)]);
    const named = await open(writeReport(root));
    await press(named, `${markup} in FleetBundle web`);
    expect(await texts(named, '#selection h2')).toEqual([markup]);

    const set = await open(writeReport(folder({ 'set.yaml': applicationSet(markup, { strategy: { type: markup } }) })));
    expect((await texts(set, '#findings')).join()).toContain(markup);

    const { root: compiled } = synth((app) => {
      const strategy = new RolloutStrategy(app, 'careful', { description: markup, steps: [{ name: 'all' }] });
      new FleetBundle(new FleetRepo(app, 'edge'), 'web', { helm, strategy });
    });
    const described = await open(writeReport(compiled));
    expect(await texts(described, '.description')).toEqual([markup]);
    for (const page of [named, set, described]) {
      expect(await page.locator('img').count()).toBe(0);
      expect(await page.title()).toBe('waves report');
      expect(await page.locator('meta[http-equiv]').getAttribute('content')).toContain("default-src 'none'");
    }
  });
});
