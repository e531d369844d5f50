// The conformance suite `argocd-project` has Argo CD's own verdicts. These tests are about when waves can be sure of one.
import { describe, expect, test } from 'vitest';
import { json } from '../../support/cli';
import { folder } from '../../support/files';
import { app, configMap, documents, findingsOf, object } from '../../support/rendering';
import { needs } from '../../support/requirements';
import { program } from '../../support/synth';

const project = (name, spec = {}) =>
  object('argoproj.io/v1alpha1', 'AppProject', name, {
    spec: { sourceRepos: ['*'], destinations: [{ server: '*', namespace: '*' }], ...spec },
  });
const NARROW = project('shop', { destinations: [{ server: '*', namespace: 'other' }] });
const web = (name = 'web', projectName = 'shop') => app(name, { path: 'web' }, { project: projectName });
const root = (path) => ({ [`${path}.yaml`]: documents(app(path, { path })) });
const severities = (files, rule = 'argocd/project') =>
  findingsOf({ 'web/a.yaml': documents(configMap('a')), ...files }, rule).map(({ severity }) => severity);

describe('argocd/project', () => {
  test.each([
    ['under the same root', { ...root('dev'), 'dev/all.yaml': documents(NARROW, web()) }, ['error']],
    [
      'under another root',
      { ...root('dev'), ...root('prod'), 'dev/a.yaml': documents(NARROW), 'prod/a.yaml': documents(web()) },
      ['info'],
    ],
    [
      'where each installation has its own',
      {
        ...root('dev'),
        ...root('prod'),
        'dev/a.yaml': documents(NARROW),
        'prod/a.yaml': documents(project('shop'), web()),
      },
      [],
    ],
    [
      'where one of two alternatives allows it',
      { 'a.yaml': documents(NARROW), 'b.yaml': documents(project('shop')), 'c.yaml': documents(web()) },
      [],
    ],
    [
      'with global projects',
      { 'a.yaml': documents(NARROW, web(), configMap('argocd-cm', { globalProjects: '[]' })) },
      ['info'],
    ],
    ['with a placeholder', { 'a.yaml': documents(project('shop', { sourceRepos: ['<REPO_URL>'] }), web()) }, []],
    [
      'that knows the cluster by a name which waves cannot map to its URL',
      {
        'a.yaml': documents(
          project('shop', { destinations: [{ name: 'prod', namespace: '*' }] }),
          app('web', { path: 'web' }, { project: 'shop', destination: { server: 'https://prod.example.com' } }),
        ),
      },
      [],
    ],
  ])('a project %s', (_, files, expected) => expect(severities(files)).toEqual(expected));

  test('a project is judged after the patches of its overlay', needs('kustomize'), () => {
    const patch = JSON.stringify([{ op: 'replace', path: '/spec/destinations/0/namespace', value: 'shop' }]);
    const files = { 'base/kustomization.yaml': 'resources: [all.yaml]', 'base/all.yaml': documents(NARROW, web()) };
    expect(
      severities({
        ...files,
        'prod/kustomization.yaml': documents({
          resources: ['../base'],
          patches: [{ target: { kind: 'AppProject' }, patch }],
        }),
      }),
    ).toEqual([]);
    expect(severities({ ...files, 'prod/kustomization.yaml': 'resources: [../base]' })).toEqual(['error']);
  });

  test('a refused kind is one finding, in the project, for all its Applications', () => {
    const files = {
      'project.yaml': documents(project('shop')),
      'apps.yaml': documents(web('one'), web('two')),
      'web/a.yaml': documents(object('v1', 'Namespace', 'a')),
    };
    expect(findingsOf(files, 'argocd/project')).toMatchObject([
      { file: 'project.yaml', message: 'the project "shop" refuses the kind Namespace, which one, two need' },
    ]);
  });

  test.each([
    ['platfrom', 'platform', ['warning']],
    ['Data_Team', 'data-team', ['warning']],
    ['shpo', 'shop', ['warning']],
    ['team-b', 'team-a', []],
    ['tenant2', 'tenant1', []],
    ['apps-prod', 'apps-test', []],
  ])('the name %s beside %s', (name, known, expected) =>
    expect(severities({ 'a.yaml': documents(project(known), web('web', name)) })).toEqual(expected),
  );

  test('in synth, a project that is refused or does not match its schema only warns', () => {
    const body = `const chart = new k.Chart(app, 'apps');
new k.ApiObject(chart, 'project', ${JSON.stringify(project('shop', { sourceRepos: [], sourceRepo: [] }))});
new w.Application(chart, 'web', { source, project: 'shop' });`;
    const { findings } = json(folder({ ...program(body), 'web/README.md': '' }), 'synth');
    expect(findings.map(({ rule, severity }) => `${severity} ${rule}`).sort()).toEqual([
      'warning argocd/project',
      'warning schema/unknown-field',
    ]);
  });
});

describe('argocd/sync-window', () => {
  const fields = (window) => {
    const syncWindows = [{ kind: 'allow', schedule: '0 22 * * *', duration: '1h', applications: ['*'], ...window }];
    return findingsOf({ 'a.yaml': documents(project('shop', { syncWindows })) }, 'argocd/sync-window').map(
      ({ subject }) => subject.split('.').at(-1),
    );
  };

  test.each(['*/15 9-17 ? JAN,jul mon-fri', '5/10 0 31 2 1', 'CRON_TZ=Europe/Berlin 0 0 * * *'])(
    'accepts the schedule %s',
    (schedule) => expect(fields({ schedule })).toEqual([]),
  );

  test.each([
    ...['@daily', '0 0 0 * * *', '60 * * * *', '0 0 * * 7', '0 5-1 * * *', '*/0 * * * *', '0 0 30 2 *'].map(
      (schedule) => ({ schedule }),
    ),
    ...['1d', '60', '0s', '-1h'].map((duration) => ({ duration })),
    ...['Europe/Berln', 'europe/berlin', '+02:00'].map((timeZone) => ({ timeZone })),
    { applications: [] },
  ])('finds %j', (window) => expect(fields(window)).toEqual(Object.keys(window)));

  test.each(['UTC', 'Asia/Kolkata', 'US/Eastern'])('accepts the time zone %s', (timeZone) =>
    expect(fields({ timeZone })).toEqual([]),
  );
});
