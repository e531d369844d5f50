import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { json, waves } from '../support/cli';
import { folder, write } from '../support/files';
import { applicationSet, source } from '../support/manifests';

const CONTROL = /(?!\n)[\p{Cc}\u2028\u2029\u202e]/u;

describe('a name full of markup', () => {
  const NAME = 'x"]{0}<img>`@me\n::error::%0A\x1b[2J\x9b\u202e\\';
  const FILE = 'a,b:<img>\n\x1b[2J.yaml';
  const set = (path) =>
    applicationSet(NAME, {
      generators: [{ list: { elements: [{ env: NAME }] } }],
      metadata: { name: 'web', labels: { env: '{{.env}}' } },
      application: { source: { ...source, path }, destination: { name: NAME } },
      strategy: {
        type: 'RollingSync',
        rollingSync: { steps: [{ matchExpressions: [{ key: 'env', operator: 'In', values: [NAME] }] }] },
      },
      [NAME]: true,
    }).replaceAll('\x9b', '\\u009b');
  let root = '';
  let findings = [];
  const print = (...args) => waves(join(root, 'new'), ...args).stdout;

  beforeAll(() => {
    root = folder({ 'old/empty.txt': '', [`new/${FILE}`]: set(NAME) });
    findings = json(join(root, 'new'), 'lint').findings;
  });

  test('is exact in JSON', () => {
    expect(findings[0].file).toBe(FILE);
    expect(json(join(root, 'new'), 'expand').applicationSets[0].name).toBe(NAME);
  });

  test.each(['lint', 'expand', 'plan', 'simulate', 'why web', 'diff ../old .'])(
    'has no control characters or commands in the output of %s',
    (line) => {
      const { all } = waves(join(root, 'new'), ...line.split(' '));
      expect(all).toContain('<img>');
      expect(all).not.toMatch(CONTROL);
      expect(all).not.toMatch(/^::error/m);
    },
  );

  test('does not become a link or a placeholder in SARIF', () => {
    const { results } = JSON.parse(print('lint', '--format', 'sarif')).runs[0];
    expect(decodeURIComponent(results[0].locations[0].physicalLocation.artifactLocation.uri)).toBe(FILE);
    const texts = results.map(({ message }) => message.text).join('\n');
    expect(texts).toContain('<img>');
    expect(texts.replace(/\\.|{{|}}/g, '')).not.toMatch(/[[\]{}]/);
  });

  test('does not start a second GitHub command', () => {
    const text = print('lint', '--format', 'github');
    const lines = text.trimEnd().split('\n');
    expect(lines).toHaveLength(findings.length);
    for (const line of lines) expect(line).toMatch(/^::\w+ file=[^,:]+,line=\d+,col=\d+,title=[^,:]+::/);
    expect(text).not.toMatch(CONTROL);
  });

  test.each([
    ['mermaid', /"[^"<>`\n]*(<br\/>[^"<>`\n]*)?"/g],
    ['dot', /"([^"\\\n]|\\.)*"/g],
  ])('stays inside the labels of %s', (format, label) => {
    const text = print('graph', '--format', format);
    expect(text).toContain('img');
    expect(text.replace(label, '')).not.toMatch(/img|"|error/);
    expect(text).not.toMatch(CONTROL);
  });

  test('does not become markup or a mention in Markdown', () => {
    const changed = write(folder({ [`old/${FILE}`]: set('web') }), { [`new/${FILE}`]: set(NAME) });
    for (const cwd of [root, changed]) {
      const text = waves(cwd, 'diff', 'old', 'new', '--format', 'markdown').stdout;
      expect(text).toContain('&#60;img&#62;');
      expect(text).not.toContain('<img');
      expect(text.replace(/<pre>[^<]*<\/pre>/g, '')).not.toMatch(/@me|`@/);
      expect(text).not.toMatch(CONTROL);
    }
  });
});
