import fc from 'fast-check';
import { expect, test } from 'vitest';
import { conform, schemaNamed, typed } from '../../src/kube/schema';
import { checkProperty } from '../support/properties';

const application = (spec: object) => ({
  apiVersion: 'argoproj.io/v1alpha1',
  kind: 'Application',
  metadata: { name: 'web' },
  spec: { project: 'default', destination: {}, ...spec },
});

test('a valid document is returned without being copied', () => {
  const raw = application({});
  const { value, faults } = conform('application', raw);
  expect(value).toBe(raw);
  expect(faults).toEqual([]);
});

test.each([
  ['an unknown field', { projcet: 'a' }, { kind: 'unknown', path: ['spec', 'projcet'] }, {}],
  ['a required field that is null', { project: null }, { kind: 'missing', path: ['spec', 'project'] }, { project: '' }],
  [
    'a wrong type',
    { project: 1 },
    { kind: 'type', path: ['spec', 'project'], expected: 'text', found: 1 },
    { project: '' },
  ],
])('%s is a fault, and the value is what Go would decode', (_, spec, fault, decoded) => {
  const { value, faults } = conform('application', application(spec));
  expect(faults).toMatchObject([fault]);
  expect(value).toEqual(application(decoded));
});

test('a lenient controller accepts another case, and a number for text', () => {
  const raw = application({ project: 1, RevisionHistoryLimit: 2 });
  expect(conform('application', raw, { ignoreCase: true, takesAsText: () => true })).toEqual({
    value: application({ project: '1', revisionHistoryLimit: 2 }),
    faults: [],
  });
});

test('an item of the wrong type becomes a zero value, so that later items keep their index', () => {
  expect(typed([1, 'a'], { type: 'array', items: { type: 'string' } })).toEqual(['', 'a']);
});

test('schemaNamed resolves references', () => {
  expect(schemaNamed('application').properties?.spec.properties?.project.type).toBe('string');
});

test('the returned value has no faults, whatever the document contains', () => {
  const field = fc.constantFrom('project', 'source', 'sources', 'destination', 'syncPolicy', 'info', 'other');
  checkProperty(fc.dictionary(field, fc.jsonValue({ maxDepth: 2 })), (spec) => {
    const { value } = conform('application', application(spec));
    expect(conform('application', value).faults).toEqual([]);
  });
});
