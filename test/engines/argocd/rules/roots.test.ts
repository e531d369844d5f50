import { AppOfApps, lint } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { folder } from '../../../support/files';
import { errorAndWarningRules } from '../../../support/lint';
import { application } from '../../../support/manifests';
import { INSTALLED, simulated } from '../../../support/roots';
import { synth } from '../../../support/synth';

describe('lint finds a root', () => {
  const children = { 'apps/db.yaml': application('db'), 'apps/api.yaml': application('api', { wave: 1 }) };
  const findings = (files, settings = INSTALLED) => lint({ cwd: folder({ ...files, 'waves.yaml': settings }) });

  test('whose retry would skip a failed child', () => {
    const syncPolicy = { automated: {}, syncOptions: ['ApplyOutOfSyncOnly=true'] };
    const root = { 'root.yaml': application('root', { path: 'apps', syncPolicy }) };
    expect(findings({ ...root, ...children }).findings).toMatchObject([
      { rule: 'wave/no-wait', severity: 'warning', message: expect.stringContaining('ApplyOutOfSyncOnly') },
    ]);
    expect(findings({ ...root, 'apps/db.yaml': application('db') }).findings).toEqual([]);
  });

  test('that waits for itself, unless it goes last or nothing waits', () => {
    const own = (wave) => ({ 'apps/root.yaml': application('root', { path: 'apps', wave }), ...children });
    expect(errorAndWarningRules(findings(own(0)))).toEqual(['wave/self-wait']);
    expect(errorAndWarningRules(findings(own(1)))).toEqual([]);
    expect(findings(own(0), '').findings).toContainEqual(
      expect.objectContaining({ rule: 'wave/self-wait', severity: 'info' }),
    );
    expect(errorAndWarningRules(findings(own(0), 'installed: { applicationHealthCheck: false }'))).toEqual([
      'wave/no-wait',
    ]);
    expect(simulated(folder({ ...own(0), 'waves.yaml': INSTALLED })).root).toMatchObject({
      outcome: 'stalled',
      untouched: ['api'],
    });
  });

  test('that waits for itself through a nested root', () => {
    const files = {
      'bootstrap/root.yaml': application('root', { path: 'apps' }),
      ...children,
      'apps/db.yaml': application('argocd', { path: 'bootstrap' }),
    };
    expect(findings(files).findings).toMatchObject([
      { message: 'the root root waits for itself in wave 0, through its child argocd' },
    ]);
  });

  test.each([
    ['apiVersion', /.*"apiVersion".*\n/],
    ['kind', /.*"kind".*\n/],
  ])('whose child has no %s', (field, line) => {
    const files = { 'root.yaml': application('root', { path: 'apps' }), ...children };
    expect(findings({ ...files, 'apps/web.yaml': application('web').replace(line, '') }).findings).toMatchObject([
      { severity: 'error', file: 'apps/web.yaml', message: `web, which Application root deploys, has no ${field}` },
    ]);
    expect(findings({ ...files, 'apps/values.yaml': 'kind: Deployment\nreplicas: 1\n' }).findings).toEqual([]);
  });

  test('whose health check comes from an earlier waves', () => {
    const check = (body) => ({
      'root.yaml': application('root', { path: 'apps' }),
      ...children,
      'values.yaml': `configs:\n  cm:\n    resource.customizations.health.argoproj.io_Application: |\n      ${body}`,
    });
    const earlier = 'if comparedWithSpec() and sync.status == "Synced" then end';
    expect(findings(check(earlier), '').findings).toMatchObject([
      { message: expect.stringContaining('of an earlier waves') },
    ]);
    const today = synth((app) => new AppOfApps(app, 'root')).files['_argocd/helm-values.yaml'];
    expect(findings({ ...check(''), 'values.yaml': today }, '').findings).toEqual([]);
  });
});
