import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { nodesIn } from '../../../src/base/data';
import { locateInFull } from '../../../src/yaml/locate';
import { splitDocuments } from '../../../src/yaml/read';
import { parseInFull } from '../../../src/yaml/read-in-full';
import { locateSimple } from '../../../src/yaml/simple/locate';
import { readSimple } from '../../../src/yaml/simple/read';
import { filesIn } from '../../support/files';
import { CORPUS, needs } from '../../support/requirements';

const SEEDED = { seed: 1, numRuns: Number(process.env.WAVES_PROPERTY_RUNS ?? 12) * 200 };

/** Returns whether the text is simple. If it is, its value, its order of keys and its positions must be the full reader's. */
function expectSameAsInFull(text) {
  const value = readSimple(text);
  if (!value) return false;
  const chunk = { text, linesAbove: 3 };
  const full = parseInFull(chunk);
  expect(JSON.stringify({ value })).toBe(JSON.stringify(full));
  expect(isDeepStrictEqual(value, full.value)).toBe(true);
  for (const [, path] of nodesIn(value).slice(0, 40)) {
    for (const part of [undefined, 'key']) {
      const position = locateSimple(chunk, 'a.yaml', path, part);
      if (position) expect([path, position]).toEqual([path, locateInFull(chunk, 'a.yaml', path, part)]);
    }
  }
  return true;
}

const MANIFEST = `--- # the web shop
kind: Application
metadata: { name: web, labels: { app.kubernetes.io/name: "web" } }

spec:
  # Two sources.
  sources:
  - repoURL: https://git.example.com/a.git#main   # with a fragment
    helm:
      valueFiles: [a.yaml, $values/b.yaml]
  -   path: '{{ .path }}'
      ref:
  retry: { limit: 0x10 }
  options:
    - Prune=true
    - on
`;

test.each([
  ['LF', MANIFEST],
  ['CRLF', MANIFEST.replaceAll('\n', '\r\n')],
  ['no last line break', MANIFEST.trimEnd()],
])('a usual manifest with %s is simple', (_, text) => {
  expect(expectSameAsInFull(text)).toBe(true);
  const position = locateSimple({ text, linesAbove: 0 }, 'a.yaml', ['spec', 'sources', 1, 'path']);
  expect(position).toEqual({ file: 'a.yaml', line: 11, column: 13, length: 13 });
});

test('equal lines do not share their maps and lists', () => {
  const [first, second] = readSimple('- a: { b: [c] }\n- a: { b: [c] }\n');
  expect(first.a).not.toBe(second.a);
  expect(first.a.b).not.toBe(second.a.b);
});

test.each([
  'a: one\n  two\n',
  'a:\n  text\n',
  'a: |\n  text\n',
  'a: &b c\n',
  'a: {{ .b }}\n',
  'a: b: c\n',
  'a: [b,\n  c]\n',
  'a:\n\tb: c\n',
  'a: b\n c: d\n',
  'a: b\n- c\n',
  'on: push\n',
  '__proto__: { a: b }\n',
  'a: { __proto__: b }\n',
  '# only a comment\n',
])('it leaves %j to the full reader', (text) => {
  expect(readSimple(text)).toBeUndefined();
});

describe('a generated text is either read as the full reader does, or left to it', () => {
  const key = fc.constantFrom('a', 'b', 'A', 'name', 'a.b/c-d', 'constructor', 'e3');
  const word = fc.constantFrom(
    ...'a web-1 1 -1 010 1.5 1_0 on No ~ null 50% $x a=b . e3 a/b.c "" "a" \'b\' "#"'.split(' '),
  );
  const { flow } = fc.letrec((tie) => ({
    flow: fc.oneof(
      { maxDepth: 2 },
      word.filter((text) => !/^[-~]/.test(text)),
      fc.array(tie('flow'), { maxLength: 3 }).map((items) => `[${items.join(', ')}]`),
      fc
        .array(fc.tuple(key, tie('flow')), { maxLength: 3 })
        .map((all) => `{ ${all.map((e) => e.join(': ')).join(', ')} }`),
    ),
  }));
  const inline = fc
    .tuple(
      fc.oneof(word, flow, fc.constantFrom('two words', 'a:b', 'a#b', 'é')),
      fc.constantFrom('', '', ' ', ' # note'),
    )
    .map((parts) => parts.join(''));
  const indented = (lines, width) => lines.map((line) => ' '.repeat(width) + line);
  // Each of these gives a list of lines.
  const { map } = fc.letrec((tie) => ({
    entry: fc.oneof(
      { maxDepth: 4 },
      fc.tuple(key, fc.oneof(inline, fc.constant(''))).map(([name, value]) => [`${name}: ${value}`]),
      fc
        .tuple(key, tie('map'), fc.integer({ min: 1, max: 4 }))
        .map(([name, lines, by]) => [`${name}:`, ...indented(lines, by)]),
      fc.tuple(key, tie('list'), fc.nat(2)).map(([name, lines, by]) => [`${name}:`, '', ...indented(lines, by)]),
    ),
    item: fc.oneof(
      inline.map((value) => [`- ${value}`]),
      tie('map').map(([first, ...rest]) => [`- ${first}`, ...indented(rest, 2)]),
    ),
    map: fc.array(tie('entry'), { minLength: 1, maxLength: 3 }).map((all) => all.flat()),
    list: fc.array(tie('item'), { minLength: 1, maxLength: 3 }).map((all) => all.flat()),
  }));
  const document = fc.tuple(map, fc.constantFrom('\n', '\r\n')).map(([lines, end]) => lines.join(end) + end);

  test('if it is well formed, which is always simple', () => {
    fc.assert(fc.property(document, expectSameAsInFull), { ...SEEDED, numRuns: SEEDED.numRuns / 8 });
  });

  test('after a few random edits', () => {
    const inserted = fc.constantFrom(
      ...' \n\r\t-?:,[]{}#&*!|>\'"%@`\\<=.x\u0085\u00a0\u2028\ufeff\u{1f600}',
      ...['', '  ', '- ', ': ', ' #', '\n---', '\n...', '\n  ', '<<', '\n  # note\n'],
    );
    const edits = fc.array(fc.tuple(fc.nat(), fc.nat(2), inserted), { minLength: 1, maxLength: 2 });
    const applyEdit = (text, [at, removed, added]) =>
      text.slice(0, at % text.length) + added + text.slice((at % text.length) + removed);
    let simpleCount = 0;
    fc.assert(
      fc.property(document, edits, (text, changes) => {
        if (expectSameAsInFull(changes.reduce(applyEdit, text))) simpleCount++;
      }),
      SEEDED,
    );
    expect(simpleCount).toBeGreaterThan(SEEDED.numRuns / 20);
  });
});

describe('the corpus', needs(CORPUS), () => {
  test('has many simple documents, and each is read as the full reader does', () => {
    const chunks = Object.entries(filesIn(CORPUS.path))
      .filter(([path]) => /\.ya?ml$/.test(path))
      .flatMap(([, text]) => splitDocuments(text));
    expect(chunks.filter(({ text }) => expectSameAsInFull(text)).length).toBeGreaterThan(200);
  });
});
