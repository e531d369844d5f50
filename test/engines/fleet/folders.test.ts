import { expect, test } from 'vitest';
import { EMPTY_TREE, overlay } from '../../../src/base/tree';
import { bundleFolders, matchingFolders, resourceFiles } from '../../../src/engines/fleet/folders';

const treeOf = (paths: string[], contents: Record<string, string> = {}) =>
  overlay(EMPTY_TREE, new Map([...paths.map((path) => [path, ''] as const), ...Object.entries(contents)]));

test('matchingFolders matches one folder name with each part of the pattern', () => {
  const tree = treeOf(['apps/db/a.yaml', 'apps/web/prod/a.yaml', 'apps/notes.md']);
  expect(matchingFolders(tree, '', '/apps/*')).toEqual(['apps/db', 'apps/web']);
  expect(matchingFolders(tree, '', 'apps/*/prod')).toEqual(['apps/web/prod']);
});

test('the top folder is a bundle only if it has YAML that no other bundle covers', () => {
  const bundle = ['apps/web/fleet.yml', 'apps/web/a.yaml'];
  expect(bundleFolders(treeOf(bundle), 'apps')).toEqual(['apps/web']);
  expect(bundleFolders(treeOf([...bundle, 'apps/db/a.yaml']), 'apps')).toEqual(['apps', 'apps/web']);
});

test('resourceFiles leaves out configuration, hidden files and ignored files', () => {
  const names = ['fleet.yaml', 'values.yaml', '.hidden.yaml', 'a.yaml', 'docs/a.yaml', 'sub/b.yaml', 'sub/notes.md'];
  const tree = treeOf(
    names.map((name) => `web/${name}`),
    { 'web/.fleetignore': '# notes\n*.md\ndocs/*\n' },
  );
  expect(resourceFiles(tree, 'web', { helm: { valuesFiles: ['values.yaml'] } })).toEqual([
    'web/a.yaml',
    'web/sub/b.yaml',
  ]);
});
