import { expect, test, vi } from 'vitest';
import { at, below, keyOf, positionOf, positionText } from '../../src/base/position';

test('a site is looked up only when its position is needed', () => {
  const locate = vi.fn(() => ({ file: 'web.yaml', line: 4, column: 7 }));
  const site = keyOf(below(at({ subject: 'Application web', file: 'web.yaml', locate }, 'spec'), 'sources', 0));
  expect(locate).not.toHaveBeenCalled();
  expect(positionText(positionOf(site))).toBe('web.yaml:4:7');
  expect(locate).toHaveBeenCalledWith(['spec', 'sources', 0], 'key');
});
