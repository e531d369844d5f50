import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { press, texts, useBrowser } from '../support/browser';
import { waves } from '../support/cli';
import { folder } from '../support/files';
import { application } from '../support/manifests';
import { writeReport } from '../support/report';
import { CORPUS, needs } from '../support/requirements';
import { SHOP, textOf, wholeTextOf } from '../support/shop';

describe('a report with less than the repository has', needs('chromium'), () => {
  const open = useBrowser();

  async function expectUnseenRoot(root: string, count: number, cause: string) {
    const page = await open(writeReport(root, '--no-render'), { viewport: { width: 390, height: 800 } });
    expect(await textOf(page.locator('#summary'))).toContain(
      `This page has ${count} Applications, but no root or steps that give an order. waves could not see what any of them deploys.`,
    );
    expect(await textOf(page.locator('#coverage'))).toContain(cause);
    expect((await page.locator('#coverage h2').boundingBox())?.y).toBeLessThan(600);
    expect(await textOf(page.locator('#findings'))).toContain(
      `This is not a pass: ${count} objects could not be checked in full.`,
    );
    await wholeTextOf(page.locator('#resources'));
    expect(await page.locator('#resources summary').count()).toBe(count);
    return page;
  }

  test('names the Applications of a root that points elsewhere, and says why they have no order', async () => {
    const elsewhere = (name, wave?) => application(name, { wave, path: `registry/${name}` });
    const root = folder({ 'root.yaml': elsewhere('root'), 'a.yaml': elsewhere('a', 1), 'b.yaml': elsewhere('b', 2) });
    const page = await expectUnseenRoot(
      root,
      3,
      'because the source is in another repository. Remedy: run waves fetch, or name a local copy with --repo URL=DIR',
    );
    await press(page, 'Application root');
    expect(await textOf(page.locator('#selection'))).toContain(
      'not known, because the source is in another repository',
    );
  });

  test('does so for a public repository', needs(CORPUS), async () => {
    await expectUnseenRoot(
      join(CORPUS.path, 'konstructio-gitops-template'),
      35,
      'has placeholders. Remedy: fill those in',
    );
  });

  test('suggests the near name for an --only that matches nothing', async () => {
    const root = folder(SHOP);
    expect(waves(root, 'report', '--only', 'wbe').stderr).toContain('did you mean "web"?');
    const page = await open(join(root, 'waves-report.html'));
    expect(await texts(page, '#summary .notes p')).toEqual([
      '--only "wbe" matches no name in this repository, so it selects nothing; did you mean "web"?',
      expect.stringContaining(
        'The repository has 3 Applications, 1 ApplicationSet, 1 root: cache, db, mail, root, web.',
      ),
    ]);
    expect(await textOf(page.locator('#findings'))).toContain('This is not a pass');
    expect(await textOf(page.locator('#summary'))).toMatch(/\d findings left out by --only/);
    expect(await textOf(page.locator('#coverage'))).toMatch(/: no findings \(\d left out by --only\)/);
  });

  test('says where the units are if a path has none', async () => {
    const summary = await textOf((await open(writeReport(folder(SHOP), 'db'))).locator('#summary'));
    expect(summary).toContain('db selects no unit. The repository has 3 Applications');
    expect(summary).toContain('Its files are deployed by db; try --only db instead.');
  });

  test('explains a missing inventory and a chart that is not rendered', async () => {
    const { 'waves.yaml': _, ...files } = SHOP;
    const chart = {
      'charts/apps/Chart.yaml': 'apiVersion: v2\nname: apps\nversion: 1.0.0\n',
      'charts/apps/templates/app.yaml':
        'apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata:\n  name: {{ .Values.name }}\n',
    };
    const page = await open(writeReport(folder({ ...files, ...chart }), '--no-render'));
    const coverage = await textOf(page.locator('#coverage'));
    expect(coverage).toContain('because no inventory says which clusters exist. Remedy: pass --inventory FILE');
    expect(coverage).toContain('charts/apps');
    expect((await texts(page, '#coverage pre')).join()).toContain('roots:');
  });

  test('lists what the baseline, suppressions and settings hide', async () => {
    const root = folder({
      ...SHOP,
      'waves.yaml': `${SHOP['waves.yaml']}rules: { wave/no-wait: off }\n`,
      'web.yaml': SHOP['web.yaml'].replace('RollingSync', '$& # waves-ignore appset/progressive-syncs-off: it is on'),
    });
    waves(root, 'lint', '--update-baseline');
    const page = await open(writeReport(root));
    expect(await textOf(page.locator('#summary'))).toContain('1 finding in the baseline, 1 finding suppressed');
    const coverage = await wholeTextOf(page.locator('#coverage'));
    for (const text of ['is not a sync option', 'needs progressive syncs', 'waves.yaml turns off wave/no-wait.'])
      expect(coverage).toContain(text);
  });

  test('says so if it finds nothing at all', async () => {
    const page = await open(writeReport(folder({ 'README.md': '' })));
    expect(await textOf(page.locator('#summary'))).toContain('waves found no Application, ApplicationSet');
    expect(await textOf(page.locator('#findings'))).toContain('This is not a pass: the page has no unit.');
  });
});
