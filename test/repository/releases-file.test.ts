import { hold, promote, status } from 'cdk8s-waves';
import { load } from 'js-yaml';
import { expect, test } from 'vitest';
import { filesIn } from '../support/files';
import { commit, git } from '../support/git';
import { chartAt, runningSet, setText } from '../support/releases';

const project = runningSet();
project.run(hold, { names: ['web'], clusters: 'prod-1', reason: 'no: "one" # knows\nwhy' });
const clean = filesIn(project.root)['releases.yaml'];
const statusWith = (text) => status({ cwd: project.write({ 'releases.yaml': text }).root });

test.each([
  ['a byte order mark and CRLF', `\ufeff${clean.replaceAll('\n', '\r\n')}`],
  ['JSON', JSON.stringify(load(clean))],
  ['empty documents', `---\n---\n${clean}---\n`],
])('with %s it reads the same, and a command that only waits leaves it as it is', (_, text) => {
  const expected = statusWith(clean);
  expect(expected.units[0].holds[0].reason).toBe('no: "one" # knows\nwhy');
  expect(statusWith(text)).toEqual(expected);
  project.promote();
  expect(filesIn(project.root)['releases.yaml']).toBe(text);
});

test.each([
  [clean.replace('version: 1', 'version: 2'), /releases.yaml:2:10: .*Upgrade cdk8s-waves/],
  [clean.replace('  steps:', '  stesp:'), /releases.yaml:\d+:5: .*rename it to "steps"/],
  [clean.replace('release: 1.0.0', 'release: 1.0.1'), /releases.yaml:\d+:18: .* is not among the unit's `releases`/],
  [clean.replace(/since: .*/, 'since: yesterday'), /is not a time/],
  [clean.replace('- web-prod-1', '- "web`}}"'), /is not a valid name/],
  [clean.replace('units:', '<<<<<<< HEAD\nunits:'), /releases.yaml:3:1: this is a merge conflict/],
  [`${clean}---\n${clean}`, /must be one document/],
  [`${clean}  - [`, /releases.yaml:\d+:\d+: this is not valid YAML/],
])('a damaged file is refused with its position: %#', (text, message) => {
  expect(() => statusWith(text)).toThrow(message);
  expect(() => project.promote()).toThrow(message);
});

test('two branches that promote neighbouring units merge without a conflict', () => {
  const both = runningSet({ dev: {}, prod: {} }, ['dev-1', 'prod-1']);
  const api = (version) => ({
    'src/api.yaml': setText({ name: 'api', source: chartAt(version), steps: both.set.steps }),
  });
  const cwd = commit(both.write(api('1.0.0')).init().root);
  git(cwd, 'checkout', '-b', 'api');
  both.write(api('1.1.0')).run(promote, { names: ['api'], unchecked: true });
  git(commit(cwd), 'checkout', 'main');
  both.edit({ source: chartAt('1.2.0') }).run(promote, { names: ['web'], unchecked: true });
  git(commit(cwd), 'merge', 'api');
  expect(status({ cwd }).units.map(({ steps }) => steps[1].releases[0].release)).toEqual(['1.1.0', '1.2.0']);
});
