import { describe, expect, test } from 'vitest';
import { compareEdit, deployment, podTemplate } from '../../support/diff';
import { app, chartIn, configMap, object } from '../../support/rendering';
import { needs } from '../../support/requirements';

const APP = { 'app.yaml': app('web', { path: 'web' }) };
const editsIn = ({ resources }) =>
  Object.fromEntries(resources.map(({ kind, name, fields }) => [`${kind} ${name}`, fields.map(({ path }) => path)]));

test('a generated ConfigMap is one changed resource, and its users restart', needs('kustomize'), () => {
  const kustomization = (value) =>
    `resources: [d.yaml]\nconfigMapGenerator: [{ name: settings, literals: [mode=${value}] }]`;
  const files = { ...APP, 'web/d.yaml': deployment('web', '1', { envFrom: [{ configMapRef: { name: 'settings' } }] }) };
  const result = compareEdit(
    { ...files, 'web/kustomization.yaml': kustomization('a') },
    { 'web/kustomization.yaml': kustomization('b') },
  );
  expect(result.resources).toMatchObject([
    {
      kind: 'ConfigMap',
      name: 'settings',
      change: 'changed',
      fields: [{ path: 'data.mode', before: '"a"', after: '"b"' }],
    },
    { kind: 'Deployment', change: 'changed', restarts: true, fields: [] },
  ]);
});

describe('a chart', needs('helm'), () => {
  const TEMPLATE = `apiVersion: v1
kind: Secret
metadata: { name: login }
stringData:
  password: {{ .Values.password | default (randAlphaNum 20) | quote }}
---
apiVersion: batch/v1
kind: Job
metadata: { name: "migrate-{{ randAlpha 12 | lower }}" }
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: { name: web }
spec:
  replicas: {{ .Values.replicas }}
  selector: { matchLabels: { app: web } }
  strategy: { canary: { steps: [{ setWeight: 50 }, { pause: {} }] } }
  template:
    metadata:
      labels: { app: web }
      annotations:
        checksum/config: {{ .Values.mode | sha256sum | quote }}
        rolled: {{ uuidv4 | quote }}
        rendered: {{ now | date "2006-01-02T15:04:05.000000" | quote }}
    spec: { containers: [{ name: web, image: "web:1" }] }
`;
  const BASE = { replicas: 4, mode: 'a' };
  const edited = (values, old = {}) =>
    compareEdit(
      { ...APP, ...chartIn('web', TEMPLATE), 'web/values.yaml': { ...BASE, ...old } },
      { 'web/values.yaml': { ...BASE, ...values } },
    );

  test('has not changed if only its random values and the time differ', () => {
    expect(edited({ unused: 1 })).toMatchObject({ verdict: 'none', resources: [] });
  });

  test('shows a real edit among them, which starts no canary', () => {
    const result = edited({ replicas: 6 });
    expect(editsIn(result)).toEqual({ 'Rollout web': ['spec.replicas'] });
    expect(result.changes.find(({ kind }) => kind === 'Rollout')).toMatchObject({
      fields: [{ path: 'spec.replicas' }],
      order: [],
    });
  });

  test('hides a checksum, which still starts the canary', () => {
    const result = edited({ mode: 'b' });
    expect(result.resources).toMatchObject([{ kind: 'Rollout', restarts: true, fields: [] }]);
    expect(result.changes.find(({ kind }) => kind === 'Rollout')).toMatchObject({
      fields: [],
      order: [{ step: 'setWeight 50' }],
    });
  });

  test('shows a fixed value that becomes random', () => {
    expect(editsIn(edited({}, { password: 'fixed' }))).toEqual({ 'Secret login': ['stringData.password'] });
  });
});

describe('an edit to a resource', () => {
  const fieldsOf = (before, after) =>
    compareEdit({ ...APP, 'web/a.yaml': before }, { 'web/a.yaml': after }).resources.flatMap(({ fields }) => fields);

  test('does not shift the arguments after a new one', () => {
    const withArguments = (...args) => deployment('web', '1', { args });
    expect(fieldsOf(withArguments('a', 'c', 'd'), withArguments('a', 'b', 'c', 'd'))).toMatchObject([
      { path: 'spec.template.spec.containers.web.args[1]', after: '"b"' },
    ]);
  });

  test('is found inside a YAML file in a ConfigMap', () => {
    const withFile = (level) => configMap('a', { 'app.yaml': `port: 80\nlog:\n  level: ${level}\n` });
    expect(fieldsOf(withFile('info'), withFile('debug'))).toMatchObject([
      { path: 'data["app.yaml"].log.level', after: '"debug"' },
    ]);
  });

  test('may be to a comment in such a file, which the program that reads it may not ignore', () => {
    const withFile = (comment) => configMap('a', { 'app.yaml': `# ${comment}\nport: 80\n` });
    expect(fieldsOf(withFile('old'), withFile('new'))).toMatchObject([{ path: 'data["app.yaml"]' }]);
  });

  test('names no key of a file in a Secret', () => {
    const withUser = (name) => object('v1', 'Secret', 'a', { stringData: { 'users.yaml': `${name}: admin\n` } });
    expect(fieldsOf(withUser('plum'), withUser('fig'))).toMatchObject([{ path: 'stringData["users.yaml"]' }]);
  });

  test("hides a word of a Secret's data, and shows a value that a Secret does not have", () => {
    const side = (word, mode) => [
      object('v1', 'Secret', 'a', { stringData: { address: `host=db login=${word} debug=true` } }),
      configMap('a', { login: word, mode }),
    ];
    expect(fieldsOf(side('plumtree', 'false'), side('figgarden', 'true'))).toMatchObject([
      { path: 'data.login', before: '(hidden)', after: '(hidden)' },
      { path: 'data.mode', after: '"true"' },
      { path: 'stringData.address', after: '(hidden)' },
    ]);
  });

  test('includes a new order of init containers', () => {
    const pod = (...names) =>
      object('apps/v1', 'Deployment', 'web', {
        spec: {
          template: {
            spec: { ...podTemplate('web').spec, initContainers: names.map((name) => ({ name, image: name })) },
          },
        },
      });
    expect(fieldsOf(pod('a', 'b'), pod('b', 'a'))).toMatchObject([
      { path: 'spec.template.spec.initContainers (order)' },
    ]);
  });

  test('is not a namespace that the resource already ran in, or empty labels', () => {
    expect(
      fieldsOf(configMap('a'), { ...configMap('a'), metadata: { name: 'a', namespace: 'shop', labels: {} } }),
    ).toEqual([]);
  });
});
