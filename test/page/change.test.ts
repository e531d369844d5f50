import { readFileSync } from 'node:fs';
import { hold } from 'cdk8s-waves';
import { beforeAll, describe, expect, test } from 'vitest';
import { texts, useBrowser } from '../support/browser';
import { waves } from '../support/cli';
import { write } from '../support/files';
import { commit } from '../support/git';
import { idOf } from '../support/git-diff';
import { runningSet } from '../support/releases';
import { writeReport } from '../support/report';
import { needs } from '../support/requirements';
import { changeShop, committedShop, FORGE, PASSWORD, SHOP, textOf, wholeTextOf } from '../support/shop';

describe('the change in the report', needs('chromium'), () => {
  const open = useBrowser();
  let root: string;
  let file: string;
  beforeAll(() => {
    root = changeShop(committedShop());
    write(root, {
      'web.yaml': SHOP['web.yaml'].replace('namespace: web', '$&\n      info: [{ name: a, value: <img src=x> }]'),
    });
    file = writeReport(root, '--base', 'HEAD~1');
  });

  test('starts with its verdict, which a phone shows without scrolling', async () => {
    const page = await open(file, { viewport: { width: 390, height: 700 } });
    const verdict = page.locator('.verdict');
    expect(await textOf(verdict)).toContain(
      'This change deletes running resources: Application cache, StatefulSet postgres. 1 part of the change could not be compared.',
    );
    const { y, height } = await verdict.boundingBox();
    expect(y + height).toBeLessThan(400);
    expect((await texts(page, '#change h4')).slice(0, 3)).toEqual(['Deleted', 'Not known', 'Versions']);
  });

  test('has every fact of `waves diff`, and no credential', async () => {
    const printed = waves(root, 'diff', '--base', 'HEAD~1').stdout;
    const facts = [...printed.matchAll(/^ +- (.*)|: warning: (.*) \[/gm)].map(([, fact, finding]) => fact ?? finding);
    const page = await open(file);
    const shown = await wholeTextOf(page.locator('#change'));
    expect(facts.length).toBeGreaterThan(15);
    for (const fact of facts) expect(shown).toContain(fact.replaceAll('`', ''));
    expect(shown).toContain('<img src=x>');
    expect(await page.locator('img').count()).toBe(0);
    expect(readFileSync(file, 'utf8')).not.toContain(PASSWORD);
  });

  test('gives each unit its own versions, resources and findings, also a unit that is removed', async () => {
    const page = await open(file);
    const unit = (title: string) => wholeTextOf(page.locator('#change details', { hasText: title }));
    expect(await unit('argocd/cache: deleted')).toMatch(/sessions is deleted from cache.+change\/deletes-workload/);
    expect(await unit('argocd/web: changed')).toMatch(/image nginx: 1.25 → 1.26.+Deployment web\/storefront: changed/);
    const finding = page.locator('#change .finding', { hasText: 'Application cache is deleted' });
    expect(await textOf(finding)).toContain('Application cache is not drawn, because this change removes it.');
    expect(await finding.getByRole('link').getAttribute('href')).toBe(
      `${FORGE}/blob/${idOf(root, 'HEAD~1')}/apps/cache.yaml#L4`,
    );
  });

  test('flags only the step of a target that it holds', async () => {
    const { root: cwd } = runningSet();
    commit(cwd);
    hold({ cwd, names: ['web'], clusters: 'prod-4', reason: 'New nodes' });
    const page = await open(writeReport(cwd, '--base', 'HEAD'));
    expect(await texts(page, '#graph .node:has(.tag) :is(.label, .tag)')).toEqual(['prod', 'changed']);
  });

  test('flags only the nodes that it touches', async () => {
    write(root, { 'web.yaml': SHOP['web.yaml'] });
    const page = await open(writeReport(root, '--base', 'HEAD~1'));
    expect(await texts(page, '#graph .node:has(.tag) :is(.label, .tag)')).toEqual([
      'db',
      'deletes',
      'changed',
      'mail',
      'changed',
      'step 2',
      'changed',
    ]);
  });
});
