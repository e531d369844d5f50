import { dig } from '../../../base/data';
import { at, keyOf } from '../../../base/position';
import { quote } from '../../../base/text';
import type { Rule } from '../../../model/rule';
import { application, broken, wave } from '../../samples';
import { SYNC_WAVE } from '../kinds';
import { parseWave } from '../sync-order';
import { SYNC } from './upstream';

export const rule: Rule = {
  id: 'wave/invalid',
  severity: 'error',
  summary: 'a sync wave that is no integer, or is a label',
  consequence: 'Argo CD says nothing, and puts the object in wave 0.',
  fix: 'write a whole number in quotes, as an annotation',
  upstream: SYNC,
  examples: () => [
    broken('web.yaml', application('web', wave('"2"')), '"2"', '"1.5"'),
    broken('web.yaml', application('web', wave('"2"')), 'annotations', 'labels'),
  ],
  *check(repository) {
    for (const document of repository.deployed()) {
      const [annotation, label] = ['annotations', 'labels'].map((field) =>
        dig(document.raw, 'metadata', field, SYNC_WAVE),
      );
      const path = ['metadata', 'annotations', SYNC_WAVE];
      if (!document.kind) continue;
      if (annotation === undefined && label !== undefined) {
        const place = ['metadata', 'labels', SYNC_WAVE];
        yield {
          site: keyOf(at(document, ...place)),
          message: `the sync wave of ${document.subject} is a label, which Argo CD does not read`,
          fix: 'move it to `annotations`',
          claims: [place],
        };
      } else if (Number.isInteger(annotation)) {
        const consequence = 'An annotation must be text, so the object cannot be applied.';
        yield {
          site: at(document, ...path),
          message: `the sync wave of ${document.subject} is a number without quotes`,
          consequence,
          fix: `write "${annotation}"`,
          claims: [path],
        };
      } else if (annotation !== undefined && annotation !== null && parseWave(String(annotation)) === undefined) {
        yield {
          site: at(document, ...path),
          message: `the sync wave ${quote(annotation)} of ${document.subject} is no integer`,
          claims: [path],
        };
      }
    }
  },
};
