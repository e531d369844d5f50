import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../src/base/limits';
import { run } from '../support/cli';
import { filesIn, folder } from '../support/files';
import { applicationSet } from '../support/manifests';
import { BIN, PACKAGE_ROOT } from '../support/paths';

const wavesWithSmallHeap = (root, ...args) =>
  run(root, process.execPath, ['--max-old-space-size=512', BIN, ...args], { timeout: 100_000, killSignal: 'SIGKILL' });

function expectLimitError({ status, all }, expected, limit) {
  const output = all.replace(/\s+/g, ' ');
  expect(output).toContain(`limit of ${limit}`);
  expect(output).toContain('big.yaml');
  expect(all).not.toMatch(/^\s+at .*:\d+|internal error|RangeError|heap/m);
  expect(status).toBe(expected);
}

const HEAD = 'apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: { name: web }\n';
const doubling = (line) => Array.from({ length: 40 }, (_, n) => `a${n + 1}: &a${n + 1} ${line(`*a${n}`)}\n`).join('');
const DOCUMENTS = [
  ['deep lists', `${HEAD}spec: ${'['.repeat(50_000)}${']'.repeat(50_000)}\n`, `${LIMITS.nesting} levels`],
  ['deep maps', `${HEAD}spec: ${'{ a: '.repeat(101)}1${' }'.repeat(101)}\n`, `${LIMITS.nesting} levels`],
  ['aliases', `${HEAD}a0: &a0 [x]\n${doubling((last) => `[${last}, ${last}]`)}`, `${LIMITS.aliasValues} values`],
];

describe('a file', () => {
  test('that is too large stops lint and synth', () => {
    const root = folder({ 'src/big.yaml': `${HEAD}#${'x'.repeat(LIMITS.fileBytes)}\n` });
    expectLimitError(wavesWithSmallHeap(root, 'lint'), 2, '32 MiB');
    expectLimitError(wavesWithSmallHeap(root, 'synth', '--from', 'src'), 2, '32 MiB');
  });

  test.each(DOCUMENTS)('with %s past the limit is an error, and nothing is written', (_, text, limit) => {
    const root = folder({ 'src/big.yaml': text });
    expectLimitError(wavesWithSmallHeap(root, 'lint'), 1, limit);
    expectLimitError(wavesWithSmallHeap(root, 'synth', '--from', 'src'), 1, limit);
    expect(Object.keys(filesIn(root))).toEqual(['src/big.yaml']);
  });

  test.each(DOCUMENTS)('with %s past the limit is rejected as an inventory', (_, text, limit) => {
    const root = folder({ 'big.yaml': text, 'set.yaml': applicationSet('web', { generators: [{ clusters: {} }] }) });
    expectLimitError(wavesWithSmallHeap(root, 'expand', '--inventory', 'big.yaml'), 2, limit);
  });
});

describe('an ApplicationSet', () => {
  const withAnnotation = (note) => ({ metadata: { annotations: { note } } });
  const list = (key) => ({ list: { elements: Array.from({ length: 400 }, (_, n) => ({ [key]: `${n}` })) } });
  const [steps, text] = [`${LIMITS.templateSteps} steps`, `${LIMITS.templateText} characters`];
  const depth = `${LIMITS.templateDepth} levels`;

  test.each([
    ['endless loops', withAnnotation('{{$l := until 9999}}{{range $l}}{{range $l}}{{end}}{{end}}'), steps],
    ['a long text', withAnnotation('{{repeat 2000000000 "x"}}'), text],
    ['a text that doubles', withAnnotation('{{$t := "x"}}{{range until 64}}{{$t = print $t $t}}{{end}}'), text],
    ['a long list', withAnnotation('{{until 2000000000}}'), `${LIMITS.templateItems} items`],
    [
      'a printed list that doubles',
      withAnnotation('{{$l := list 1}}{{range until 64}}{{$l = list $l $l}}{{end}}{{toJson $l}}'),
      '',
    ],
    ['endless calls', withAnnotation('{{define "a"}}{{template "a"}}{{end}}{{template "a"}}'), depth],
    ['deep actions', withAnnotation(`${'{{if 1}}'.repeat(20_000)}${'{{end}}'.repeat(20_000)}`), depth],
    ['deep parentheses', withAnnotation(`{{${'('.repeat(20_000)}1${')'.repeat(20_000)}}}`), depth],
    [
      'a huge matrix',
      { generators: [{ matrix: { generators: [list('a'), list('b')] } }] },
      `${LIMITS.applications} Applications`,
    ],
  ])('with %s is rejected, and another set is still expanded', (_, spec, limit) => {
    const result = wavesWithSmallHeap(
      folder({ 'big.yaml': applicationSet('big', spec), 'small.yaml': applicationSet('small') }),
      'expand',
    );
    expectLimitError(result, 0, limit);
    expect(result.stdout).toContain('(small.yaml): 1 Application');
  });

  test('past a limit is an error in lint', () => {
    const root = folder({ 'big.yaml': applicationSet('big', withAnnotation('{{until 2000000000}}')) });
    expectLimitError(wavesWithSmallHeap(root, 'lint'), 1, `${LIMITS.templateItems} items`);
  });
});

test('the manual gives every limit', () => {
  const page = readFileSync(join(PACKAGE_ROOT, 'docs/limits.md'), 'utf8');
  for (const [name, limit] of Object.entries(LIMITS))
    expect(page).toContain(
      name.endsWith('Bytes') ? `| ${limit / 2 ** 20} MiB ` : `| ${limit.toLocaleString('en-US')} `,
    );
});

test('a syntax error after 400,000 blank lines is reported at its line', () => {
  const { stdout } = wavesWithSmallHeap(folder({ 'big.yaml': `${HEAD}${'\n'.repeat(400_000)}spec: a: b\n` }), 'lint');
  expect(stdout).toMatch(/^big.yaml:400004:\d+: error: .*\[yaml\/syntax\]/);
});
