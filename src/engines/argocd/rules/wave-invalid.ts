import { dig } from '../../../base/data';
import { at, keyOf } from '../../../base/position';
import { quote } from '../../../base/text';
import type { Document } from '../../../kube/manifest';
import { type Proposal, rolloutEffect } from '../../../model/autofix';
import type { Report } from '../../../model/finding';
import type { Rule } from '../../../model/rule';
import { quotingAdvice } from '../../../model/schema-faults';
import type { YamlEdit } from '../../../yaml/edit';
import { application, broken, wave } from '../../samples';
import { SYNC_WAVE } from '../kinds';
import { parseWave } from '../sync-order';
import { distinctContents } from './synced-contents';
import { SYNC } from './upstream';

const ANNOTATION_PATH = ['metadata', 'annotations', SYNC_WAVE];
const LABEL_PATH = ['metadata', 'labels', SYNC_WAVE];

/** A label that has a valid sync wave becomes the annotation. */
function moveToAnnotations({ raw, subject }: Document, label: unknown): Proposal | undefined {
  if (parseWave(String(label)) === undefined) return undefined;
  const labels = LABEL_PATH.slice(0, -1);
  const annotations = ANNOTATION_PATH.slice(0, -1);
  const isOnlyLabel = Object.keys(dig(raw, ...labels) ?? {}).length === 1;
  const quoted: YamlEdit[] = typeof label === 'string' ? [] : [{ type: 'quote', path: LABEL_PATH }];
  return {
    summary: 'move the sync wave to `annotations`',
    ...rolloutEffect(`${subject} now syncs in the wave that it names`),
    edits:
      isOnlyLabel && dig(raw, ...annotations) === undefined
        ? [{ type: 'rename', path: labels, to: 'annotations' }, ...quoted]
        : [{ type: 'move', path: labels, keys: [SYNC_WAVE], to: annotations, asText: true }],
  };
}

function invalidWave(document: Document): Report | undefined {
  const annotation = dig(document.raw, ...ANNOTATION_PATH);
  const label = dig(document.raw, ...LABEL_PATH);
  if (annotation === undefined && label !== undefined)
    return {
      site: keyOf(at(document, ...LABEL_PATH)),
      message: `the sync wave of ${document.subject} is a label, which Argo CD does not read`,
      fix: 'move it to `annotations`',
      claims: [LABEL_PATH],
      autofix: moveToAnnotations(document, label),
    };
  if (annotation === undefined || annotation === null) return undefined;
  if (Number.isInteger(annotation))
    return {
      ...quotingAdvice(document, ANNOTATION_PATH, `write "${annotation}"`),
      message: `the sync wave of ${document.subject} is a number without quotes`,
      consequence: 'An annotation must be a string, so the object cannot be applied.',
      autofix: {
        summary: 'put the sync wave in quotes',
        ...rolloutEffect(`${document.subject} can now be applied, in the wave that it names`),
        edits: [{ type: 'quote', path: ANNOTATION_PATH }],
      },
      claims: [ANNOTATION_PATH],
    };
  if (parseWave(String(annotation)) !== undefined) return undefined;
  return {
    site: at(document, ...ANNOTATION_PATH),
    message: `the sync wave ${quote(annotation)} of ${document.subject} is not an integer`,
    claims: [ANNOTATION_PATH],
  };
}

export const rule: Rule = {
  id: 'wave/invalid',
  severity: 'error',
  summary: 'a sync wave that is not an integer, or is written as a label',
  consequence: 'Argo CD reports no error, and puts the object in sync wave 0.',
  fix: 'write a whole number in quotes, as an annotation',
  upstream: SYNC,
  examples: () => [
    broken('web.yaml', application('web', wave('"2"')), '"2"', '"1.5"'),
    broken('web.yaml', application('web', wave('"2"')), 'annotations', 'labels'),
  ],
  nearMisses: () => [
    {
      why: 'Argo CD accepts a plus sign and leading zeros, so "+02" is sync wave 2.',
      files: { 'web.yaml': application('web', wave('"+02"')) },
    },
    {
      why: 'The label is only a copy. Argo CD reads the annotation, which is valid.',
      files: { 'web.yaml': application('web', `${wave('"2"')}  labels: { ${SYNC_WAVE}: "2" }\n`) },
    },
  ],
  autofix: {
    description: 'It moves a sync wave from the labels to the annotations, and puts a number in quotes.',
    examples: () => [
      broken('web.yaml', application('web', wave('"2"')), 'annotations', 'labels'),
      broken('web.yaml', application('web', wave('"-1"')), '"-1"', '-1'),
      {
        files: { 'web.yaml': application('web', `  labels:\n    team: shop\n    ${SYNC_WAVE}: 2\n`) },
        repair: [`    ${SYNC_WAVE}: 2\n`, `  annotations:\n    ${SYNC_WAVE}: "2"\n`],
      },
    ],
  },
  *check(repository) {
    const synced = distinctContents(repository).flatMap(({ resources }) => resources.map(({ document }) => document));
    for (const document of new Set([...repository.deployed(), ...synced])) {
      const report = document.kind ? invalidWave(document) : undefined;
      if (report) yield report;
    }
  },
};
