import { expect, test } from 'vitest';
import { selectorNamer, storedEdges, withSelectorsResolved } from '../../src/model/stored-edges';
import { isIn } from '../support/problems';

test('a selector is stored at both ends, and reading it back gives the same edges', () => {
  const edges = [
    { from: 'web', to: 'z' },
    { from: 'web', to: 'db', selector: 'data' },
    { from: 'api', to: 'db', selector: 'data' },
  ];
  const stored = Object.fromEntries(storedEdges(edges, (node) => node));
  expect(stored).toEqual({
    web: { dependsOn: ['z'], dependsOnSelectors: ['data'] },
    api: { dependsOnSelectors: ['data'] },
    db: { selectedBy: ['data'] },
  });
  expect(withSelectorsResolved(stored)).toMatchObject({ web: { dependsOn: ['db', 'z'] }, api: { dependsOn: ['db'] } });
});

test('a glob is a selector, and a plain name is not', () => {
  const nameOf = selectorNamer({ requirements: [isIn('tier', 'data')], names: ['cache', 'db-*'] }, 'under root');
  expect([nameOf('db-1'), nameOf('cache')]).toEqual([expect.stringMatching(/^under root: .*named db-\*$/), undefined]);
});
