import { expect, test } from 'vitest';
import { disjointSteps } from '../../src/model/disjoint-steps';
import { isIn, notIn, withMessages } from '../support/problems';

const prod = isIn('env', 'prod');
const eu = isIn('region', 'eu');
const step = (name, ...requirements) => ({ name, requirements });
const narrow = (steps, scope = []) => withMessages((site, complain) => disjointSteps(steps, scope, site, complain));

test('a later step excludes an earlier one', () => {
  expect(narrow([step('eu', prod, eu), step('prod', prod)]).result[1]).toEqual([prod, notIn('region', 'eu')]);
});

test('a step that also selects by something else is not excluded', () => {
  const steps = [{ ...step('named', prod), hasOtherCriteria: true }, step('prod', prod)];
  expect(narrow(steps)).toEqual({ result: [[prod], [prod]], messages: [] });
});

test('a step that is inside an earlier one is reported', () => {
  expect(narrow([step('prod', prod), step('eu', prod, eu)]).messages).toEqual([
    expect.stringContaining('can never select'),
  ]);
});

test('excluding two labels needs an OR, unless every target has one of them', () => {
  const steps = [step('first', prod, eu), step('rest')];
  expect(narrow(steps).messages).toEqual([expect.stringContaining('needs an OR')]);
  expect(narrow(steps, [prod]).messages).toEqual([]);
});
