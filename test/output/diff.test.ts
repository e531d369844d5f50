import { describe, expect, test } from 'vitest';
import { waves } from '../support/cli';
import { claim, compare, compareEdit, deployment, inventoryFiles, oldAndNewFolders, rollingSet } from '../support/diff';
import { applicationSet, source } from '../support/manifests';
import { app, chartIn, configMap, documents, object } from '../support/rendering';
import { needs } from '../support/requirements';

test.each(['text', 'markdown', 'json'])('a diff in the format %s shows no credential', (format) => {
  const side = (word) => ({
    'web.yaml': applicationSet('web', {
      application: {
        source: {
          repoURL: `https://bot:${word}@git.example.com/a.git`,
          path: 'web',
          helm: {
            parameters: [{ name: 'db.password', value: word }],
            values: `replicas: ${word.length}\napiKey: ${word}\nurl: postgres://app:${word}@db\nargs: ["--token=${word}", --password, ${word}]\nextra: [{ kind: Secret, stringData: { a: ${word} } }]`,
          },
        },
      },
    }),
  });
  const { stdout } = waves(
    oldAndNewFolders(side('hunter2'), side('hunter345')),
    'diff',
    'old',
    'new',
    '--format',
    format,
  );
  expect(stdout).not.toContain('hunter');
  expect(stdout).toMatch(/helm.values.replicas/);
  expect(stdout).toMatch(/helm.values.apiKey/);
});

test('Markdown escapes markup, and fits in a GitHub comment for a diff of any size', () => {
  const side = (revision) => ({
    ...inventoryFiles({ dev: 10, prod: 290 }),
    ...Object.fromEntries(
      Array.from({ length: 150 }, (_, index) => [
        `<b>@all_${index}.yaml`,
        rollingSet(`web${index}`, { application: { source: { ...source, targetRevision: revision } } }),
      ]),
    ),
  });
  const { stdout } = waves(
    oldAndNewFolders(side('v1.0'), side('</pre></details><img src=x>')),
    'diff',
    'old',
    'new',
    '--format',
    'markdown',
  );
  expect(stdout.length).toBeLessThan(65_000);
  expect(stdout).toContain('changed: 45000 Applications');
  expect(stdout).toMatch(/and \d+ more objects/);
  expect(stdout).not.toMatch(/<img|<b>|@all/);
  expect(stdout.match(/<details>/g)).toHaveLength(stdout.match(/<\/details>/g).length);
});

describe.each(['text', 'markdown', 'json'])('a diff of resources in the format %s', needs('helm'), (format) => {
  const TEMPLATE = documents(
    object('v1', 'Secret', 'login', {
      metadata: { annotations: { note: '{{ .Values.noted }}' } },
      data: { a: '{{ .Values.encoded | b64enc }}' },
      stringData: { b: 'Server=db;{{ .Values.plain }}' },
    }),
    configMap('settings', {
      copy: 'of {{ .Values.encoded }}',
      generated: '{{ .Values.random }}',
      'app.yaml': 'db: { password: {{ .Values.password }} }',
      'app.ini': 'a = 1\nb = {{ .Values.password }}',
      mode: '{{ .Values.mode }}',
    }),
    deployment('auth-service', '{{ .Values.mode }}', {
      args: ['--token', '{{ .Values.password }}'],
      env: [
        { name: 'DB_PASSWORD', value: '{{ .Values.password }}' },
        { name: 'URL', value: 'postgres://app:{{ .Values.password }}@db' },
      ],
    }),
  );
  const side = (word, random, mode) => ({
    ...chartIn('web', TEMPLATE),
    'web/values.yaml': { noted: `${word}-noted` },
    'app.yaml': app('web', {
      path: 'web',
      helm: { valuesObject: { encoded: `${word}-one`, plain: `${word}-two`, password: word, random, mode } },
    }),
  });

  test('shows neither the data of a Secret, wherever else that is, nor a value that looks like a credential', () => {
    const text = compare(
      side('hunter2', 'q7ZxK2mP9vLb4RtW8nYc3H', 'slow'),
      side('hunter3', 'J5dFg8Hs2KlQw9ErT4yUi7', 'fast'),
    ).print(format);
    expect(text).not.toMatch(/hunter|aHVudGVy|q7ZxK|J5dFg/);
    for (const shown of ['stringData.b', 'data.copy', 'DB_PASSWORD', 'auth-service:fast'])
      expect(text).toContain(shown);
  });
});

test.each(['text', 'markdown'])('%s gives the verdict, the deletions, the versions and then the fields', (format) => {
  const files = { 'app.yaml': app('web', { path: 'web' }), 'web/a.yaml': [deployment('web', '1.8.0'), claim('data')] };
  const text = compareEdit(files, { 'web/a.yaml': deployment('web', '1.9.0') }).print(format);
  const [headline] = text.split('<details>');
  expect(headline).toMatch(
    /^(### )?This change deletes running resources.*PersistentVolumeClaim shop\/data is pruned from web.*1\.8\.0 → 1\.9\.0/s,
  );
  expect(text).toMatch(/1\.8\.0 → 1\.9\.0.*spec\.template\.spec\.containers\.web\.image/s);
});

test('the names of resources stay text in Markdown, in the verdict too', () => {
  const files = { 'app.yaml': app('web', { path: 'web' }), 'web/a.yaml': [configMap('a'), claim('<img src=x>@all')] };
  expect(compareEdit(files, { 'web/a.yaml': configMap('a', { '</pre><b>': '<i>' }) }).print('markdown')).not.toMatch(
    /<img|<b>|<i>|@all/,
  );
});
