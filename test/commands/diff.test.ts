import { mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { json, waves } from '../support/cli';
import { edit, inventoryFiles, rollingSet } from '../support/diff';
import { filesIn, folder, write } from '../support/files';
import { commit, git } from '../support/git';
import { errorAndWarningRules } from '../support/lint';
import { applicationSet, repoURL } from '../support/manifests';
import { PACKAGE_ROOT } from '../support/paths';
import { needs } from '../support/requirements';

describe('in the history of examples/platform', () => {
  const example = filesIn(join(PACKAGE_ROOT, 'examples/platform'));
  const root = folder({
    'cdk8s.yaml': readFileSync(join(PACKAGE_ROOT, 'cdk8s.yaml'), 'utf8'),
    '.gitignore': 'node_modules\n',
  });
  const main = 'examples/platform/main.ts';
  beforeAll(() => {
    write(join(root, 'examples/platform'), example);
    mkdirSync(join(root, 'node_modules'));
    symlinkSync(PACKAGE_ROOT, join(root, 'node_modules/cdk8s-waves'));
    for (const name of ['cdk8s', '.bin'])
      symlinkSync(join(PACKAGE_ROOT, 'node_modules', name), join(root, 'node_modules', name));
    commit(root);
  });
  const comment = (file, from, to, command = ['synth']) => {
    const synth = waves(edit(root, file, from, to), ...command);
    expect(synth.status, synth.all).toBe(0);
    const { stdout } = waves(commit(root), 'diff', '--base', 'HEAD~1', '--format', 'markdown');
    return stdout.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));
  };

  test('a version bump shows the new revision, and that only the first step gets it', () => {
    const text = comment(main, "'v1.8.0'", "'v1.9.0'");
    expect(text).toMatch(/^### This change affects 3 objects/);
    expect(text).toContain('catalog v1.8.0 → v1.9.0 on dev-1 and dev-2; 24 to go');
    expect(text).not.toMatch(/step "(qa|prod)" updates/);
    expect(text).toContain('```mermaid');
    expect(text.slice(0, text.indexOf('<details>'))).toMatch(
      /revision platform: v1.8.0 → v1.9.0.*step "dev" updates.*a revision that this checkout does not have/s,
    );
    expect(text).not.toMatch(/New findings|no deletion/);
  });

  test('a new cluster shows the new Applications and the new blast radius', () => {
    const line = '  - { name: dev-3, server: "https://dev-3.example.com", labels: { site: cloud, env: dev } }\n';
    const text = comment('examples/platform/clusters.yaml', 'clusters:\n', `clusters:\n${line}`);
    expect(text).toContain('created: 3 Applications');
    expect(text).toContain('creates 1 Application: catalog-dev-3');
    expect(text).toMatch(/blast radius: 2 of 26 → 3 of 27/);
    expect(text).not.toMatch(/New findings/);
  });

  test('a higher limit in a shared strategy is reported for each unit that uses it', () => {
    const text = comment(main, "group: 'pilot', maxUpdate: 1", "group: 'pilot', maxUpdate: 5");
    expect(text).toContain('the shared strategy shops changes 3 units: address-pool, metallb, till');
    expect(text.match(/change\/blast-radius/g)).toHaveLength(3);
    expect(text).not.toMatch(/ updates |would update|is a gate/);
  });

  test('a new dependency is shown, and deletes nothing', () => {
    const text = comment(main, 'dependsOn: [secrets]', 'dependsOn: [secrets, certManager]');
    expect(text).toContain('external-dns now waits for cert-manager');
    expect(text).not.toMatch(/New findings|deletes/);
  });

  test('a renamed set is reported as a deletion', () => {
    const text = comment(main, "'catalog'", "'products'", ['promote', '--init']);
    expect(text).toMatch(/^### This change deletes running resources/);
    expect(text).toMatch(/change\/deletes-workload.*ApplicationSet catalog is deleted/);
    expect(waves(root, 'diff', '--base', 'HEAD~1', '--fail-on-deletion').status).toBe(1);
    expect(waves(root, 'diff', '--base', 'HEAD', '--fail-on-deletion')).toMatchObject({
      status: 0,
      all: 'No changes to any unit.\n',
    });
  });
});

describe('--base', () => {
  test('starts from the merge base, reads generators and links from each side, and does not change the work tree', () => {
    const root = folder({
      'set.yaml': applicationSet('apps', {
        metadata: { name: '{{.path.basename}}' },
        generators: [{ git: { repoURL, revision: 'HEAD', directories: [{ path: 'apps/*' }] } }],
      }),
      'apps/a/x.txt': '',
      'apps/b/x.txt': '',
    });
    symlinkSync('set.yaml', join(root, 'link.yaml'));
    git(commit(root), 'remote', 'add', 'origin', repoURL);
    git(root, 'branch', 'feature');
    git(commit(write(root, { 'apps/later/x.txt': '' })), 'checkout', 'feature');
    rmSync(join(root, 'apps/b'), { recursive: true });
    const before = filesIn(write(root, { 'apps/c/x.txt': '' }));
    expect(json(root, 'diff', '--base', 'main').changes).toMatchObject([
      { created: ['c'], deleted: [{ name: 'b', cascades: true }] },
    ]);
    expect(filesIn(root)).toEqual(before);
    expect(waves(root, 'diff', '--base', 'mian')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('cannot find the commit "mian"'),
    });
  });

  test('says why a target moved, from the inventory of each side', () => {
    const root = commit(folder({ ...inventoryFiles({ dev: 1, prod: 2 }), 'web.yaml': rollingSet('web') }));
    edit(root, 'clusters.yaml', '"env":"prod"', '"env":"dev"');
    expect(json(root, 'diff', '--base', 'HEAD').changes[0].moves).toEqual([
      { targets: ['web-prod-1'], from: 'step 2', to: 'step 1', why: 'label env changed from "prod" to "dev"' },
    ]);
  });

  test(
    'counts an edit to the files that an Application deploys as a change, but not a comment',
    needs('kustomize'),
    () => {
      const root = commit(
        folder({
          ...inventoryFiles({ dev: 1, prod: 1 }),
          'web.yaml': rollingSet('web'),
          'web/kustomization.yaml': 'resources: [../base]',
          'base/kustomization.yaml': 'namespace: a\nconfigMapGenerator: [{ name: a }]',
        }),
      );
      expect(
        json(
          write(root, { 'base/kustomization.yaml': '# hello\r\nnamespace: a\r\nconfigMapGenerator: [{ name: a }]' }),
          'diff',
          '--base',
          'HEAD',
        ).verdict,
      ).toBe('none');
      const result = json(
        write(root, { 'base/kustomization.yaml': 'namespace: b\nconfigMapGenerator: [{ name: a }]' }),
        'diff',
        '--base',
        'HEAD',
      );
      expect(result).toMatchObject({ unknown: [], changes: [{ changed: ['web-dev-1', 'web-prod-1'] }] });
      expect(
        errorAndWarningRules(json(edit(root, 'web.yaml', '"path": "web"', '"path": "base"'), 'diff', '--base', 'HEAD')),
      ).toEqual([]);
    },
  );
});
