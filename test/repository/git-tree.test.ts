import { expect, test } from 'vitest';
import { listedTree } from '../../src/repository/git-tree';

const file = (text: string) => ({ isLink: false, read: () => Buffer.from(text) });
const link = (target: string) => ({ isLink: true, read: () => Buffer.from(target) });
const treeOf = (files, folders: string[] = []) => listedTree(new Map(Object.entries(files)), folders);

test('lists files and empty folders in order, without node_modules', () => {
  const tree = treeOf({ 'web.yaml': file(''), 'node_modules/a.yaml': file('') }, ['empty']);
  expect(tree.list('')).toEqual([
    { name: 'empty', directory: true },
    { name: 'web.yaml', directory: false },
  ]);
  expect(tree.list('missing')).toBeUndefined();
});

test('reads through a link to a folder', () => {
  const tree = treeOf({ 'base/web.yaml': file('a: 1'), 'prod/shared': link('../base') });
  expect(tree.list('prod')).toEqual([{ name: 'shared', directory: true, link: true }]);
  expect(tree.real('prod/shared/web.yaml')).toBe('base/web.yaml');
  expect(tree.read('prod/shared/web.yaml')).toBe('a: 1');
});

test('leaves out links that are broken, absolute or circular', () => {
  const tree = treeOf({ broken: link('missing'), absolute: link('/srv/web.yaml'), a: link('b'), b: link('a') });
  expect(tree.list('')).toEqual([]);
});
