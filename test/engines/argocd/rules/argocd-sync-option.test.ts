import { expect, test } from 'vitest';
import { linted } from '../../../support/lint';
import { application } from '../../../support/manifests';

test('Force=true in syncOptions does nothing', () =>
  expect(
    linted({ 'a.yaml': application('web', { syncPolicy: { syncOptions: ['Replace=true', 'Force=true'] } }) }).findings,
  ).toMatchObject([{ rule: 'argocd/sync-option', fix: expect.stringContaining('argocd.argoproj.io/sync-options') }]));
