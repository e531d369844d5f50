import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { json, run, waves } from '../support/cli';
import { filesIn, folder, write } from '../support/files';
import { applicationSet, documents } from '../support/manifests';
import { PACKAGE_ROOT } from '../support/paths';
import { CORPUS, needs } from '../support/requirements';

describe('import, then synth', () => {
  const objectsIn = (root) =>
    Object.entries(filesIn(root))
      .flatMap(([path, text]) =>
        /\.ya?ml$/.test(path) && /kind"?: "?(Application|Rollout)/.test(text) && !path.includes('templates/')
          ? documents(text)
          : [],
      )
      .filter((object) => ['Application', 'ApplicationSet', 'Rollout'].includes(object?.kind))
      .sort((a, b) => a.metadata.name.localeCompare(b.metadata.name));

  function roundTrip(root) {
    const { code, differences } = json(root, 'import');
    const before = { objects: objectsIn(root), plan: json(root, 'plan').rollouts };
    write(root, { 'main.ts': code, 'cdk8s.yaml': 'app: node --require tsx/cjs main.ts' });
    const { status, all } = waves(root, 'synth');
    expect(status, all).toBe(0);
    return { code, differences, before, objects: objectsIn(join(root, 'dist')) };
  }

  function copyOf(name) {
    const root = folder();
    cpSync(join(CORPUS.path, name), root, { recursive: true });
    run(root, 'chmod', ['-R', 'u+w', '.']);
    return root;
  }

  test('defines a repeated strategy once, keeps text, and type-checks', () => {
    const strategy = {
      type: 'RollingSync',
      rollingSync: {
        steps: [{ matchExpressions: [{ key: 'app', operator: 'In', values: ['web'] }], maxUpdate: '50%' }],
      },
    };
    const application = { syncPolicy: { automated: { prune: true } } };
    const metadata = {
      labels: { app: '{{.app}}' },
      annotations: { a: 'it\'s "so"\\', b: '`${x}`\n\\n\r\u2028', 'x\ny': 'on' },
    };
    const root = folder({
      'a.yaml': applicationSet('a', { strategy, metadata, application }),
      'b.yaml': applicationSet('b', { strategy, metadata, application }),
      'c.yaml': filesIn(join(PACKAGE_ROOT, 'examples/canary/dist'))['shop.k8s.yaml'],
    });
    const { code, before, objects } = roundTrip(root);
    expect(objects).toEqual(before.objects);
    expect(code.match(/new RolloutStrategy/g)).toHaveLength(1);
    write(root, { 'node_modules/.keep': '' });
    for (const [name, target] of [
      ['cdk8s-waves', PACKAGE_ROOT],
      ['cdk8s', join(PACKAGE_ROOT, 'node_modules/cdk8s')],
    ])
      symlinkSync(target, join(root, 'node_modules', name));
    expect(
      run(root, join(PACKAGE_ROOT, 'node_modules/.bin/tsc'), [
        '--noEmit',
        '--strict',
        '--skipLibCheck',
        '--module',
        'node16',
        'main.ts',
      ]).all,
    ).toBe('');
  });

  test.each(['gitops-bridge-dev-gitops-bridge-argocd-control-plane-template', 'rh-aiservices-bu-parasol-insurance'])(
    'reproduces the sets of %s',
    needs(CORPUS),
    (name) => {
      const { before, objects } = roundTrip(copyOf(name));
      expect(objects.length).toBeGreaterThan(0);
      expect(objects).toEqual(before.objects);
    },
  );

  test('reproduces the bundles of suse-edge under their names, with edges as references', needs(CORPUS), () => {
    const root = copyOf('suse-edge-fleet-examples');
    const { code, before, differences } = roundTrip(root);
    const [files, after] = [filesIn(root), json(root, 'plan', 'dist').rollouts];
    const bundlesOf = (rollouts) =>
      rollouts
        .map(({ name, namespace, file }) => ({ ...documents(files[file] ?? '{}')[0], name, workspace: namespace }))
        .sort((a, b) => (a.name + a.workspace).localeCompare(b.name + b.workspace));
    expect(bundlesOf(after)).toEqual(bundlesOf(before.plan));
    expect(code).toContain("FleetBundle.fromName('opni-fleet-examples-fleets-opni-opni-crd')");
    expect(differences.join()).toContain('its paths are replaced by the output folder');
  });
});
