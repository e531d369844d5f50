import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseChunk, splitDocuments } from '../../../src/yaml/read';
import { writeSimple } from '../../../src/yaml/simple/write';
import { writeYaml } from '../../../src/yaml/write';
import { writeInFull } from '../../../src/yaml/write-in-full';
import { filesIn } from '../../support/files';
import { CORPUS, needs } from '../../support/requirements';

const SEEDED = { seed: 1, numRuns: Number(process.env.WAVES_PROPERTY_RUNS ?? 12) * 200 };

const LOOK_ALIKES =
  `y N yes nO ON off true False null Null ~ e3 E-3 e+3 e3x 0 007 0x1F 0o7 1_0 1.0 .5 .inf .NaN 1:30 a:1 a: a:b:c
  2024-01-02 << = - -a ? --- ... %a 50% https://a.example.com/b.git git@example.com:a/b __proto__ toJSON`.split(/\s+/);
const PIECES = [...'aeEyn10_./-+: #\'"\\,[]{}&*!|>%@`?\t\r\n\u0085\u00a0\u2028\ufeff\ud800é\u{1f600}'];

const text = fc.oneof(
  fc.constantFrom(...LOOK_ALIKES),
  fc.string({ unit: fc.constantFrom(...'aeEynoNO10_./-:'), maxLength: 4 }),
  fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 6 }),
  fc.string(),
  fc.tuple(fc.constantFrom('a', 'a b', '\u0001', '"'), fc.nat(1100)).map(([piece, count]) => piece.repeat(count)),
);

const { data } = fc.letrec((tie) => ({
  data: fc.oneof(
    { maxDepth: 4 },
    fc.oneof(
      { arbitrary: text, weight: 6 },
      fc.maxSafeInteger(),
      fc.constantFrom(true, false, null, undefined, -0, 1.5, 1e21),
    ),
    fc.array(tie('data'), { maxLength: 3 }),
    fc.dictionary(text, tie('data'), { maxKeys: 3, noNullPrototype: true }),
  ),
}));

test('both writers give the same bytes', () => {
  let simpleCount = 0;
  fc.assert(
    fc.property(data, (value) => {
      for (const document of [[value], { key: value }]) {
        if (writeSimple(document) !== undefined) simpleCount++;
        expect(writeYaml(document)).toBe(writeInFull(document));
      }
    }),
    SEEDED,
  );
  expect(simpleCount).toBeGreaterThan(SEEDED.numRuns);
});

test('both writers give the same bytes for each text as a key, a value and an item', () => {
  fc.assert(
    fc.property(text, (written) => {
      for (const document of [{ [written]: 1 }, { a: { [written]: [1] } }, { a: written }, { a: [written] }])
        expect(writeYaml(document)).toBe(writeInFull(document));
    }),
    SEEDED,
  );
});

test.each([[new Date(0)], [new Map([['a', 1]])], [{ toJSON: () => 1 }], [10n], ['two\nlines']])(
  'it leaves %s to the full writer',
  (value) => {
    expect(writeSimple({ value })).toBeUndefined();
  },
);

describe('the corpus', needs(CORPUS), () => {
  test('is written with the same bytes by both writers', () => {
    const values = Object.entries(filesIn(CORPUS.path))
      .filter(([path]) => /\.ya?ml$/.test(path))
      .flatMap(([, content]) => splitDocuments(content).map((chunk) => parseChunk(chunk).value))
      .filter((value) => writeSimple(value) !== undefined);
    expect(values.length).toBeGreaterThan(200);
    for (const value of values) expect(writeSimple(value)).toBe(writeInFull(value));
  });
});
