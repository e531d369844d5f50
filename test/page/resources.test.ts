import { readFileSync, statSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { listed, press, texts, useBrowser } from '../support/browser';
import { folder } from '../support/files';
import { clusters } from '../support/manifests';
import { writeReport } from '../support/report';
import { needs } from '../support/requirements';
import { committedShop, PASSWORD, SHOP, shopApplication, textOf, wholeTextOf, workload } from '../support/shop';

describe('the resources in the report', needs('chromium'), () => {
  const open = useBrowser();
  let file: string;
  beforeAll(() => {
    file = writeReport(
      committedShop({
        'broken.yaml': shopApplication('broken'),
        'cache/odd.yaml': workload('Deployment', '<img src=x>', `bot:${PASSWORD}@registry.example.com/odd`),
      }),
    );
  });

  test('are shown for a selected target, with namespaces, images, hooks and sync waves', async () => {
    const page = await open(file);
    await page.locator('#graph .node', { hasText: 'db' }).click();
    expect(await Promise.all((await page.locator('#selection .resource').all()).map(textOf))).toEqual([
      'Job migrate in shop, hook, PreSync wave 0 acme/migrate:3',
      'StatefulSet postgres in shop postgres:16',
      'Secret db-login in shop, wave -1',
    ]);
  });

  test('answer where an image or a resource runs, and say how much is not known', async () => {
    const page = await open(file);
    await page.getByRole('searchbox').fill('nginx:1.25');
    expect(await texts(page, '#resources .usage > code')).toEqual(['nginx:1.25']);
    expect(await listed(page, 'nginx:1.25')).toEqual(['web-prod-1', 'web-prod-2']);
    expect(await texts(page, '#graph .node:not(.faded) .label')).toEqual(['step 2']);
    expect(await textOf(page.locator('#resources'))).toContain('The resources of 2 targets are not known');
    await press(page.locator('#resources'), 'web-prod-2');
    expect(await textOf(page.locator('#selection'))).toContain('Deployment storefront in web nginx:1.25');
    await page.getByRole('searchbox').fill('Sessions');
    expect(await listed(page, 'Deployment sessions')).toEqual(['Application cache']);
    await page.getByRole('searchbox').fill('valkey');
    expect(await listed(page, 'valkey/valkey:8')).toEqual(['Application cache']);
  });

  test('give way to the reason and the remedy if they are unknown, or cannot be rendered', async () => {
    const page = await open(file);
    const text = await wholeTextOf(page.locator('#resources'));
    expect(text).toContain(
      'Source: chart mail 1.0.0 Its resources are not known, because a remote chart, base or file has not been fetched. Remedy: run waves fetch',
    );
    expect(text).toMatch(
      /It cannot be rendered: the path "broken" does not exist in this repository \(broken.yaml:\d+\) Fix: \w/,
    );
    expect(text).toContain('Deployment <img src=x>');
    expect(await page.locator('img').count()).toBe(0);
    expect(readFileSync(file, 'utf8')).not.toContain(PASSWORD);
  });

  test('are stored once for 2,000 clusters that deploy the same', async () => {
    const inventory = JSON.stringify({ clusters: clusters({ dev: 1, prod: 1999 }) });
    const bundle = { 'edge/fleet.yaml': 'name: edge', 'edge/till.yaml': workload('Deployment', 'till', 'acme/till:7') };
    const large = writeReport(folder({ ...SHOP, ...bundle, 'clusters.yaml': inventory }));
    for (const image of ['nginx:1.25', 'acme/till:7']) expect(readFileSync(large, 'utf8').split(image)).toHaveLength(2);
    expect(statSync(large).size - statSync(file).size).toBeLessThan(300_000);
    const page = await open(large);
    expect(await listed(page, 'acme/till:7')).toEqual([
      ...Array(4).fill(expect.stringMatching(/^edge on /)),
      '1996 more',
    ]);
  });
});
