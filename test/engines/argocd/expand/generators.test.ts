import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { applicationNames, expand, setOverDirectories, setWithGenerator } from '../../../support/expand';
import { folder } from '../../../support/files';
import { commit, git } from '../../../support/git';
import { repoURL } from '../../../support/manifests';

test.each([
  [{ pullRequest: { github: { owner: 'a', repo: 'b' } } }, 'samples'],
  [{ clusters: {} }, '--inventory'],
  [
    { matrix: { generators: [{ list: { elements: [{ a: 'b' }] } }, { plugin: { configMapRef: { name: 'p' } } }] } },
    'samples',
  ],
  [{ git: { repoURL, revision: 'HEAD', files: [{ path: '*' }] } }, `--repo ${repoURL}=DIR`],
])('the targets of %j are unknown, and expand says what input it needs', (generator, remedy) => {
  const [set] = expand(folder({ 'web.yaml': setWithGenerator(generator, 'x') }));
  expect(Object.keys(set)).toEqual(['name', 'namespace', 'file', 'unknown', 'remedy']);
  expect(set.remedy).toContain(remedy);
});

test('samples in waves.yaml replace the results of a pull request generator', () => {
  const files = {
    'web.yaml': setWithGenerator({ pullRequest: { values: { tag: 'pr-{{.number}}' } } }, '{{.values.tag}}'),
    'waves.yaml': 'samples: { "w*": { pullRequest: [{ number: "7" }] } }',
  };
  expect(expand(folder(files))[0]).toMatchObject({
    applications: [{ metadata: { name: 'pr-7' } }],
    assumptions: [expect.stringContaining('sample')],
  });
});

test('a git generator reads the checkout if its remote matches in any URL form, without the files that Git ignores', () => {
  const root = commit(
    folder({ 'web.yaml': setOverDirectories, 'apps/a/x': '', 'apps/tmp/x': '', '.gitignore': 'tmp/' }),
  );
  git(root, 'remote', 'add', 'origin', 'git@git.example.com:platform');
  expect(applicationNames(expand(root)[0])).toEqual(['a']);
});

test('a git generator cannot read outside its repository', () => {
  const outside = folder({ 'config.yaml': 'name: leaked' });
  const files = (path) => setWithGenerator({ git: { repoURL, revision: 'HEAD', files: [{ path }] } }, '{{.name}}');
  const root = folder({
    'a.yaml': files('*/config.yaml'),
    'b.yaml': files('../*'),
    'own/config.yaml': 'name: own',
    'linked/x': '',
  });
  symlinkSync(join(outside, 'config.yaml'), join(root, 'linked/config.yaml'));
  const [linked, escaping] = expand(root, '--repo', `${repoURL}=.`);
  expect(applicationNames(linked)).toEqual(['own']);
  expect(escaping.error).toContain('outside the repository');
});

test('cluster Secrets in the repository are an inventory, unless one is given', () => {
  const secret = {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { labels: { 'argocd.argoproj.io/secret-type': 'cluster' } },
    stringData: { name: 'edge', server: 'https://edge', config: 'hunter2' },
  };
  const root = folder({
    'web.yaml': setWithGenerator({ clusters: {} }, '{{.name}}'),
    'secret.json': JSON.stringify(secret),
    'list.txt': 'clusters: [{ name: given }]',
  });
  expect(applicationNames(expand(root)[0])).toEqual(['edge', 'in-cluster']);
  expect(applicationNames(expand(root, '--inventory', 'list.txt')[0])).toEqual(['given', 'in-cluster']);
});

test('a matrix past the limit of Applications is rejected', () => {
  const list = (key) => ({ list: { elements: Array.from({ length: 400 }, (_, index) => ({ [key]: `${index}` })) } });
  expect(
    expand(folder({ 'web.yaml': setWithGenerator({ matrix: { generators: [list('a'), list('b')] } }, 'x') }))[0].error,
  ).toContain('limit of 100000 Applications');
});
