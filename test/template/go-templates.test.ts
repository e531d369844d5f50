import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { json } from '../support/cli';
import { folder } from '../support/files';
import { applicationSet } from '../support/manifests';

/** Expands one set for each template, in one run. */
function renderAll(templates) {
  const sets = templates.map((text, index) =>
    applicationSet(`t${String(index).padStart(5, '0')}`, { metadata: { annotations: { out: text } } }),
  );
  return json(folder({ 'sets.yaml': sets.join('\n---\n') }), 'expand').applicationSets;
}

function table(name, cases, check) {
  describe(name, () => {
    let results = [];
    beforeAll(() => {
      results = renderAll(cases.map(([text]) => text));
    });
    test.each(cases.map((entry, index) => [...entry, index]))('%s', (_, expected, index) =>
      check(results[index], expected),
    );
  });
}

table(
  'functions beyond the conformance suite',
  [
    [
      '{{ "hello world" | abbrev 8 }}|{{ abbrevboth 5 10 "1234 5678 9123" }}|{{ initials "First Try" }}',
      'hello...|...5678...|FT',
    ],
    [
      '{{ wrap 5 "aa bb cc" }}|{{ wrapWith 3 "|" "abcdefg" }}|{{ swapcase "aB" }}|{{ untitle "A B" }}',
      'aa bb\ncc|abc|def|g|Ab|a b',
    ],
    [
      '{{ snakecase "HTTPServer" }} {{ snakecase "http2xx" }} {{ kebabcase "Duration2m3s" }} {{ kebabcase "Bld4Floor3rd" }} {{ camelcase "some_words" }}',
      'http_server http_2xx duration-2m3s bld4-floor-3rd SomeWords',
    ],
    [
      '{{ addf 0.1 0.2 }} {{ divf 1 3 }} {{ mulf 1.5 2 }} {{ round 2.567 2 }} {{ toDecimal "0777" }} {{ seq 5 -2 1 }}',
      '0.3 0.3333333333333333 3 2.57 511 5 3 1',
    ],
    ['{{ b32enc "hi" }} {{ b32dec "NBUQ====" }} {{ adler32sum "abc" }}', 'NBUQ==== hi 38600999'],
    [
      '{{ chunk 2 (list 1 2 3) }} {{ rest (list) | toJson }} {{ typeOf (until 2) }} {{ kindOf (dict) }}',
      '[[1 2] [3]] null []int map',
    ],
    [
      '{{ toDate "2006-01-02" "2024-02-28" | dateModify "48h" | date "Mon Jan 2 2006 15:04" }} {{ duration "3700" }} {{ durationRound "50h" }}',
      'Fri Mar 1 2024 00:00 1h1m40s 2d',
    ],
    [
      '{{ urlParse "https://me@host:8443/a%20b?x=1#top" | urlJoin }} {{ (urlParse "https://host:1").hostname }}',
      'https://me@host:8443/a%20b?x=1#top host',
    ],
    [
      '{{ semverCompare ">= 1.2, != 1.4.x" "v1.4.2" }} {{ semverCompare ">=1.20-0" "1.27.3-eks.1" }} {{ (semver "1.2").IncMinor }}',
      'false true 1.3.0',
    ],
    ['{{ printf "%5.1f|%-4d|%03x|%.0f|%[1]v" 2.25 7 255 2.5 }}', '  2.2|7   |0ff|2|2.25'],
    [
      '{{ dict "a" (list (dict "b" "x: y") "on") "c" "l1\\nl2" | toYaml }}',
      'a:\n- b: \'x: y\'\n- "on"\nc: |-\n  l1\n  l2',
    ],
    [
      '{{ .constructor }} {{ .__proto__ }} {{ index . "toString" }} {{ set (dict) "__proto__" 1 | toJson }}',
      '<no value> <no value> <no value> {"__proto__":1}',
    ],
  ],
  (set, expected) => expect(set.error ?? set.applications[0].metadata.annotations.out).toBe(expected),
);

