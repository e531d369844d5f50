import { expect, test } from 'vitest';
import { app, configMap, crd, documents, findingsOf, object, setOf } from '../../../support/rendering';

const NO_NAMESPACE = { destination: { name: 'in-cluster' } };
const messagesOf = (owner, ...resources) =>
  findingsOf({ 'app.yaml': documents(owner), 'web/all.yaml': documents(...resources) }, 'argocd/no-namespace').map(
    ({ severity, message }) => `${severity}: ${message}`,
  );
const web = app('web', { path: 'web' }, NO_NAMESPACE);
const queue = object('example.com/v1', 'Queue', 'orders');

test('all the resources of an Application that lack a namespace are one finding', () => {
  expect(messagesOf(web, configMap('a'), crd('Queue'), queue)).toEqual([
    'error: the destination of web has no namespace, and none is set in ConfigMap a, Queue orders',
  ]);
});

test('all the Applications of a set are one finding', () => {
  const set = setOf('web', ['dev', 'prod'], { path: 'web' });
  delete set.spec.template.spec.destination.namespace;
  expect(messagesOf(set, configMap('a'))).toEqual([
    'error: the destination of web-dev, web-prod has no namespace, and none is set in ConfigMap a',
  ]);
});

test.each([
  ['has its own namespace', [object('v1', 'ConfigMap', 'a', { metadata: { namespace: 'shop' } })]],
  ['is of a built-in kind that has none', [object('v1', 'Namespace', 'shop')]],
  ['is of a custom kind that has none', [crd('Queue', 'Cluster'), queue]],
  ['is of a custom kind whose CRD is not known', [queue]],
  ['is a hook', [object('v1', 'Pod', 'a', { metadata: { annotations: { 'helm.sh/hook': 'test' } } })]],
])('a resource that %s needs none', (_, resources) => expect(messagesOf(web, ...resources)).toEqual([]));
