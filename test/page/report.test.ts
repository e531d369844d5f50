import { FleetBundle, FleetRepo, RolloutStrategy } from 'cdk8s-waves';
import { beforeAll, describe, expect, test } from 'vitest';
import { press, texts, useBrowser } from '../support/browser';
import { json } from '../support/cli';
import { folder } from '../support/files';
import { applicationSet, helm, repoURL } from '../support/manifests';
import { bundle, child, joined, rollout, root, settings } from '../support/order';
import { answered, cardNamed, DESKTOP, isInView, nodeNamed, PHONE, select } from '../support/page';
import { PACKAGE_ROOT } from '../support/paths';
import { bundleProject, PLATFORM, partition, writeReport } from '../support/report';
import { needs } from '../support/requirements';
import { synth } from '../support/synth';

const LONG_NAMES = ['east', 'west'].map((side) => `payments-reconciliation-${side}-nightly-export-worker`);
const numbered = (prefix: string, count: number) => Array.from({ length: count }, (_, index) => `${prefix}-${index}`);

describe('in a browser, the report', needs('chromium'), () => {
  const open = useBrowser();
  let platform: string;
  let crowded: string;
  beforeAll(() => {
    const bundles = [
      ...numbered('bundle', 40).map((name) => bundle(name, { dependsOn: [LONG_NAMES[0]] })),
      ...LONG_NAMES.map((name) => bundle(name)),
    ];
    const canaries = numbered('canary', 30).map((name) => rollout(name, { canary: { steps: [{ setWeight: 20 }] } }));
    crowded = writeReport(folder(Object.assign({ 'canaries.yaml': joined(...canaries) }, settings(), ...bundles)));
    platform = writeReport(PACKAGE_ROOT, PLATFORM);
  });

  test('shows the graph and the findings without a network request', async () => {
    const page = await open(platform);
    expect(await page.locator('.node').count()).toBe(json(PACKAGE_ROOT, 'graph', PLATFORM).nodes.length);
    expect(await texts(page, '#findings h3')).toEqual(
      json(PACKAGE_ROOT, 'lint', PLATFORM).findings.map(({ rule }) => rule),
    );
  });

  test.each([PHONE, DESKTOP])(
    'shows the whole answer and its node at $viewport.width px, wherever the panel was scrolled to',
    async (size) => {
      const page = await open(platform, size);
      await press(page, 'What if');
      await page.locator('.mark-row').last().scrollIntoViewIfNeeded();
      for (const name of ['rest in FleetBundle address-pool', 'cert-manager in AppOfApps addons']) {
        await select(page, name);
        expect(await isInView(page.locator('.answer'))).toBe(true);
        expect(await isInView(nodeNamed(page, name))).toBe(true);
        await page.locator('#selection').evaluate((section) => section.scrollTo(0, section.scrollHeight));
      }
      expect(await page.locator('main').evaluate((main) => main.scrollWidth - main.clientWidth)).toBe(0);
    },
  );

  test.each([PHONE, DESKTOP])(
    'brings a bundle or a Rollout that is searched for into view at $viewport.width px',
    async (size) => {
      const page = await open(crowded, size);
      await page.getByRole('searchbox').fill('bundle-39');
      expect(await isInView(nodeNamed(page, 'bundle-39'))).toBe(true);
      await page.getByRole('searchbox').fill('canary-29');
      expect(await isInView(page.locator('.node[aria-label$="in Rollout canary-29"]').first())).toBe(true);
    },
  );

  test('gives a reason and its setting each their own line, and shows the barrier that it names in a step', async () => {
    const page = await open(platform, DESKTOP);
    await press(page, 'shop-02 is failing');
    const card = cardNamed(page, 'FleetBundle metallb');
    const message = card.locator('.message');
    expect(await message.textContent()).toMatch(/^partition "pilot-done" holds back the rest: .* its limit of 0$/);
    const [above, below] = [await message.boundingBox(), await card.locator('.source code').boundingBox()];
    expect(below.y).toBeGreaterThanOrEqual(above.y + above.height);
    expect(await card.locator('.steps .row').first().textContent()).toContain(
      'the barrier "pilot-done" waits for 2 clusters',
    );
  });

  test('shows long names whole', async () => {
    const page = await open(crowded, PHONE);
    for (const name of LONG_NAMES) {
      const label = nodeNamed(page, name).locator('.label');
      await label.scrollIntoViewIfNeeded();
      expect(await label.innerText()).toBe(name);
      expect(await isInView(label)).toBe(true);
    }
  });

  test('explains in the legend each colour of a node and each kind of line', async () => {
    const page = await open(platform, DESKTOP);
    for (const name of ['shop-02 is failing', 'dev-1 is offline']) await press(page, name);
    const looks = (selector: string) =>
      page.locator(selector).evaluateAll((elements) =>
        elements.map((element) => {
          const { backgroundColor, borderTopStyle, stroke, strokeDasharray } = getComputedStyle(element);
          return element instanceof SVGElement
            ? `${stroke} ${strokeDasharray}`
            : `${backgroundColor} ${borderTopStyle}`;
        }),
      );
    const drawn = new Set(await looks('.node, .edge'));
    expect(drawn.size).toBeGreaterThan(4);
    expect(await looks('.legend .sample, .legend path')).toEqual(expect.arrayContaining([...drawn]));
    expect(await texts(page, '.legend li')).toEqual(expect.arrayContaining(['○never starts', '?not simulated']));
  });

  test('searches, selects and marks by keyboard', async () => {
    const page = await open(platform);
    await page.keyboard.press('/');
    await page.keyboard.type('Traefik');
    expect(await texts(page, '#units h3')).toEqual(['addons']);
    expect(await texts(page, '.node:not(.faded) .label')).toEqual(['traefik']);
    for (const key of ['Enter', 'Tab']) await page.keyboard.press(key);
    expect(await texts(page, '#selection h2')).toEqual(['traefik']);
    await page.getByRole('button', { name: 'Mark as failing' }).press('Space');
    expect(await texts(page, '.node.untouched .label')).toEqual(['kube-prometheus-stack']);
    await page.keyboard.press('Escape');
    expect(await texts(page, '#units h3')).toHaveLength(7);
    await page.locator('.node[tabindex="0"]').first().focus();
    for (const key of ['ArrowRight', 'ArrowRight', 'ArrowLeft']) await page.keyboard.press(key);
    expect(await texts(page, '#selection h2')).toEqual(['cert-manager']);
    const focused = () => page.evaluate(() => document.activeElement.ariaLabel);
    await page.keyboard.press('Enter');
    expect(await focused()).toBe('Selection');
    await page.keyboard.press('Escape');
    expect(await focused()).toBe('cert-manager in AppOfApps addons');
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

  test('folds a root with 2,000 children, and opens a fold by a press or by the search', async () => {
    const children = numbered('app', 2000).map((name) => child(name, 1));
    const files = { ...settings(), 'top.yaml': root('top'), 'top/all.yaml': joined(child('base', 0), ...children) };
    const page = await open(writeReport(folder(files)), DESKTOP);
    expect(await texts(page, '.node')).toEqual(['basewave 0', 'wave 12000 children']);
    await press(page, 'app-1 is failing');
    expect(await nodeNamed(page, 'Open wave 1').getAttribute('title')).toContain('1 of 2000: fails');
    await press(page, 'Open wave 1');
    expect(await page.locator('.node.folded').count()).toBe(4);
    await press(page, 'Fold again');
    await page.getByRole('searchbox').fill('app-1999');
    expect(await isInView(nodeNamed(page, 'app-1999 in AppOfApps top'))).toBe(true);
    await select(page, 'app-1999 in AppOfApps top');
    expect(await answered(page, 'Waits for')).toEqual(['base in AppOfApps top']);
    expect(await page.locator('*').count()).toBeLessThan(1500);
  });

  test('folds bundles by their GitRepo', async () => {
    const files = settings();
    for (const name of ['north', 'south']) {
      const spec = { repo: repoURL, paths: [name], targets: [{ clusterSelector: {} }] };
      files[`${name}.yaml`] = JSON.stringify({
        apiVersion: 'fleet.cattle.io/v1alpha1',
        kind: 'GitRepo',
        metadata: { name },
        spec,
      });
      for (const own of numbered('b', 30)) files[`${name}/${own}/fleet.yaml`] = JSON.stringify({ helm });
    }
    const page = await open(writeReport(folder(files)));
    expect(await texts(page, '.node')).toEqual(['GitRepo north30 bundles', 'GitRepo south30 bundles']);
  });

  test('keeps markup in names and descriptions as text', async () => {
    const markup = '</script><img src=x onerror=document.title=1><!--';
    const project = bundleProject({ dev: 1, prod: 1 }, [
      { ...partition('dev', 1), name: markup },
      partition('prod', 0),
    ]);
    const named = await open(writeReport(project));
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
