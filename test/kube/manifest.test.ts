import { expect, test } from 'vitest';
import { Document, Kind } from '../../src/kube/manifest';

const documentOf = (raw: unknown) => new Document('web.yaml', raw, () => ({ file: 'web.yaml', line: 1, column: 1 }));

test('a document has the group, kind and name of its object', () => {
  const job = documentOf({ apiVersion: 'batch/v1', kind: 'Job', metadata: { generateName: 'check-' } });
  expect(job).toMatchObject({ group: 'batch', kind: 'Job', name: 'check-', subject: 'Job check-' });
  expect(documentOf({ apiVersion: 'v1', kind: 'Pod' })).toMatchObject({ group: '', subject: 'Pod' });
});

test('a document without an apiVersion has no kind, and its subject is its file', () => {
  expect(documentOf({ kind: 'Pod' })).toMatchObject({ kind: '', subject: 'web.yaml' });
});

test('a kind matches the group as well as the name, and reads each document once', () => {
  const controller = { id: 'argocd', title: 'Argo CD', modelledVersion: '3.0.0' };
  const kind = new Kind({ controller, apiVersion: 'argoproj.io/v1alpha1', name: 'Application', schema: 'application' });
  const application = documentOf({ apiVersion: 'argoproj.io/v1alpha1', kind: 'Application' });
  expect(kind.has(application)).toBe(true);
  expect(kind.has(documentOf({ apiVersion: 'app.k8s.io/v1beta1', kind: 'Application' }))).toBe(false);
  expect(kind.read(application)).toBe(kind.read(application));
});
