import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { status } from 'cdk8s-waves';
import { beforeAll, describe, expect, test } from 'vitest';
import { listOf } from '../support/argo-stand-in';
import { press, texts, useBrowser } from '../support/browser';
import { run } from '../support/cli';
import { folder } from '../support/files';
import { BIN } from '../support/paths';
import { APPROVE_QA, runningSet, type SetProject } from '../support/releases';
import { writeReport } from '../support/report';
import { needs } from '../support/requirements';
import { PASSWORD, SHOP, shopApplication, textOf, wholeTextOf } from '../support/shop';

describe('the releases in the report', needs('chromium'), () => {
  const open = useBrowser();
  let project: SetProject;

  /** 1.1.0 has failed on the first two of the four prod clusters. */
  beforeAll(() => {
    project = runningSet().release('1.1.0');
    for (const options of [APPROVE_QA, {}]) project.argo.settle() && project.promote(options);
    project.argo.fails = () => true;
    project.argo.settle();
  });

  test('are those of releases.yaml without a status, and claim nothing about health', async () => {
    const page = await open(writeReport(project.root));
    expect(await Promise.all((await page.locator('#releases .stage').all()).map(textOf))).toEqual([
      'dev 2 Applications 1.1.0 (as declared)',
      'qa 1 Application 1.1.0',
      'prod 4 Applications 1.1.0 on web-prod-1, web-prod-2 1.0.0 on web-prod-3, web-prod-4',
    ]);
    const text = await textOf(page.locator('#releases'));
    expect(text).toContain('Releases 1 unit: 1 on the way This is what releases.yaml gives each step.');
    expect(text).not.toContain('healthy');
  });

  test('say what `waves status` says is stuck, and What if does not change that', async () => {
    const [unit] = status(project.saved()).units;
    const page = await open(writeReport(project.root, '--status', 'status.txt'));
    expect(await textOf(page.locator('#summary'))).toContain('Live status 1 unit: 1 stuck');
    const live = await textOf(page.locator('#releases'));
    expect(unit.waits).toHaveLength(1);
    for (const text of [unit.waits[0].message, unit.waits[0].next, 'web-prod-1 is Degraded', 'It is not simulated'])
      expect(live).toContain(text);
    expect(live).toContain('2 healthy 2 not healthy: web-prod-1, web-prod-2');
    await press(page, 'dev-1 is failing');
    expect(await textOf(page.locator('#releases'))).toBe(live);
    expect(await texts(page, '#graph .node:has(.tag) :is(.label, .tag)')).toEqual(['prod', 'stuck']);
  });

  test('take a status from stdin, for roots and lone Applications too, and keep its text safe', async () => {
    const message = `<img src=x> cannot reach https://bot:${PASSWORD}@git.example.com/shop`;
    const failing = (name: string) => ({
      ...{ apiVersion: 'argoproj.io/v1alpha1', kind: 'Application', metadata: { name, namespace: 'argocd' } },
      status: { sync: { status: 'Unknown' }, conditions: [{ type: 'ComparisonError', message }] },
    });
    const root = folder({ ...SHOP, 'alone.yaml': shopApplication('alone') });
    const input = listOf([failing('db'), failing('alone')]);
    const { stdout } = run(root, process.execPath, [BIN, 'report', '--status', '-', '--format', 'json'], { input });
    expect(JSON.parse(stdout)).toMatchObject({ stuck: 2 });
    const file = join(root, 'waves-report.html');
    const page = await open(file);
    const live = await wholeTextOf(page.locator('#releases'));
    expect(live).toContain('3 units: 2 stuck, 1 not in the status');
    expect(live).toContain('<img src=x> cannot reach https://***@git.example.com/shop');
    expect((await texts(page, '#graph .node:has(.tag) .label')).sort()).toEqual(['alone', 'db']);
    expect(readFileSync(file, 'utf8')).not.toContain(PASSWORD);
  });
});
