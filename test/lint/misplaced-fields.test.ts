import { lint } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { folder } from '../support/files';
import { repoURL } from '../support/manifests';

const HEAD = 'apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata:\n  name: web\n';
const SPEC = `project: default\nsource:\n  repoURL: ${repoURL}\n  path: web\n  targetRevision: main\ndestination: { name: a }\n`;
const indented = (text, by) => text.replace(/^(?=.)/gm, ' '.repeat(by));
const findingsOf = (files) => lint({ cwd: folder(files) }).findings;

describe('one indentation mistake is one finding', () => {
  const clean = `${HEAD}spec:\n${indented(SPEC, 2)}`;

  test.each([
    ['the whole spec is too shallow', `${HEAD}spec:\n${SPEC}`, 'they belong under spec'],
    ['the source is too shallow', clean.replace(/^ {4}/gm, '  '), 'they belong under spec.source'],
    ['a required field is too deep', clean.replace('  destination', '    destination'), 'it belongs under spec'],
    ['the spec is under metadata', `${HEAD}  spec:\n${indented(SPEC, 4)}`, 'it belongs at the top level'],
    ['only the key spec is too deep', clean.replace('spec:', '  spec:'), 'part of metadata of Application web'],
    [
      'only the key source is too deep',
      `${HEAD}spec:\n  destination:\n    name: a\n    source:\n    repoURL: ${repoURL}\n    path: web\n  project: default\n`,
      'part of spec.destination of Application web',
    ],
  ])('when %s', (_, text, place) => {
    expect(findingsOf({ 'a.yaml': text })).toMatchObject([
      { rule: 'schema/unknown-field', message: expect.stringMatching(`${place}$`) },
    ]);
    expect(findingsOf({ 'a.yaml': clean })).toEqual([]);
  });

  test('and a second mistake beside it is still reported', () => {
    const text = `${HEAD}spec:\n${SPEC.replace('project: default', 'colour: blue')}`;
    expect(findingsOf({ 'a.yaml': text }).map(({ message }) => message)).toEqual([
      'Application web has no field "colour"',
      'Application web has no fields "source", "destination"; they belong under spec',
    ]);
  });

  test('and the fix never moves a field to a place that already has it', () => {
    const text = `${clean}project: other\ndestination: { name: b }\n`;
    expect(findingsOf({ 'a.yaml': text }).map(({ fix }) => fix.slice(0, 9))).toEqual(['remove it', 'remove it']);
  });
});
