import { expect, test } from 'vitest';
import { compareTurns, parseWave, turnOf, turnText } from '../../../src/engines/argocd/sync-order';

const WAVE = 'argocd.argoproj.io/sync-wave';
const HOOK = 'argocd.argoproj.io/hook';

const resource = (annotations, commonAnnotations) => ({
  document: { raw: { metadata: { annotations } } },
  commonAnnotations,
});

test.each([
  ['3', 3],
  ['-2', -2],
  ['+1', 1],
  ['-0', 0],
  ['007', 7],
  ['1.5', undefined],
  [' 1', undefined],
  ['', undefined],
])('the sync wave %j is read as %s', (text, wave) => {
  expect(parseWave(text)).toBe(wave);
});

test.each([
  ['no annotations', {}, 'wave 0'],
  ['a sync wave', { [WAVE]: '2' }, 'wave 2'],
  ['a sync wave that Argo CD cannot read', { [WAVE]: 'two' }, 'wave 0'],
  ['several hooks', { [HOOK]: 'PostSync, PreSync' }, 'PreSync wave 0'],
  ['a Helm hook with a weight', { 'helm.sh/hook': 'post-install', 'helm.sh/hook-weight': '5' }, 'PostSync wave 5'],
  ['hooks of both Argo CD and Helm', { [HOOK]: 'PostSync', 'helm.sh/hook': 'pre-install' }, 'PostSync wave 0'],
  ["Helm's crd-install, which is not a hook", { 'helm.sh/hook': 'crd-install' }, 'wave 0'],
])('the turn of a resource with %s', (_, annotations, text) => {
  expect(turnText(turnOf(resource(annotations)))).toBe(text);
});

test('a hook that runs only when a sync fails has no turn', () => {
  expect(turnOf(resource({ [HOOK]: 'SyncFail' }))).toBeUndefined();
});

test("a kustomization's annotations replace the resource's own", () => {
  expect(turnOf(resource({ [WAVE]: '1' }, { [WAVE]: '4' })).wave).toBe(4);
});

test('the phase decides the order before the sync wave does', () => {
  const annotations = [{ [HOOK]: 'PostSync', [WAVE]: '-9' }, { [WAVE]: '1' }, {}, { [HOOK]: 'PreSync', [WAVE]: '9' }];
  const turns = annotations.map((own) => turnOf(resource(own)));
  expect(turns.sort(compareTurns).map(turnText)).toEqual(['PreSync wave 9', 'wave 0', 'wave 1', 'PostSync wave -9']);
});
