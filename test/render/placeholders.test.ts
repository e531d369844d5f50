import { lint } from 'cdk8s-waves';
import { expect, test } from 'vitest';
import { folder } from '../support/files';
import { applicationSet } from '../support/manifests';
import { app, configMap, documents, targetsOf } from '../support/rendering';

const CHART = { repoURL: 'https://charts.example.com', chart: 'web', targetRevision: '1.0.0' };
const filesOf = (source) => ({ 'app.yaml': documents(app('web', source)) });
const gapsOf = (files) => lint({ cwd: folder(files) }).summary.unchecked;

test.each([
  { repoURL: '<GITOPS_REPO_URL>', path: 'web' },
  { repoURL: 'https://example.com/other.git', path: 'web', targetRevision: '<BRANCH>' },
  { ...CHART, repoURL: '<CHARTS>' },
  { ...CHART, targetRevision: '<VERSION>' },
])('a source that cannot be fetched says that it has placeholders: %j', (source) => {
  const [{ reason, remedy }] = gapsOf(filesOf(source));
  expect(reason).toContain('has placeholders');
  expect(remedy).toMatch(/^fill those in/);
  expect(JSON.stringify(targetsOf(filesOf(source)).web.unknown)).toContain(reason);
});

test('so does a git generator', () => {
  const generators = [{ git: { repoURL: '<REPO>', revision: 'HEAD', directories: [{ path: 'apps/*' }] } }];
  expect(gapsOf({ 'set.yaml': applicationSet('web', { generators }) })[0].reason).toContain('has placeholders');
});

test('a placeholder in the values does not stop a fetch', () => {
  expect(gapsOf(filesOf({ ...CHART, helm: { values: 'host: <DOMAIN>' } }))[0].remedy).toBe('run `waves fetch`');
});

test('a placeholder can be mapped to a folder, as the remedy says', () => {
  const files = { ...filesOf({ repoURL: '<URL>', path: 'web' }), 'copy/web/a.yaml': documents(configMap('a')) };
  expect(targetsOf(files, { repos: { '<URL>': 'copy' } }).web.resources).toHaveLength(1);
});
