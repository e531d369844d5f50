import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { FleetBundle, FleetRepo, Inventory } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { json, run, waves } from '../support/cli';
import { folder } from '../support/files';
import { clusters, helm } from '../support/manifests';
import { bundleFiles, devThenProd, folderWithInventory, rolloutNamed } from '../support/projects';
import { CORPUS, needs } from '../support/requirements';
import { synth } from '../support/synth';

describe('plan', () => {
  test('shows how limits are computed and the blast radius, folds a barrier into its step, and stays short at 2,000 clusters', () => {
    const root = folderWithInventory(bundleFiles('web', devThenProd), { dev: 3, prod: 1997 });
    const { stdout } = waves(root, 'plan');
    expect(stdout).toContain('199 at a time (10% of 1997 is 199)');
    expect(stdout).not.toContain('dev-done');
    expect(stdout.split('\n').length).toBeLessThan(20);
    expect(rolloutNamed(json(root, 'plan'), 'web').blastRadius).toEqual({ update: 1, firstInstall: 3, total: 2000 });
  });

  test('shows the steps without an inventory', () => {
    const root = folder(bundleFiles('web', devThenProd));
    expect(waves(root, 'plan').stdout).toMatch(/2\. +prod +10% at a time +env=prod\n +unknown: no inventory/);
    expect(rolloutNamed(json(root, 'simulate'), 'web').outcome).toBe('unknown');
  });

  test('needs no flags on compiled output, and shows clusters behind a gate as awaiting approval', () => {
    const { root, state } = synth((app) => {
      new Inventory(app, 'i', { clusters: clusters({ dev: 1, prod: 2 }) });
      new FleetBundle(new FleetRepo(app, 'edge'), 'web', {
        helm,
        strategy: {
          steps: [
            { name: 'dev', select: { env: 'dev' } },
            { name: 'rest', manual: true },
          ],
        },
      });
    });
    expect(rolloutNamed(json(root, 'plan'), 'web')).toMatchObject({
      unmatched: [],
      awaitingApproval: ['prod-1', 'prod-2'],
      gate: state.objects['edge/web/fleet.yaml'].gate,
    });
  });

  test('shows the seven steps of parasol-insurance', needs(CORPUS), () => {
    const [{ steps, unmatched }] = json(join(CORPUS.path, 'rh-aiservices-bu-parasol-insurance'), 'plan').rollouts;
    expect([steps.length, steps.flatMap(({ targets }) => targets).length, unmatched]).toEqual([7, 10, []]);
  });

  test("shows the sync waves of konstruct's template", needs(CORPUS), () => {
    const root = folder();
    cpSync(
      join(CORPUS.path, 'konstructio-gitops-template/k3d-github/cluster-types/mgmt'),
      join(root, 'registry/<CLUSTER_NAME>'),
      { recursive: true },
    );
    run(root, 'chmod', ['-R', 'u+w', '.']);
    const { steps, nested } = rolloutNamed(json(root, 'plan'), 'registry');
    const numbers = steps.map(({ name }) => Number(name.slice('wave '.length)));
    expect(numbers.length).toBeGreaterThan(4);
    expect(numbers).toEqual(numbers.toSorted((a, b) => a - b));
    expect(Object.keys(nested)).toContain('vault-components');
  });
});
