import { expect, test } from 'vitest';
import { diskTree } from '../../src/repository/disk';
import { folder } from '../support/files';

test('files of any size are read whole, before and after their folder is listed', () => {
  const sizes = [0, 1, 65_535, 65_536, 65_537, 200_000];
  const files = Object.fromEntries(sizes.map((size) => [`${size}.yaml`, 'é'.repeat(size >> 1) + 'a'.repeat(size % 2)]));
  const tree = diskTree(folder(files));
  const readAll = () => Object.fromEntries(Object.keys(files).map((name) => [name, tree.read(name)]));
  expect(readAll()).toEqual(files);
  tree.list('');
  expect(readAll()).toEqual(files);
});
