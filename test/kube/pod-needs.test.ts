import { expect, test } from 'vitest';
import { parseOrThrow } from '../../src/kube/parse-file';
import { podNeeds } from '../../src/kube/pod-needs';

const needsOf = (kind: string, spec: object, customWorkloads?: string[]) =>
  podNeeds(parseOrThrow('a.yaml', JSON.stringify({ apiVersion: 'v1', kind, spec }))[0], customWorkloads);

test('finds references in volumes and in the environment of all containers', () => {
  const needs = needsOf('Pod', {
    volumes: [
      { secret: { secretName: 'tls' } },
      { persistentVolumeClaim: { claimName: 'data' } },
      { projected: { sources: [{ configMap: { name: 'ca' } }] } },
    ],
    initContainers: [{ envFrom: [{ configMapRef: { name: 'settings' } }] }],
    containers: [{ env: [{ valueFrom: { secretKeyRef: { name: 'db' } } }] }],
  });
  expect(needs.map(({ kind, name }) => `${kind} ${name}`)).toEqual([
    'Secret tls',
    'PersistentVolumeClaim data',
    'ConfigMap ca',
    'ConfigMap settings',
    'Secret db',
  ]);
});

const template = { spec: { serviceAccountName: 'web' } };

test('reads the pod template of a workload', () => {
  expect(needsOf('Deployment', { template })).toEqual([
    { kind: 'ServiceAccount', name: 'web', path: ['spec', 'template', 'spec', 'serviceAccountName'] },
  ]);
});

test('reads a custom kind only if it is named as a workload', () => {
  expect(needsOf('Rollout', { template })).toEqual([]);
  expect(needsOf('Rollout', { template }, ['Rollout'])).toHaveLength(1);
});

test.each([
  ['the default ServiceAccount', 'Pod', { serviceAccountName: 'default' }],
  ['an optional reference', 'Pod', { volumes: [{ configMap: { name: 'ca', optional: true } }] }],
  ['a workload without replicas', 'Deployment', { template, replicas: 0 }],
  ['a suspended Job', 'Job', { template, suspend: true }],
  ['a kind that starts no pods', 'PodTemplate', { template }],
])('ignores %s', (_, kind, spec) => {
  expect(needsOf(kind, spec)).toEqual([]);
});
