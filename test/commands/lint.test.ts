import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { lint } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { json, run, waves } from '../support/cli';
import { folder } from '../support/files';
import { commit, git } from '../support/git';
import { rulesAndFiles, setWithUnknownField, validSet, yamlSet } from '../support/lint';
import { applicationSet, helm } from '../support/manifests';
import { BIN } from '../support/paths';

describe('lint', () => {
  test.each([
    ['a BOM and CRLF', `\ufeff${setWithUnknownField.replaceAll('\n', '\r\n')}`],
    ['UTF-16', Buffer.from(`\ufeff${setWithUnknownField}`, 'utf16le')],
    ['comments and empty documents', `# top\n---\n---\n${setWithUnknownField}---\n# end\n`],
    [
      'a List in JSON',
      `{"apiVersion":"v1","kind":"List","items":[${applicationSet('web', { application: { projekt: 'x' } })}]}`,
    ],
    ['CR alone', `# top\n---\n${setWithUnknownField}`.replaceAll('\n', '\r')],
    ['a merge key', setWithUnknownField.replace('projekt: x', '<<: { projekt: x }')],
  ])('reads a file with %s', (_, text) =>
    expect(rulesAndFiles(folder({ 'web.yml': text }))).toEqual(['schema/unknown-field web.yml']),
  );

  test('skips what Git ignores, unless it is named or tracked', () => {
    const root = commit(
      folder({
        '.gitignore': 'out/\n*.tmp.yaml\n',
        'out/a.yaml': setWithUnknownField,
        'b.tmp.yaml': setWithUnknownField,
        'c.tmp.yaml': setWithUnknownField,
      }),
    );
    git(root, 'add', '-f', 'c.tmp.yaml');
    expect(rulesAndFiles(root)).toEqual(['schema/unknown-field c.tmp.yaml']);
    expect(rulesAndFiles(root, { paths: ['out'] })).toEqual(['schema/unknown-field out/a.yaml']);
  });

  test('reads a linked file once, and handles links that form a loop', () => {
    const root = folder({ 'a/web.yaml': setWithUnknownField });
    for (const [target, name] of [
      ['..', 'a/up'],
      ['a', 'b'],
      ['self', 'self'],
    ])
      symlinkSync(target, join(root, name));
    expect(rulesAndFiles(root, { paths: ['b'] })).toEqual(['schema/unknown-field a/web.yaml']);
  });

  test('checks a named file against the whole repository', () => {
    const bundle = (name, other) => ({
      [`${name}/fleet.yaml`]: JSON.stringify({ name, helm, dependsOn: [{ name: other }] }),
    });
    const root = folder({ ...bundle('a', 'b'), ...bundle('b', 'a'), 'web.yaml': setWithUnknownField });
    for (const name of ['a', 'b'])
      expect(lint({ cwd: root, paths: [`${name}/fleet.yaml`] }).findings.map(({ rule }) => rule)).toEqual([
        'graph/cycle',
      ]);
  });

  test.each([
    [
      validSet.replace('kind: ApplicationSet', 'kind: Applicationset'),
      'schema/invalid',
      'its kind should be ApplicationSet',
    ],
    [validSet.replace('  name: web', '\tname: web'), 'yaml/syntax', 'a.yaml:4:1 is left out'],
  ])('always reports a document that it cannot use, case %#', (text, rule, message) => {
    const root = folder({ 'a.yaml': text });
    expect(rulesAndFiles(root)).toEqual([`${rule} a.yaml`]);
    expect(waves(root, 'plan').stderr).toContain(message);
  });

  test('reads stdin under the name in --stdin-filename', () => {
    expect(
      run(folder(), process.execPath, [BIN, 'lint', '-', '--stdin-filename', 'x/web.yaml'], {
        input: setWithUnknownField,
      }),
    ).toMatchObject({ status: 1, stdout: expect.stringMatching(/^x\/web.yaml:\d+:7: error/) });
  });

  test("does not report an installer's placeholders as errors", () => {
    const root = folder({
      'a.yaml': validSet.replace('name: web', 'name: <CLUSTER>-web'),
      'b.yaml': validSet.replace('spec:\n', 'spec:\n  <EXTRA_SPEC>\n'),
    });
    expect(lint({ cwd: root })).toMatchObject({
      findings: [],
      summary: { unchecked: [{ subjects: ['ApplicationSet <CLUSTER>-web'] }, { subjects: ['b.yaml'] }] },
    });
  });

  test('says in words that nothing was found, and what could not be checked', () => {
    expect(waves(folder({ 'a.yaml': 'a: 1' }), 'lint').stdout).toBe(
      'Found no Argo CD, Argo Rollouts or Fleet manifest to check.\n',
    );
    expect(waves(folder({ 'a.yaml': yamlSet('web', { generators: [{ clusters: {} }] }) }), 'lint').stdout).toMatch(
      /Not checked in full: ApplicationSet web, because no inventory[^$]*--inventory/,
    );
  });

  test("never prints a Secret's lines", () => {
    const text = `{"kind":"List","items":[{"apiVersion":"v1","kind":"Secret","stringData":{"p":"hunter2"}},${JSON.stringify(JSON.parse(applicationSet('web', { odd: 1 })))}]}`;
    expect(waves(folder({ 'a.json': text }), 'lint')).toMatchObject({
      status: 1,
      all: expect.not.stringContaining('hunter2'),
    });
  });
});

test('a size limit of waves is not reported as a limit of the controller', () => {
  const root = folder({ 'web.yaml': applicationSet('web', { metadata: { name: '{{ until 2000000000 }}' } }) });
  expect(json(root, 'lint').findings).toMatchObject([{ consequence: expect.stringContaining('a limit of waves') }]);
});
