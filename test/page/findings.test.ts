import { readFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { beforeAll, describe, expect, test } from 'vitest';
import { listed, texts, useBrowser } from '../support/browser';
import { write } from '../support/files';
import { idOf } from '../support/git-diff';
import { writeReport } from '../support/report';
import { needs } from '../support/requirements';
import { committedShop, FORGE, PASSWORD, SHOP, shopApplication, textOf, wholeTextOf } from '../support/shop';

const MARKUP = '</script><img src=x onerror=document.title=1>';
const withOption = (name: string, option: string): string =>
  shopApplication(name, { source: { repoURL: FORGE, chart: name }, syncPolicy: { syncOptions: [option] } });

describe('a finding in the report', needs('chromium'), () => {
  const open = useBrowser();
  const card = (page: Page, text: string) => page.locator('#findings article', { hasText: text });
  /** Also opens the repeats of the rule about sync options. */
  const openAll = async (): Promise<Page> => {
    const page = await open(file);
    await page.getByText('3 more of argocd/sync-option').click();
    return page;
  };
  let root: string;
  let file: string;

  beforeAll(() => {
    root = committedShop({
      'twin.yaml': shopApplication('twin', { source: { repoURL: FORGE, path: 'cache' } }),
      'edited.yaml': withOption('edited', 'Edited=true'),
      'markup.yaml': withOption('markup', `${MARKUP}\`a\``),
      'secret.yaml': `${withOption('secret', 'Hidden=true')}---\n${SHOP['db/login.yaml']}`,
      'env.yaml': withOption('env', 'Flow=true').replace(
        /syncPolicy:.*/s,
        `syncPolicy: { syncOptions: [Flow=true] }\n  info: [{ name: API_KEY, value: ${PASSWORD}, typo: 1 }]\n`,
      ),
      'project.yaml':
        'apiVersion: argoproj.io/v1alpha1\nkind: AppProject\nmetadata: { name: team }\nspec: { typo: 1 }\n',
    });
    write(root, {
      'edited.yaml': `# new\n${withOption('edited', 'Edited=true')}`,
      'new.yaml': withOption('new', 'New=true'),
    });
    file = writeReport(root);
  });

  test('has its source line, with the cause underlined, and a link to that line at the commit', async () => {
    const finding = card(await openAll(), 'CreateNamespaces');
    const line = SHOP['apps/cache.yaml'].split('\n').findIndex((text) => text.includes('CreateNamespaces')) + 1;
    expect(await finding.locator('pre').textContent()).toBe('      - CreateNamespaces=true');
    expect(await finding.locator('mark').textContent()).toBe('CreateNamespaces=true');
    expect(await finding.getByRole('link', { name: `apps/cache.yaml:${line}` }).getAttribute('href')).toBe(
      `${FORGE}/blob/${idOf(root, 'HEAD')}/apps/cache.yaml#L${line}`,
    );
  });

  test('says if `waves lint --fix` mends it', async () => {
    const page = await openAll();
    expect(await textOf(card(page, 'CreateNamespaces'))).toMatch(/waves lint --fix mends this: .*CreateNamespace=true/);
    expect(await textOf(card(page, 'wave/no-wait'))).not.toContain('--fix');
  });

  test('is on a page that names the repository, the commit and what is not committed', async () => {
    const page = await openAll();
    const commit = idOf(root, 'HEAD');
    expect(await texts(page, '#summary h2')).toEqual([`acme/shop at ${commit.slice(0, 7)}`]);
    const links = await page.locator('#summary h2 a').evaluateAll((all) => all.map((one) => one.getAttribute('href')));
    expect(links).toEqual([FORGE, `${FORGE}/commit/${commit}`]);
    expect(await textOf(page.locator('#summary'))).toContain('uncommitted changes to 2 files: edited.yaml, new.yaml');
  });

  test('has no link if the commit lacks its file, or has other lines', async () => {
    const page = await openAll();
    expect(await textOf(card(page, 'Edited=true').locator('.place'))).toMatch(
      /^edited.yaml:\d+ \(differs from the commit\)$/,
    );
    expect(await textOf(card(page, 'New=true').locator('.place'))).toMatch(/^new.yaml:\d+ \(not in the commit\)$/);
    for (const text of ['Edited=true', 'New=true']) expect(await card(page, text).getByRole('link').count()).toBe(0);
  });

  test('shows backticks as code, and explains its rule', async () => {
    const finding = card(await openAll(), 'wave/no-wait');
    expect(await finding.locator('.advice code').allTextContents()).toContain('waves explain wave/no-wait');
    const text = await wholeTextOf(finding);
    expect(text).toMatch(/This rule finds .+ It is based on: Argo CD/);
    expect(text).not.toContain('`');
  });

  test('has its related places, and leads to each object that it names with one press', async () => {
    const page = await open(file, { viewport: { width: 390, height: 800 } });
    const finding = card(page, 'resource/shared');
    expect((await finding.locator('.place').allTextContents()).map((text) => text.split(':')[0]).sort()).toEqual([
      'apps/cache.yaml',
      'cache/valkey.yaml',
      'twin.yaml',
    ]);
    expect((await listed(finding, 'Go to')).sort()).toEqual([
      'Application cache',
      'Application twin',
      'Deployment sessions',
    ]);
    await finding.getByRole('button', { name: 'Deployment sessions' }).click();
    expect(await listed(page, 'Deployment sessions')).toEqual(['Application cache', 'Application twin']);
    await finding.getByRole('button', { name: 'Application twin' }).click();
    expect(await textOf(page.locator('#selection h2'))).toBe('twin');
  });

  test('says why an object that it names is not on the page', async () => {
    expect(await textOf(card(await openAll(), 'AppProject team'))).toContain(
      'AppProject team is not drawn, because it has no steps',
    );
    const page = await open(writeReport(root, 'twin.yaml'));
    expect(await textOf(card(page, 'resource/shared'))).toContain(
      'Application cache is not on this page, because the paths or --only leave it out.',
    );
    expect(await textOf(page.locator('#summary'))).toContain(
      'This page shows only what twin.yaml selects. 10 other units are left out.',
    );
  });

  test("keeps the user's text as text, and has no credential or path of the machine", async () => {
    const page = await openAll();
    const finding = card(page, 'onerror');
    expect(await finding.locator('mark').textContent()).toContain(MARKUP);
    expect(await finding.locator('.finding-message').textContent()).toContain(`${MARKUP}\`a\``);
    expect(await page.locator('img').count()).toBe(0);
    expect(await textOf(card(page, 'Hidden=true'))).toContain('The line is not shown');
    expect(await textOf(card(page, 'spec.info[0]'))).toContain('The line is not shown');
    for (const secret of [PASSWORD, root]) expect(readFileSync(file, 'utf8')).not.toContain(secret);
  });
});
