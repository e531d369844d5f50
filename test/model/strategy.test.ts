import { expect, test } from 'vitest';
import { intendedLimit, intendedStep, readStrategy } from '../../src/model/strategy';
import { isIn, withMessages } from '../support/problems';

const read = (props) => withMessages((site, complain) => readStrategy(props, site, complain));

test('steps get one form, in which a limit of 0 is a manual step', () => {
  const { result } = read({ steps: [{ name: 'a', clusters: ['y', 'x', 'y'], maxUpdate: 0 }] });
  expect(result.steps).toStrictEqual([{ name: 'a', requirements: [], clusters: ['x', 'y'], manual: true }]);
});

test.each([-1, 1.5, 2 ** 31, '5', '0%', '101%', '12.5%', null])(
  'the limit %j makes the strategy invalid',
  (maxUpdate) => {
    expect(read({ steps: [{ name: 'a', maxUpdate }] })).toEqual({
      result: undefined,
      messages: [expect.stringContaining('maxUpdate of step "a"')],
    });
  },
);

test('a percentage rounds down, but not below 1', () => {
  const limits = [undefined, 3, '25%', '1%'].map((maxUpdate) => intendedLimit({ maxUpdate }, 10));
  expect(limits).toEqual([10, 3, 2, 1]);
});

test('a target belongs to the first step whose criteria it meets', () => {
  const target = { labels: { env: 'prod' }, isNamed: (name) => name === 'p1', isIn: (group) => group === 'eu' };
  const others = [
    { requirements: [isIn('env', 'dev')] },
    { requirements: [], clusters: ['p2'] },
    { requirements: [], group: 'us' },
  ];
  const own = { requirements: [isIn('env', 'prod')], clusters: ['p1'], group: 'eu' };
  expect([intendedStep(others, target), intendedStep([...others, own, own], target)]).toEqual([-1, 3]);
});
