import { expect, test } from 'vitest';
import { lintFiles } from '../../../support/lint';
import { application } from '../../../support/manifests';

test('Force=true in syncOptions is reported, because it has no effect there', () =>
  expect(
    lintFiles({ 'a.yaml': application('web', { syncPolicy: { syncOptions: ['Replace=true', 'Force=true'] } }) })
      .findings,
  ).toMatchObject([{ rule: 'argocd/sync-option', fix: expect.stringContaining('argocd.argoproj.io/sync-options') }]));