table(
  'a template that is rejected',
  [
    ['{{ .app.length }}', 'cannot read .length'],
    ['{{ constructor }}', 'no function "constructor"'],
    ['{{ define "a" }}{{ template "a" . }}{{ end }}{{ template "a" . }}', 'limit of 250 levels'],
    ['{{ range 2000000000 }}{{ end }}', 'limit of 1000000 items'],
    ['{{ range until 9999 }}{{ range until 9999 }}{{ end }}{{ end }}', 'limit of 20000000 steps'],
    ['{{ repeat 2000000000 "x" }}', 'limit of 4194304 characters'],
    ['{{ $s := "xx" }}{{ range 99 }}{{ $s = cat $s $s }}{{ end }}', 'limit of 4194304 characters'],
    ['{{ $l := list }}{{ range 99 }}{{ $l = list $l $l }}{{ end }}{{ deepEqual $l $l }}', 'limit of 20000000 steps'],
    ['{{ $d := dict }}{{ set $d "self" $d }}', 'limit on size or nesting'],
    [`{{ ${'('.repeat(999)}1${')'.repeat(999)} }}`, 'limit of 250 levels'],
  ],
  (set, expected) => expect(set.error).toContain(expected),
);

table(
  'a template that only the controller can render',
  [
    ['{{ now }}', 'clock'],
    ['{{ randAlpha 3 }}', 'random'],
    ['{{ date "2006" "x" }}', 'present time'],
  ],
  (set, expected) =>
    expect(set).toEqual(
      expect.objectContaining({ unknown: expect.stringContaining(expected), remedy: expect.any(String) }),
    ),
);

test('any template gives a result, or an error with a position', () => {
  const atoms = [
    '.',
    '.app',
    '.a.b',
    '$',
    '$x',
    '"s"',
    '`r`',
    "'c'",
    '1',
    '-2.5',
    '0x1f',
    '1e400',
    'nil',
    'true',
    '(list 1 "a")',
    '(dict "a" 1)',
    '"("',
    '"%*.*d%[9]v"',
  ];
  const names =
    'and eq lt len index printf slice default dig set merge trunc substr repeat indent wrap until chunk regexSplit toYaml fromYaml toJson semver divf toDate urlParse slugify abbrevboth'.split(
      ' ',
    );
  const pieces = [
    '{{',
    '}}',
    '{{- ',
    ' -}}',
    ' ',
    '|',
    '(',
    ')',
    ':=',
    '=',
    ',',
    '"',
    '`',
    '\\',
    '\n',
    '/*',
    '*/',
    'é',
    'if ',
    'else',
    'end',
    'range ',
    'with ',
    'define ',
    'template ',
    'block ',
    'break',
  ];
  const randomText = fc
    .array(fc.constantFrom(...pieces, ...pieces, ...atoms, ...names), { maxLength: 25 })
    .map((parts) => `{{${parts.join('')}}}`);
  const call = fc
    .tuple(fc.constantFrom(...names), fc.array(fc.constantFrom(...atoms), { maxLength: 3 }))
    .map(([name, values]) => `${name} ${values.join(' ')}`);
  const action = fc
    .tuple(fc.constantFrom('', 'if ', 'range ', 'with ', '$x := '), fc.array(call, { minLength: 1, maxLength: 2 }))
    .map(([head, calls]) => `{{ ${head}${calls.join(' | ')} }}${/^[irw]/.test(head) ? '{{ . }}{{ end }}' : ''}`);
  const results = renderAll(fc.sample(fc.oneof(randomText, action), { seed: 3, numRuns: 1500 }));
  expect(results).toHaveLength(1500);
  for (const set of results)
    expect(set.applications ? 'sets.yaml:1:1: fine' : (set.error ?? set.unknown)).toMatch(
      /^sets.yaml:\d+:\d+: (?!.*(is not a function|Cannot read prop|not iterable))|offline/,
    );
  expect(results.filter((set) => set.applications).length).toBeGreaterThan(20);
});
