import { expect, test } from 'vitest';
import { flatten } from '../../../../src/engines/argocd/expand/flatten';
import { type Dict, fromData, stringList } from '../../../../src/template/values';

test('joins nested keys and indexes with dots, and converts values to text', () => {
  const parameters = fromData({ app: { ports: [80, 443], public: true, empty: {} } }) as Dict;
  expect(Object.fromEntries(flatten(parameters))).toEqual({
    'app.ports.0': '80',
    'app.ports.1': '443',
    'app.public': 'true',
  });
});

test('does not split a list that has a specific Go type', () => {
  expect(flatten(new Map([['segments', stringList(['apps', 'web'])]])).get('segments')).toBe('[apps web]');
});
