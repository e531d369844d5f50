import { expect, test, vi } from 'vitest';
import { tracked, watchProgress } from '../../src/base/progress';

test('a loop reports each item, and reports its end even if it stops early', () => {
  const watcher = vi.fn();
  watchProgress(watcher);
  for (const item of tracked('reading', ['a', 'b', 'c'])) if (item === 'b') break;
  expect(watcher.mock.calls).toEqual([
    [{ label: 'reading', done: 0, total: 3 }],
    [{ label: 'reading', done: 1, total: 3 }],
    [],
  ]);
});
