import { expect, test } from 'vitest';
import { app, documents, findingsOf, object } from '../../../support/rendering';

function findingsWithHook(phase) {
  const volumes = [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }];
  const job = object('batch/v1', 'Job', 'migrate', {
    metadata: { annotations: { 'argocd.argoproj.io/hook': phase } },
    spec: { template: { spec: { volumes } } },
  });
  const claim = object('v1', 'PersistentVolumeClaim', 'data');
  return findingsOf(
    { 'web.yaml': documents(app('web', { path: 'web' })), 'web/all.yaml': documents(job, claim) },
    'wave/',
  );
}

test('the fix for a hook that needs a claim moves the hook, and so keeps the data of the claim', () => {
  expect(findingsWithHook('PreSync')).toMatchObject([
    { rule: 'wave/needs-later', fix: expect.stringMatching(/^move this hook to the Sync phase/) },
  ]);
  expect(findingsWithHook('Sync')).toEqual([]);
});
