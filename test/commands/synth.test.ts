import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { json, waves } from '../support/cli';
import { filesIn, folder, withoutState, write } from '../support/files';
import { program } from '../support/synth';
import { synthesizedWithApps, withApps } from '../support/synth-projects';

test('--check lists the files that differ, writes nothing, and ignores CRLF line endings', () => {
  const root = synthesizedWithApps('a', 'b');
  write(root, { 'dist/root/a.yaml': filesIn(root)['dist/root/a.yaml'].replaceAll('\n', '\r\n') });
  expect(waves(root, 'synth', '--check').status).toBe(0);
  write(root, withApps('a', 'c'));
  const { status, stdout } = waves(root, 'synth', '--check');
  expect(status).toBe(1);
  expect(stdout).toMatch(
    /missing +dist\/root\/c.yaml\n +stale +dist\/root\/b.yaml|missing +dist\/root\/c.yaml[^$]*stale +dist\/root\/b.yaml/,
  );
  rmSync(join(root, 'dist'), { recursive: true });
  expect(waves(root, 'synth', '--check').status).toBe(1);
  expect(existsSync(join(root, 'dist'))).toBe(false);
});

test("all problems come in one report, each at the user's line", () => {
  const root = folder(
    program(`const root = new w.AppOfApps(app, 'root');
const a = new w.Application(root, 'a', { source });
const b = new w.Application(root, 'b', { source, dependsOn: [a] });
a.addDependsOn(b);
new w.RolloutStrategy(app, 's', { steps: [{ name: 'x', maxUpdate: '150%' }] });
new w.FleetBundle(new w.FleetRepo(app, 'edge'), 'web', { helm, defaultNamspace: 'x' });`),
  );
  const errors = json(root, 'synth').findings.filter(({ severity }) => severity === 'error');
  expect(errors.map(({ rule, file, line }) => `${rule} ${file}:${line}`)).toEqual([
    'graph/cycle main.js:5',
    'strategy/invalid main.js:6',
    'schema/unknown-field main.js:7',
  ]);
  expect(errors[0].related).toMatchObject([{ file: 'main.js', line: 4 }]);
});

test('a construct in the wrong scope is reported with a position and no stack trace', () => {
  const { status, stderr } = waves(folder(program("new w.Application(app, 'a', { source });")), 'synth');
  expect(status).toBe(2);
  expect(stderr).toMatch(/^waves: main\.js:2:1: Application a must be inside a Chart[^\n]*\n$/);
});

test('synth also runs a plain cdk8s App', () => {
  const main = (name) =>
    program(`new w.Application(new k.Chart(app, 'apps'), '${name}', { source });`)['main.js'].replace(
      /new w.GitOpsApp\(.*\)/,
      'new k.App()',
    );
  const root = folder({ ...program(''), 'main.js': main('web') });
  expect(withoutState(json(root, 'synth').added)).toEqual(['apps.k8s.yaml']);
  expect(json(write(root, { 'main.js': main('Web') }), 'synth').findings).toMatchObject([
    { rule: 'schema/invalid', file: 'main.js', line: 2 },
  ]);
});
