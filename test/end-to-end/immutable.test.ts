// Takes the list of fields that cannot change from a real API server: it creates each object, and tries each edit to it.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startApiServer } from '../support/api-server';
import { compare, compareEdit, rulesIn } from '../support/diff';
import { ALTERNATIVES, SAMPLES } from '../support/immutable-samples';
import { app, object } from '../support/rendering';
import { needs } from '../support/requirements';

/** The paths of all values below the top of an object, without those that identify it. */
function* pathsIn(value, path = []) {
  if (path.length > 0) yield path;
  if (typeof value !== 'object') return;
  for (const key of Object.keys(value)) {
    const isIdentity = ['apiVersion', 'kind', 'metadata.name'].includes([...path, key].join('.'));
    if (!isIdentity) yield* pathsIn(value[key], [...path, Array.isArray(value) ? Number(key) : key]);
  }
}

/** A copy with another value at a path. `undefined` removes the value. */
function withValue(object, path, value) {
  const copy = structuredClone(object);
  const parent = path.slice(0, -1).reduce((inner, key) => inner[key], copy);
  if (value === undefined && Array.isArray(parent)) parent.splice(path.at(-1), 1);
  else if (value === undefined) delete parent[path.at(-1)];
  else parent[path.at(-1)] = value;
  return copy;
}

function otherValues(value) {
  if (typeof value === 'boolean') return [!value];
  if (typeof value === 'number') return [value + 1, value - 1];
  return typeof value === 'string' ? (ALTERNATIVES[value] ?? [`${value}x`]) : [];
}

/** Each value changed, each value removed, and each value added to an object that lacks it. */
function* editsOf(sample) {
  for (const path of pathsIn(sample)) {
    if (path.join() === 'metadata') continue;
    const value = path.reduce((inner, key) => inner[key], sample);
    const label = `${sample.kind} ${sample.metadata.name}: ${path.join('.')}`;
    for (const other of otherValues(value))
      yield { label: `${label} = ${other}`, before: sample, after: withValue(sample, path, other) };
    // The server panics on an indexed Job without completions.
    if (sample.spec?.completionMode === 'Indexed' && path.at(-1) === 'completions') continue;
    const without = withValue(sample, path, undefined);
    yield { label: `${label} removed`, before: sample, after: without };
    yield { label: `${label} added`, before: without, after: sample };
  }
}

const DEFINITION = object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'widgets.example.com', {
  spec: {
    group: 'example.com',
    scope: 'Namespaced',
    names: { kind: 'Widget', listKind: 'WidgetList', singular: 'widget', plural: 'widgets' },
    versions: [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: { type: 'object' } } }],
  },
});

describe('change/immutable', needs('kube-apiserver', 'etcd'), () => {
  let server: Awaited<ReturnType<typeof startApiServer>>;
  beforeAll(async () => {
    server = await startApiServer([DEFINITION]);
    await server.createNamespace('shop');
  });
  afterAll(() => server?.stop());

  test('reports exactly the edits that the API server refuses', async () => {
    const named = (object, name) => ({ ...object, metadata: { ...object.metadata, name, namespace: 'shop' } });
    const edits = SAMPLES.flatMap((sample) => [...editsOf(sample)]).map(({ label, before, after }, index) => {
      const name = `case-${index}`;
      return { label, name, before: named(before, name), after: named(after, name) };
    });
    const answers = await Promise.all(edits.map(({ before, after }) => server.answerToEdit(before, after)));
    const valid = edits
      .map((edit, index) => ({ ...edit, answer: answers[index] }))
      .filter(({ answer }) => answer !== 'invalid');

    const sideOf = (key) => ({
      'app.yaml': app('all', { path: 'all' }),
      ...Object.fromEntries(valid.map((edit) => [`all/${edit.name}.yaml`, edit[key]])),
    });
    const { findings } = compare(sideOf('before'), sideOf('after'));
    const reported = new Set(findings.filter(({ rule }) => rule === 'change/immutable').map(({ file }) => file));
    const disagreements = valid.filter(
      ({ name, answer }) => reported.has(`all/${name}.yaml`) !== (answer === 'refused'),
    );
    expect(disagreements.map(({ label, answer }) => `${label}: ${answer}`)).toEqual([]);
    expect(valid.filter(({ answer }) => answer === 'refused').length).toBeGreaterThan(150);
    expect(valid.filter(({ answer }) => answer === 'accepted').length).toBeGreaterThan(150);
  });

  test.each([
    [['spec', 'scope'], 'Cluster', true],
    [['spec', 'names', 'kind'], 'Gadget', true],
    [['spec', 'names', 'singular'], 'gadget', false],
  ])('agrees with it about %j of a CRD that is in use', async (path, value, isRefused) => {
    const edited = withValue(DEFINITION, path, value);
    expect(await server.refusesUpdate(edited)).toBe(isRefused);
    const result = compareEdit(
      { 'app.yaml': app('all', { path: 'all' }), 'all/a.yaml': DEFINITION },
      { 'all/a.yaml': edited },
    );
    expect(rulesIn(result)).toEqual(isRefused ? ['change/immutable'] : []);
  });
});
