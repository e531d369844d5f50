import { expect, test } from 'vitest';
import { noteLines } from '../../src/output/notes';
import { PLAIN } from '../../src/output/terminal';

const web = { name: 'web', assumptions: ['it syncs'], caveats: [] };
const api = { name: 'api', assumptions: ['it syncs', 'it prunes'], caveats: [] };

test('prints each note once, with the units that it is about', () => {
  expect(noteLines([web, api], 'assumptions', PLAIN)).toEqual([
    'This assumes that',
    '  - web, api: it syncs',
    '  - api: it prunes',
    '',
  ]);
});

test('does not name a single unit, and prints no title without notes', () => {
  expect(noteLines([web], 'assumptions', PLAIN)).toEqual(['This assumes that', '  - it syncs', '']);
  expect(noteLines([web], 'caveats', PLAIN)).toEqual([]);
});
