import { join } from 'node:path';
import { Chart } from 'cdk8s';
import { Application, Inventory } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { json, waves } from '../support/cli';
import { folder } from '../support/files';
import { commit, git } from '../support/git';
import { applicationSet, repoURL, source } from '../support/manifests';
import { synth } from '../support/synth';

const URLS = [
  'https://bot:WORD@host.example.com/a.git',
  'https://bot:WORD/WORD@host.example.com/a.git',
  'https://bot:1234/WORD@host.example.com/a.git',
  'https://bot:WORD@WORD@host.example.com/a.git',
  'https://bot:WORD@WORD/WORD@host.example.com/a.git',
  'https://bot:WORD#WORD?WORD@host.example.com/a.git',
  'https://bot:WORD WORD@host.example.com/a.git',
  'https://me@example.com:WORD/WORD@host.example.com/a.git',
  'https://WORD@host.example.com/a.git',
  'https://WORD/WORD@host.example.com/a.git',
  'HTTPS://bot:WORD@host.example.com/a.git',
  'ssh://bot:WORD@host.example.com:22/a.git',
  'oci://bot:WORD@host.example.com/chart@sha256:0123',
  'git::https://host.example.com/a.git?ref=v1&sshkey=WORD',
  'https://host.example.com/a.tgz?sv=1&sig=WORD',
  `https://bot:${'WORD'.repeat(30)}@host.example.com/a.git`,
];
const withWord = (value, word = 'hunter2') => JSON.parse(JSON.stringify(value).replaceAll('WORD', word));
const setWith = (values) =>
  applicationSet('web', { application: { source: { ...source, helm: { valuesObject: values } } } });

/** What diff prints, in all its formats, when WORD changes in a file. */
function printed(text) {
  const root = folder({
    'old/web.yaml': text.replaceAll('WORD', 'hunter2'),
    'new/web.yaml': text.replaceAll('WORD', 'hunter345'),
  });
  const all = ['text', 'markdown', 'json'].map((format) => waves(root, 'diff', 'old', 'new', '--format', format).all);
  return { all: all.join(), fields: JSON.parse(all[2]).changes[0]?.fields };
}

describe('diff', () => {
  test('masks the credential of any URL', () => {
    const { all, fields } = printed(setWith({ urls: URLS }));
    expect(all).not.toContain('hunter');
    expect(fields).toHaveLength(URLS.length);
    expect(fields[1].after).toBe('"https://***@host.example.com/a.git"');
  });

  test('hides a value when its key, its text or a neighbouring field shows that it is a credential', () => {
    const cases = [
      {
        env: [
          { name: 'DB_PASSWD', value: 'WORD' },
          { name: 'DB_PASSWD', value: 'other' },
        ],
      },
      { env: [{ name: 'API_TOKEN', value: 'WORD' }, { other: 1 }] },
      { headers: [{ key: 'X-Api-Key', value: 'WORD' }] },
      { patch: [{ op: 'replace', path: '/spec/password', value: 'WORD' }] },
      { patch: '[{"op": "replace", "path": "/spec/password", "value": "WORD"}]' },
      { Authorization: 'WORD' },
      { DB_PASS_PROD: 'WORD' },
      { PRIVATE_KEY_PEM: 'WORD' },
      { header: 'Bearer WORD' },
      { address: 'app:WORD@tcp(db:3306)/shop' },
      { address: 'Server=db;Uid=app;Pwd=WORD' },
      { command: 'login --password WORD' },
      { command: 'TOKEN_PROD=WORD run' },
      { command: 'curl -u app:WORD host' },
      { command: 'mysql -h db -pWORD shop' },
      { options: '-Xmx1g -Ddb.password=WORD' },
      { webhooks: { secret: 'WORD' } },
      { imagePullSecrets: { password: 'WORD' } },
      { command: ['curl', '-u', 'app:WORD'] },
      { url: 'https://hooks.slack.com/services/T0/B0/WORD' },
      { github: 'ghp_WORD01234567890123456789' },
    ];
    const { all, fields } = printed(setWith({ cases }));
    expect(all).not.toContain('hunter');
    expect(fields.map(({ after }) => after)).toEqual(cases.map(() => '(hidden)'));
  });

  test('still shows a value that only looks like a credential', () => {
    const shown = [
      'quay.io/oauth2-proxy/oauth2-proxy:WORD',
      'nginx:WORD@sha256:0123',
      'oci://registry.example.com:5000/WORD@sha256:0123',
      'https://git.example.com/a.git@WORD',
      'ssh://git@git.example.com:22/WORD.git',
      'git@git.example.com:acme/WORD.git',
      'http://[::1]:8080/WORD?ref=main',
      '--log-level=WORD',
    ];
    const env = [
      { name: 'MODE', value: 'WORD' },
      { name: 'MODE', value: 'other' },
    ];
    const { fields } = printed(setWith({ shown, env }));
    expect(fields.map(({ after }) => JSON.parse(after))).toEqual(withWord([...shown, 'WORD'], 'hunter345'));
  });

  test('hides a token that is a key', () => {
    expect(printed(setWith({ users: { ghp_WORD01234567890123456789: 'admin' } })).all).not.toContain('hunter');
  });

  test('keeps credentials out of paths, findings and reasons', () => {
    expect(printed(setWith({ mirrors: { [URLS[1]]: 1 } })).all).not.toContain('hunter');
    const helm = { parameters: [{ name: 'db.password', value: 8675309 }] };
    const root = folder({
      'old/notes.md': '',
      'new/number.yaml': applicationSet('web', { application: { source: { ...source, helm } } }),
      'new/alias.yaml': 'apiVersion: argoproj.io/v1alpha1\nkind: Application\npassword: *hunter2\n',
    });
    const result = json(root, 'diff', 'old', 'new');
    expect(result.findings.map(({ rule }) => rule)).toEqual(expect.arrayContaining(['yaml/syntax', 'schema/invalid']));
    expect(JSON.stringify(result)).not.toMatch(/hunter|8675309/);
  });
});

