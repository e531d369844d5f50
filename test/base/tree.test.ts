import { posix } from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import {
  EMPTY_TREE,
  isWithin,
  joinPath,
  overlay,
  staysInside,
  subtree,
  type Tree,
  UnreadablePath,
  walk,
} from '../../src/base/tree';

const filesOf = (files: Record<string, string>) => new Map(Object.entries(files));
const tree = overlay(EMPTY_TREE, filesOf({ 'top.yaml': 'top', 'apps/web/a.yaml': 'a', 'apps/b.yaml': 'b' }));
const pathsIn = (...args: Parameters<typeof walk>) => walk(...args).map(({ path }) => path);

test('joinPath normalizes, and writes the root as an empty string', () => {
  expect(joinPath('apps', '../base/')).toBe('base');
  expect(joinPath('apps', '..')).toBe('');
  expect(joinPath('', '/apps')).toBe('apps');
});

test('isWithin compares whole names', () => {
  expect(['apps', 'apps/web', 'apps-old'].filter((path) => isWithin(path, 'apps'))).toEqual(['apps', 'apps/web']);
});

test('staysInside accepts only a normalized relative path', () => {
  const paths = ['a/..b', '', '/a', 'a/../b', './a', 'a//b', 'a\\b'];
  expect(paths.filter(staysInside)).toEqual(['a/..b']);
});

test('walk lists parents first, and does not enter a folder that is not kept', () => {
  expect(pathsIn(tree, '')).toEqual(['apps', 'apps/b.yaml', 'apps/web', 'apps/web/a.yaml', 'top.yaml']);
  expect(pathsIn(tree, '', ({ name }) => name !== 'apps')).toEqual(['top.yaml']);
});

test('walk skips an unreadable subfolder only if it can report that folder', () => {
  const unreadable: Tree = {
    ...tree,
    list: (folder) => {
      if (folder === 'apps') throw new UnreadablePath(folder, 'permission denied');
      return tree.list(folder);
    },
  };
  const report = vi.fn();
  expect(pathsIn(unreadable, '', undefined, report)).toEqual(['apps', 'top.yaml']);
  expect(report).toHaveBeenCalledWith(expect.objectContaining({ path: 'apps' }));
  expect(() => walk(unreadable, '')).toThrow(UnreadablePath);
  expect(() => walk(unreadable, 'apps', undefined, report)).toThrow(UnreadablePath);
});

test('overlay adds, replaces and removes files', () => {
  const changed = overlay(tree, filesOf({ 'apps/b.yaml': 'new', 'apps/c.yaml': 'c' }), new Set(['top.yaml']));
  expect(changed.list('')).toEqual([{ name: 'apps', directory: true }]);
  expect(changed.list('apps')?.map(({ name }) => name)).toEqual(['b.yaml', 'c.yaml', 'web']);
  expect(['apps/b.yaml', 'apps/web/a.yaml', 'top.yaml'].map(changed.read)).toEqual(['new', 'a', undefined]);
});

test('subtree cannot reach anything above its root', () => {
  const apps = subtree(tree, 'apps');
  expect(apps.read('web/a.yaml')).toBe('a');
  expect(apps.read('../top.yaml')).toBeUndefined();
  expect(apps.list('..')).toBeUndefined();
});

test('joinPath normalizes as Node.js does, without a final slash', () => {
  const part = fc.string({ unit: fc.constantFrom('a', 'b', '.', '/'), maxLength: 5 });
  fc.assert(
    fc.property(fc.array(part, { maxLength: 3 }), (parts) => {
      expect(joinPath(...parts) || '.').toBe(posix.join('.', ...parts).replace(/\/$/, ''));
    }),
    { seed: 1, numRuns: 1000 },
  );
});
