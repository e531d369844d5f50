import { expect, test } from 'vitest';
import { EMPTY_TREE, overlay } from '../../src/base/tree';
import { inputsOf, kustomizationIn, patchesOf, pathsNamedBy } from '../../src/kube/kustomize';
import { parseOrThrow } from '../../src/kube/parse-file';

const FILE = 'prod/kustomization.yaml';
const kustomization = (fields: object) => parseOrThrow(FILE, JSON.stringify(fields))[0];

test('kustomizationIn finds the file only in the folder itself', () => {
  const tree = overlay(EMPTY_TREE, new Map([['prod/Kustomization', '']]));
  expect(kustomizationIn(tree, 'prod')).toBe('prod/Kustomization');
  expect(kustomizationIn(tree, '')).toBeUndefined();
});

test('inputsOf resolves paths from the folder of the kustomization', () => {
  expect(inputsOf(kustomization({ resources: ['web.yaml', 1], bases: ['../base'] }))).toEqual([
    'prod/web.yaml',
    'base',
  ]);
});

test.each([
  [
    'a file with a target',
    { patches: [{ path: 'a.yaml', target: { kind: 'Job' } }] },
    { file: 'prod/a.yaml', target: { kind: 'Job' } },
  ],
  ['an inline patch', { patchesStrategicMerge: ['kind: Job\nspec: {}'] }, { text: 'kind: Job\nspec: {}' }],
  ['a transformer, which may change any object', { transformers: ['a.yaml'] }, { file: 'prod/a.yaml', target: {} }],
  ['a replacement', { replacements: [{ targets: [{ select: { name: 'web' } }] }] }, { target: { name: 'web' } }],
  ['a replacement in another file', { replacements: [{ path: 'a.yaml' }] }, { target: {} }],
])('patchesOf reads %s', (_, fields, patch) => {
  expect(patchesOf(kustomization(fields))).toEqual([patch]);
});

test('pathsNamedBy includes the files of patches, charts and generators', () => {
  const fields = {
    patches: [{ path: 'patch.yaml' }, { patch: 'inline' }],
    helmCharts: [{ valuesFile: 'values.yaml' }],
    configMapGenerator: [{ envs: ['a.env'], files: ['key=b.txt'] }],
  };
  expect(pathsNamedBy(FILE, fields)).toEqual(['prod/patch.yaml', 'prod/values.yaml', 'prod/a.env', 'prod/b.txt']);
});
