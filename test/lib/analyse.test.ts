import { join } from 'node:path';
import { diff, expand, lint, plan, simulate, WavesError, why } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { json } from '../support/cli';
import { folder, write } from '../support/files';
import { git } from '../support/git';
import { setWithUnknownField } from '../support/lint';
import { applicationSet } from '../support/manifests';
import { PACKAGE_ROOT } from '../support/paths';

/** What the CLI prints, without the `version` of the format. */
function printed(cwd, ...args) {
  const { version, ...result } = json(cwd, ...args);
  expect(version).toBe(1);
  return result;
}

describe('each function returns what its command prints as JSON', () => {
  const cwd = join(PACKAGE_ROOT, 'examples/platform');

  test.each([
    [lint, {}, ['lint']],
    [plan, {}, ['plan']],
    [plan, { only: ['cat*'] }, ['plan', '--only', 'cat*']],
    [expand, {}, ['expand']],
    [simulate, { firstInstall: true }, ['simulate', '--first-install']],
    [
      simulate,
      { fail: ['*prod-eu-1'], offline: ['prod-us-1'], approve: ['*'] },
      ['simulate', '--fail', '*prod-eu-1', '--offline', 'prod-us-1', '--approve', '*'],
    ],
    [why, { name: 'prod-eu-1' }, ['why', 'prod-eu-1']],
  ])('%o with %j', (call, options, args) => {
    expect(call({ cwd, ...options })).toStrictEqual(printed(cwd, ...args));
  });

  test('diff of two folders', () => {
    const root = folder({ 'old/a.yaml': applicationSet('a'), 'new/b.yaml': applicationSet('b') });
    const result = diff({ cwd: root, before: 'old', after: 'new' });
    expect(result.verdict).toBe('deletes');
    expect(result).toStrictEqual(printed(root, 'diff', 'old', 'new'));
  });

  test('diff with a base', () => {
    const root = folder({ 'a.yaml': applicationSet('a') });
    git(root, 'init');
    git(root, 'add', '.');
    git(root, 'commit', '-m', 'Add a');
    write(root, { 'b.yaml': applicationSet('b'), 'c.yaml': applicationSet('c') });
    const result = diff({ cwd: root, base: 'HEAD', paths: ['b.yaml'] });
    expect(result.changes).toMatchObject([{ name: 'b', status: 'created' }]);
    expect(result).toStrictEqual(printed(root, 'diff', '--base', 'HEAD', 'b.yaml'));
  });
});

test.each([{}, { before: 'old' }, { base: 'main', before: 'old', after: 'new' }])('diff refuses %j', (options) => {
  expect(() => diff(options)).toThrow("diff needs either 'base', or both 'before' and 'after'");
});

test('why reads the status file from `cwd`', () => {
  const cwd = folder({ 'web.yaml': applicationSet('web'), 'status.txt': '' });
  const { explanations } = why({ cwd, name: 'web', status: 'status.txt' });
  expect(explanations.at(-1).state).toBe('not in the status');
});

test('onWarning is told about input that has no effect', () => {
  const cwd = folder({ 'web.yaml': applicationSet('web'), 'bad.yaml': `${setWithUnknownField}  : [` });
  const warnings = [];
  simulate({ cwd, fail: ['nowhere'], onWarning: (message) => warnings.push(message) });
  expect(warnings).toEqual([expect.stringMatching(/^bad\.yaml:.* is left out/), expect.stringContaining('"nowhere"')]);
});

test.each([
  ['paths of lint must be a list, and is text', lint, { paths: 'dist' }],
  ['cwd of plan must be text, and is 5', plan, { cwd: 5 }],
  ['fail[0] of simulate must be text, and is undefined', simulate, { fail: [undefined] }],
  ['simulate has no option "fails"; did you mean "fail"?', simulate, { fails: ['dev'] }],
  ['simulate has no option "failing"; its options are cwd, paths,', simulate, { failing: ['dev'] }],
  ['diff has no option "failOnDeletion"', diff, { base: 'HEAD', failOnDeletion: true }],
  ['onWarning of expand must be a function, and is true', expand, { onWarning: true }],
  ['why takes its options as one object', why, 'web'],
  ["why needs 'name'", why, {}],
  ['diff takes its options as one object', diff, undefined],
])('wrong options throw a WavesError: %s', (message, call, options) => {
  expect(() => call(options)).toThrow(WavesError);
  expect(() => call(options)).toThrow(message);
});

test('lint and plan accept options that they do not have, and null for an option that is not given', () => {
  const cwd = folder({ 'web.yaml': applicationSet('web') });
  for (const call of [lint, plan]) {
    expect(call({ cwd, path: 'web.yaml', paths: null, render: '' })).toStrictEqual(call({ cwd }));
  }
});

test.each([lint, plan])('%o warns about an option that it does not have', (call) => {
  const warnings = [];
  call({ cwd: folder(), path: ['web.yaml'], onWarning: (message) => warnings.push(message) });
  expect(warnings).toEqual([`${call.name} has no option "path"; did you mean "paths"?`]);
});
