import { applyPatch, structuredPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hunksBetween } from '../../src/output/hunks';

const LINES = Array.from({ length: 3500 }, (_, n) => (n % 5 === 0 ? `name: app-${n}\n` : `field-${n % 5}: same\n`));

test('the hunks of a long file are those of one whole diff', () => {
  // Half of the edits are near a line at which the file may be cut.
  const place = fc.oneof(fc.nat(LINES.length - 10), fc.integer({ min: 990, max: 1015 }));
  const edits = fc.array(fc.tuple(place, fc.nat(2), fc.nat(2)), { maxLength: 8 });
  fc.assert(
    fc.property(edits, fc.integer({ min: 1, max: 3 }), fc.boolean(), (changes, context, endsInBreak) => {
      const edited = changes.reduce(
        (lines, [at, removed, added]) => lines.toSpliced(at, removed, ...Array(added).fill(`added: ${at}\n`)),
        LINES,
      );
      const [before, after] = [LINES, edited].map((lines) => (endsInBreak ? lines.join('') : lines.join('').trimEnd()));
      const whole = structuredPatch('', '', before, after, undefined, undefined, { context });
      const hunks = hunksBetween(before, after, context);
      expect(applyPatch(before, { ...whole, hunks })).toBe(after);
      expect(hunks).toEqual(whole.hunks);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('an edit that repeats the lines just before a cut keeps the lines after it', () => {
  const start = Array.from({ length: 996 }, (_, n) => `line ${n}\n`).join('');
  const [before, after] = [1, 2].map((times) => `${start}${'a\nb\nc\nd\n'.repeat(times)}unique\n1\n2\n3\n4\n5\n`);
  expect(hunksBetween(before, after, 3)).toEqual(structuredPatch('', '', before, after, '', '', { context: 3 }).hunks);
});
