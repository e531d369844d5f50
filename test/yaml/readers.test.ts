import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseDocument } from 'yaml';
import { parseChunk, splitDocuments } from '../../build/src/yaml/read';
import { writeYaml } from '../../build/src/yaml/write';
import { filesIn } from '../support/files';
import { CORPUS, needs } from '../support/requirements';

const REJECTED = Symbol('rejected');
const SEEDED = { seed: 1, numRuns: 500 };

function readWithWaves(text) {
  const { value, fault } = parseChunk({ text, linesAbove: 0 });
  return fault ? REJECTED : value;
}

function readWithYaml(text) {
  const document = parseDocument(text, { version: '1.1', uniqueKeys: false, logLevel: 'error' });
  return document.errors.length ? REJECTED : document.toJS({ maxAliasCount: -1 });
}

describe('the corpus', needs(CORPUS), () => {
  test('reads the same with js-yaml and yaml', () => {
    const chunks = Object.entries(filesIn(CORPUS.path))
      .filter(([path]) => /\.ya?ml$/.test(path))
      .flatMap(([path, text]) => splitDocuments(text).map((chunk) => ({ ...chunk, path })));
    expect(chunks.length).toBeGreaterThan(400);
    const differing = chunks.filter(({ text }) => !isDeepStrictEqual(readWithWaves(text), readWithYaml(text)));
    // Only Helm templates with a bare `{{` differ, which is the last of the differences below.
    const isHelmTemplate = ({ path, text }) => path.includes('/templates/') && text.includes('{{');
    expect(differing.filter((chunk) => !isHelmTemplate(chunk) || readWithWaves(chunk.text) !== REJECTED)).toEqual([]);
  });
});

const AMBIGUOUS_SCALARS = `y Y n N yes Yes YES yEs no No NO on On ON oN off Off OFF true True TRUE tRue false False
  null Null NULL nULL ~ 0 7 -7 +7 007 0644 0x1F -0x1f 0b101 1_000 1.10 1. .5 -.5 1e3 1.5e-3 1E+3 1.2.3 v1 10% 5m 0x 12ab`.split(
  /\s+/,
);

/** Where waves follows Kubernetes and `yaml` follows YAML 1.1: a description, a scalar, and the value in each. */
const DIFFERENCES = [
  ['a date stays text', '2024-01-02', '2024-01-02', new Date('2024-01-02')],
  ['base 60 stays text', '1:30', '1:30', 90],
  ['0o is octal', '0o17', 15, '0o17'],
  ['a radix may be upper case', '0X1F', 31, '0X1F'],
  ['a lone dot is text', '.', '.', Number.NaN],
  ['an exponent alone is text', 'e3', 'e3', Number.NaN],
  ['a map cannot be a key, so a bare template is rejected', '{{ name }}', REJECTED, { '{ name }': null }],
];

describe('generated documents read the same with js-yaml and yaml', () => {
  const key = fc.constantFrom('a', 'b', 'c', 'name', 'app.kubernetes.io/name');
  const plain = fc.constantFrom(...AMBIGUOUS_SCALARS);
  const scalar = fc.oneof(
    plain,
    plain.map((text) => `'${text}'`),
    fc.string().map((text) => JSON.stringify(text)),
  );
  const agree = (texts) =>
    fc.assert(
      fc.property(texts, (text) => {
        const value = readWithWaves(text);
        expect(value).not.toBe(REJECTED);
        expect(value).toEqual(readWithYaml(text));
      }),
      SEEDED,
    );

  test('with ambiguous scalars as values, items and keys', () => {
    // A null key is left out: Kubernetes rejects it.
    const name = scalar.filter((text) => !/^(~|null)$/i.test(text));
    agree(fc.tuple(scalar, scalar, name).map(([a, b, c]) => `a: ${a} # note\nb: [${b}, ${a}]\nc:\n- ${c}: ${b}\n`));
  });

  test('with anchors, merges and repeated keys', () => {
    const entries = fc.array(
      fc.tuple(key, fc.oneof(scalar, fc.constant('*word'))).map(([name, value]) => `  ${name}: ${value}\n`),
      { minLength: 1, maxLength: 4 },
    );
    const merge = fc.constantFrom('*one', '*two', '[*one, *two]', '[*two, *one]', '{ a: inline }');
    agree(
      fc
        .tuple(scalar, entries, entries, entries, merge, fc.nat(4))
        .map(([word, one, two, own, bases, at]) =>
          [
            `word: &word ${word}\none: &one\n`,
            one,
            'two: &two\n  <<: *one\n',
            two,
            'merged:\n',
            own.toSpliced(at, 0, `  <<: ${bases}\n`),
            'list: [*one, *two]\n',
          ]
            .flat()
            .join(''),
        ),
    );
  });

  test('with block scalars', () => {
    const header = fc.constantFrom('|', '|-', '|+', '>', '>-', '>+', '|2', '>2-');
    const line = fc.constantFrom(
      '',
      '  text',
      '    deeper',
      '  # no comment',
      '  a: on',
      '  ---',
      '  {{ .x }}',
      '  end ',
    );
    agree(
      fc
        .tuple(header, fc.array(line), fc.constantFrom('', 'next: 1\n'), fc.constantFrom('\n', '\r\n'))
        .map(([style, lines, rest, end]) =>
          `text: ${style}\n  first\n${lines.join('\n')}\n${rest}`.replaceAll('\n', end),
        ),
    );
  });

  const word = fc.oneof(plain, fc.constantFrom('<<', ...DIFFERENCES.map(([, text]) => text)), fc.string());
  const { data } = fc.letrec((tie) => ({
    data: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(word, fc.integer(), fc.boolean(), fc.constant(null)),
      fc.array(word, { maxLength: 4 }).map((lines) => lines.join('\n')),
      fc.array(tie('data'), { maxLength: 4 }),
      fc.dictionary(word, tie('data'), { maxKeys: 4 }),
    ),
  }));

  test('when waves wrote them', () => {
    fc.assert(
      fc.property(fc.array(fc.record({ data }), { minLength: 1, maxLength: 3 }), (values) => {
        expect(splitDocuments(writeYaml(...values)).map(({ text }) => readWithWaves(text))).toEqual(values);
      }),
      SEEDED,
    );
  });
});

test.each(DIFFERENCES)('as in Kubernetes and unlike in yaml, %s', (_, text, kubernetes, yaml) => {
  expect([readWithWaves(`${text}\n`), readWithYaml(`${text}\n`)]).toEqual([kubernetes, yaml]);
});

test('a merge key with its tag, as yq writes it, may come first under an anchor', () => {
  expect(readWithWaves('a: &a { x: 1 }\nb: &b\n  !!merge <<: *a\n  z: 2\nc: *b\n').c).toEqual({ x: 1, z: 2 });
});
