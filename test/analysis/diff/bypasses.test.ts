import { expect, test } from 'vitest';
import { diff } from '../../../build/lib';
import { waves } from '../../support/cli';
import { folder } from '../../support/files';
import { application, repoURL } from '../../support/manifests';
import { program } from '../../support/synth';

const NAMES = ['a', 'b', 'c', 'd'];

/** What each child deploys. Those in `edited` have another value. */
const contents = (edited) => ({
  'waves.yaml': JSON.stringify({ repos: { [repoURL]: '.' } }),
  ...Object.fromEntries(
    NAMES.map((name) => [
      `${name}/map.yaml`,
      `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: ${name} }\ndata: { edited: "${edited.includes(name)}" }\n`,
    ]),
  ),
});

/** The children that start early, and those that they do not wait for, if a change edits these. */
function bypassOf(repositoryWith, edited) {
  const { findings } = diff({ before: repositoryWith([]), after: repositoryWith([...edited]) });
  const messages = findings.filter(({ rule }) => rule === 'change/unordered').map(({ message }) => message);
  return messages.map((message) => /^(.*) will sync .* waiting for (.*) in an earlier/.exec(message).slice(1));
}

test.each([
  ['ab', []],
  ['cd', [['d', 'c']]],
  ['abd', [['d', 'a, b']]],
  ['acd', [['c, d', 'a']]],
])('with sync waves written by hand, an edit to %s gives %j', (edited, expected) => {
  const syncPolicy = { automated: {} };
  const wavesOf = { a: '0', b: '0', c: '1', d: '2' };
  const handWritten = (names) =>
    folder({
      ...contents(names),
      'root.yaml': application('root', { path: 'apps', syncPolicy }),
      ...Object.fromEntries(
        NAMES.map((name) => [`apps/${name}.yaml`, application(name, { path: name, wave: wavesOf[name], syncPolicy })]),
      ),
    });
  expect(bypassOf(handWritten, edited)).toEqual(expected);
});

test.each([
  ['bd', []],
  ['ad', [['d', 'a']]],
  ['abc', [['c', 'a']]],
])('with declared dependencies, an edit to %s gives %j', (edited, expected) => {
  const compiled = (names) => {
    const root = folder({
      ...contents(names),
      ...program(`const root = new w.AppOfApps(app, 'root');
const child = (name, ...dependsOn) => new w.Application(root, name, { source: { repoURL, path: name }, dependsOn });
child('b');
child('d', child('c', child('a')));`),
    });
    expect(waves(root, 'synth').status).toBe(0);
    return root;
  };
  expect(bypassOf(compiled, edited)).toEqual(expected);
});
