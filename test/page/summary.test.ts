import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { press, texts, useBrowser } from '../support/browser';
import { folder } from '../support/files';
import { commit } from '../support/git';
import { chartAt, runningSet } from '../support/releases';
import { app, documents, OWN, object } from '../support/rendering';
import { writeReport } from '../support/report';
import { needs } from '../support/requirements';
import { textOf, workload } from '../support/shop';

describe('the top of the report', needs('chromium'), () => {
  const open = useBrowser();

  test('says what a change declares and leaves running, and sends the fix of a finding to the source', async () => {
    const project = runningSet({ dev: { maxUpdate: 1 }, qa: {}, prod: {} });
    const { root } = project.write({
      'old.yaml': documents(app('old', chartAt('1.0.0'))),
      'made/.waves/state.json': '{ "version": 2, "files": ["a.yaml"] }',
      'made/a.yaml': documents(app('made', chartAt('1.0.0'), { syncPolicy: { syncOptions: ['Odd=true'] } })),
    });
    commit(root);
    rmSync(join(root, 'old.yaml'));
    project.release('2.0.0');
    const page = await open(writeReport(root, '--base', 'HEAD', '--no-render'));
    const verdict = await textOf(page.locator('.verdict.warning'));
    expect(verdict).toContain(
      'deletes 1 Application, and leaves its resources running with no owner: Application old.',
    );
    expect(verdict).toContain('It also declares a release that waits for waves promote: web 2.0.0.');
    expect(await textOf(page.locator('.tiles'))).toMatch(/Lint findings, old and new .+ none from this change/i);
    for (const section of ['#change', '#releases'])
      expect(await textOf(page.locator(section))).toContain(
        'Nothing runs it until waves promote, which starts with step "dev"',
      );
    expect(await page.locator('#graph .node', { hasText: 'to promote' }).count()).toBe(1);
    expect(await textOf(page.locator('#findings .finding', { hasText: 'made/a.yaml' }))).toContain(
      'waves synth generates this file. Make the fix in the source',
    );
  });
});

describe('objects with one name under several roots', needs('chromium'), () => {
  const open = useBrowser();
  let file: string;
  beforeAll(() => {
    const job = object('batch/v1', 'Job', 'migrate', {
      metadata: { annotations: { 'argocd.argoproj.io/hook': 'PreSync' } },
      spec: { template: { spec: { serviceAccountName: 'migrator', containers: [{ name: 'a', image: 'a:1' }] } } },
    });
    const under = (env) => ({
      [`${env}.yaml`]: documents(app(env, { path: `${env}/apps` }, { destination: { name: env } })),
      [`${env}/apps/all.yaml`]: documents(
        ...['web', 'lost'].map((name) => app(name, { path: `${env}/${name}` }, { destination: { name: env } })),
      ),
      [`${env}/web/web.yaml`]: workload('Deployment', 'web', 'nginx:1.26'),
      [`${env}/web/job.yaml`]: documents(job, object('v1', 'ServiceAccount', 'migrator')),
    });
    file = writeReport(folder({ ...under('dev'), ...under('prod') }), '--repo', `${OWN}=.`);
  });

  test('are named with their roots, and a finding leads to its own', async () => {
    const page = await open(file);
    expect(await texts(page, '[aria-label="nginx:1.26"] .mention')).toEqual([
      'Application web (under dev)',
      'Application web (under prod)',
    ]);
    const finding = page.getByLabel('error wave/needs-later').filter({ hasText: 'prod/web/job.yaml' });
    expect(await textOf(finding)).toContain(
      'in PreSync wave 0, needs the ServiceAccount "migrator", which is created later, in Sync wave 0',
    );
    expect(await finding.locator('.mention').allTextContents()).toEqual([
      'Job migrate in Application web (under prod)',
      'ServiceAccount migrator in Application web (under prod)',
    ]);
    await press(page, 'Job migrate in Application web (under prod)');
    expect(await textOf(page.locator('#selection'))).toContain('prod/apps/all.yaml');
  });

  test('are flagged if they cannot be rendered, and counted alike at the top and among the resources', async () => {
    const page = await open(file);
    expect(await page.locator('#graph .node', { hasText: 'cannot render' }).count()).toBe(2);
    expect(await textOf(page.locator('.tiles'))).toMatch(/Resources not known 2 targets 2 cannot be rendered/i);
    expect(await textOf(page.locator('#resources'))).toMatch(
      /resources of 2 targets are not known.+ 2 cannot be rendered/,
    );
  });
});