test('no message quotes the credential of a URL', () => {
  const urls = withWord(URLS);
  const sets = urls.map((url, index) => [
    `${index}.yaml`,
    applicationSet(`web${index}`, {
      generators: [{ git: { repoURL: url, revision: 'HEAD', directories: [{ path: '*' }] } }],
      goTemplate: url,
    }),
  ]);
  const destination = { server: urls[1] };
  const root = folder({ ...Object.fromEntries(sets), 'a.yaml': applicationSet('a', { application: { destination } }) });
  for (const args of [
    ['lint'],
    ['plan'],
    ['expand'],
    ['lint', '--repo', `${urls[1]}=absent`],
    ['lint', '--repo', urls[1]],
  ]) {
    const { all } = waves(root, ...args);
    expect(all).toContain('host.example.com');
    expect(all).not.toContain('hunter');
  }
});

test('a remote with a slash in its password is still recognised as this repository', () => {
  const generators = [{ git: { repoURL, revision: 'HEAD', directories: [{ path: 'apps/*' }] } }];
  const root = commit(folder({ 'web.yaml': applicationSet('web', { generators }), 'apps/a/x.txt': '' }));
  git(root, 'remote', 'add', 'origin', repoURL.replace('//', '//bot:a/b@'));
  expect(json(root, 'lint').summary.unchecked).toEqual([]);
});

test('the state file contains no credential of a URL', () => {
  const stateWith = (url) => {
    const root = folder({
      'clusters.yaml': JSON.stringify({ clusters: [{ name: 'dev', server: url, annotations: { addons: url } }] }),
    });
    const define = (app) => {
      new Inventory(app, 'clusters', { file: join(root, 'clusters.yaml') });
      new Application(new Chart(app, 'apps'), 'web', { source });
    };
    return synth(define, { repoURL: url }).state;
  };
  for (const url of withWord(URLS)) expect(JSON.stringify(stateWith(url))).not.toContain('hunter');
  expect(stateWith('ssh://git@git.example.com/a.git').repoURL).toBe('ssh://git@git.example.com/a.git');
});

test('the name of a repository in a new version has no credential from its URL', () => {
  const urls = ['https://host.example.com/a.git?private_token=hunter2', 'https://bot:hunter2@host.example.com'];
  const files = (side, targetRevision) =>
    urls.map((url, index) => [
      `${side}/${index}.yaml`,
      applicationSet(`web${index}`, { application: { source: { ...source, repoURL: url, targetRevision } } }),
    ]);
  const { stdout } = waves(
    folder(Object.fromEntries([...files('old', 'v1'), ...files('new', 'v2')])),
    'diff',
    'old',
    'new',
  );
  expect(stdout).toMatch(/revision a: v1 → v2.*revision host\.example\.com: v1 → v2/s);
  expect(stdout).not.toContain('hunter2');
});

test.each([
  'error when patching: Secret "s" is invalid: {"stringData":{"x":"hunter2"}}',
  '`helm template . --set db.password=hunter2` failed',
])('why shows no credential of the message %s', (message) => {
  const manifest = {
    ...{ apiVersion: 'argoproj.io/v1alpha1', kind: 'Application', metadata: { name: 'web' } },
    spec: { project: 'default', source, destination: { name: 'in-cluster' } },
  };
  const live = { ...manifest, status: { conditions: [{ type: 'ComparisonError', message }] } };
  const file = join(folder({ 'live.json': JSON.stringify(live) }), 'live.json');
  const { stdout } = waves(folder({ 'web.yaml': JSON.stringify(manifest) }), 'why', 'web', '--status', file);
  expect(stdout).toContain(message.slice(0, 15));
  expect(stdout).not.toContain('hunter2');
});
