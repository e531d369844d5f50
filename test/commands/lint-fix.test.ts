import { chmodSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { lint } from 'cdk8s-waves';
import { expect, test } from 'vitest';
import { json, run, unwrapped, waves, wavesWithMode } from '../support/cli';
import { filesIn, folder } from '../support/files';
import { application, applyEdits, bundle, fixFiles, INVENTORY } from '../support/fixes';
import { BIN } from '../support/paths';

const partitions = (barrier = '') =>
  bundle(
    `rolloutStrategy:\n  partitions:\n    - { name: canary, clusterName: canary-1 }\n${barrier}    - { name: rest, clusterSelector: {} }\n`,
  );
const shop = (field) => `\ufeff${application({ automated: `${field}: true, prun: true` }).replaceAll('\n', '\r\n')}`;
const BROKEN = { 'web/fleet.yaml': partitions(), 'my apps/shöp.yaml': shop('selfheal'), ...INVENTORY };
const MENDED = {
  ...BROKEN,
  'web/fleet.yaml': partitions('    - { name: canary-done, maxUnavailable: 0, clusterName: canary-1 }\n'),
  'my apps/shöp.yaml': shop('selfHeal'),
};

test('--fix says what it changed, which fixes change the rollout, and why it left a finding', () => {
  const root = folder(BROKEN);
  expect(waves(root, 'lint').stdout).toContain('--fix has an edit for 2 findings.');
  expect(filesIn(root)).toEqual(BROKEN);
  chmodSync(join(root, 'web/fleet.yaml'), 0o640);

  const { status, stdout } = waves(root, 'lint', '--fix');
  expect(filesIn(root)).toEqual(MENDED);
  expect(statSync(join(root, 'web/fleet.yaml')).mode & 0o777).toBe(0o640);
  expect(status).toBe(1);
  expect(
    unwrapped(stdout),
  ).toContain(`my apps/shöp.yaml:9:18: fixed: rename "selfheal" to "selfHeal" [schema/unknown-field]
  effect: spec.syncPolicy.automated.selfHeal now takes effect
web/fleet.yaml:4:7: fixed: add the barrier "canary-done" [fleet/ungated-partition]
  changes the rollout: "rest" now waits until every cluster of "canary" is ready, so one that fails or is offline holds it back
Fixed 2 findings in 2 files. 1 fix changes how something rolls out, so review that.
`);
  expect(unwrapped(stdout)).toContain('not fixed: spec.syncPolicy.automated.prune would then take effect');
});

test('--fix-dry-run writes nothing, and prints a patch that Git applies', () => {
  const root = folder(BROKEN);
  const { status, stdout, stderr } = waves(root, 'lint', '--fix-dry-run');
  expect(filesIn(root)).toEqual(BROKEN);
  expect(status).toBe(1);
  expect(stderr).toMatch(/would fix: add the barrier.*\n {2}changes the rollout: .*would not fix: .*"prun"/s);
  expect(lint({ cwd: root }).patch).toBe(stdout);
  expect(run(root, 'git', ['apply', '-'], { input: stdout }).status).toBe(0);
  expect(filesIn(root)).toEqual(MENDED);
});

test('SARIF has each fix as replacements, and says if it changes the rollout', () => {
  const log = JSON.parse(waves(folder(BROKEN), 'lint', '--format', 'sarif').stdout);
  const fixes = log.runs[0].results.flatMap((result) => result.fixes ?? []);
  expect(fixes.map(({ description }) => description.text.includes('changes the rollout'))).toEqual([false, true]);
  for (const { artifactLocation, replacements } of fixes.flatMap((fix) => fix.artifactChanges)) {
    const file = decodeURIComponent(artifactLocation.uri);
    const edits = replacements.map(({ deletedRegion: { startLine, startColumn, ...end }, insertedContent }) => ({
      ...{ line: startLine, column: startColumn, ...end },
      ...insertedContent,
    }));
    expect(applyEdits(BROKEN[file], edits)).toBe(MENDED[file]);
  }
});

test('with --fix, the JSON has what was mended, and a new baseline has only what is left', () => {
  const root = folder(BROKEN);
  const { findings, fixed, summary } = json(root, 'lint', '--fix', '--update-baseline');
  expect(fixed.map(({ autofix }) => autofix.changesRollout)).toEqual([false, true]);
  expect([findings, summary.baselined]).toEqual([[], 1]);
});

test('a patch shows no credential, although --fix edits such a file', () => {
  const secret = 'apiVersion: v1\nkind: Secret\nmetadata: { name: repo }\nstringData: { key: hunter2 }\n';
  const files = {
    'parameter.yaml': application({ source: 'helm: { parameters: [{ value: 20240229, name: auth.pwd }] }' }),
    'with-secret.yaml': `${application({ automated: 'selfheal: true' })}---\n${secret}`,
    'web/fleet.yaml':
      'helm:\n  values:\n    password: hunter2\n  chart: web\n  repo: https://c.example.com\nkeepResource: true\n',
  };
  const root = folder(files);
  const { stdout, stderr } = waves(root, 'lint', '--fix-dry-run');
  expect(stdout).toContain('+keepResources: true');
  expect(stderr).toContain('The patch leaves out with-secret.yaml, because it has credentials.');
  const result = fixFiles(files);
  expect(result.texts['with-secret.yaml']).toContain('selfHeal');
  expect(stdout + stderr + JSON.stringify([result.fixed, result.patch])).not.toMatch(/hunter2|20240229/);
});

test('if one file cannot be written, none is', () => {
  const root = folder(BROKEN);
  const { status, stderr } = wavesWithMode(root, { 'web/fleet.yaml': 0o444 }, 'lint', '--fix', '--no-render');
  expect([status, stderr]).toEqual([
    2,
    'waves: cannot write web/fleet.yaml: permission is denied. No file was changed.\n',
  ]);
  expect(filesIn(root)).toMatchObject(BROKEN);
});

test('stdin gets a patch, and is never written to the file with its name', () => {
  const root = folder({ 'shop.yaml': '# another text\n' });
  const piped = (flag) =>
    run(root, process.execPath, [BIN, 'lint', '-', '--stdin-filename', 'shop.yaml', flag], {
      input: application({ automated: 'selfheal: true' }),
    });
  expect(piped('--fix-dry-run').stdout).toContain('+    automated: { selfHeal: true }');
  expect(piped('--fix')).toMatchObject({ status: 2, stderr: expect.stringContaining('use --fix-dry-run') });
  expect(filesIn(root)).toEqual({ 'shop.yaml': '# another text\n' });
});
