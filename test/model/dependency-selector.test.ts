import { expect, test } from 'vitest';
import { noMatchProblem, picker } from '../../src/model/dependency-selector';
import { isIn, notIn, siteOf } from '../support/problems';

const nodes = [
  { name: 'db-1', labels: { tier: 'data' } },
  { name: 'db-2' },
  { name: 'cache', labels: { tier: 'data' } },
];

test.each([
  [{ requirements: [], names: ['cache', 'cache', 'absent'] }, ['cache']],
  [{ requirements: [], names: ['db-*'] }, ['db-1', 'db-2']],
  [{ requirements: [isIn('tier', 'data')], names: ['db-*'] }, ['db-1']],
  [{ requirements: [notIn('tier', 'data')] }, ['db-2']],
])('%j matches %j', (filter, names) => expect(picker(nodes)(filter).map(({ name }) => name)).toEqual(names));

test('no match is a warning with a suggestion, and an error with blockOnEmpty', () => {
  const problem = (block) => noMatchProblem('web', [{ requirements: [], names: ['cahce'] }], block, nodes, siteOf());
  expect(problem(false)).toMatchObject({ severity: 'warning', fix: expect.stringContaining('did you mean "cache"?') });
  expect(problem(true)).toMatchObject({ severity: 'error', about: 'name "cahce"' });
});
