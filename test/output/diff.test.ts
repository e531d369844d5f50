import { expect, test } from 'vitest';
import { waves } from '../support/cli';
import { inventoryFiles, oldAndNewFolders, rollingSet } from '../support/diff';
import { applicationSet, source } from '../support/manifests';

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
