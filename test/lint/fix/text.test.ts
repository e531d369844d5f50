// `lint --fix` edits only the bytes concerned.

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { lint } from 'cdk8s-waves';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parse, parseDocument, visit } from 'yaml';
import { folder } from '../../support/files';
import { application, bundle, fixFiles, INVENTORY, rollingSet } from '../../support/fixes';
import { checkProperty } from '../../support/properties';

const fixedBundle = (lines) =>
  fixFiles({ 'web/fleet.yaml': bundle(lines), ...INVENTORY }).texts['web/fleet.yaml'].slice(bundle().length);

describe('a barrier', () => {
  const partitions = (first) => `rolloutStrategy:\n  partitions:\n${first}  - { name: rest, clusterSelector: {} }\n`;
  test.each([
    [
      'has the quotes of its partition, and none of its comments',
      `  - name: 'canary' # the pilots\n    # all of them\n    maxUnavailable: "100%"\n    clusterName: canary-1 # one\n`,
      `  - name: 'canary-done'\n    maxUnavailable: 0\n    clusterName: canary-1\n`,
    ],
    [
      'has an alias for each anchor',
      '  - &first\n    name: canary\n    clusterSelector: &pilots\n      matchLabels: { env: canary }\n',
      '  - name: canary-done\n    maxUnavailable: 0\n    clusterSelector: *pilots\n',
    ],
    [
      'has no name if its partition has none',
      '  - clusterName: canary-1\n',
      '  - clusterName: canary-1\n    maxUnavailable: 0\n',
    ],
    [
      'keeps the case of the keys',
      '  - { Name: canary, MaxUnavailable: 1, ClusterName: canary-1 }\n',
      '  - { Name: canary-done, MaxUnavailable: 0, ClusterName: canary-1 }\n',
    ],
    [
      'has its limit below a merge',
      '  - name: canary\n    <<: { clusterName: canary-1, maxUnavailable: 1 }\n',
      '  - name: canary-done\n    <<: { clusterName: canary-1, maxUnavailable: 1 }\n    maxUnavailable: 0\n',
    ],
    [
      'has a name that is only text',
      '  - { name: "a: #1, {b}", clusterName: canary-1 }\n',
      '  - { name: "a: #1, {b}-done", maxUnavailable: 0, clusterName: canary-1 }\n',
    ],
  ])('%s', (_, partition, barrier) => {
    expect(fixedBundle(partitions(partition))).toBe(partitions(partition + barrier));
  });

  test('merges a partition that is an alias', () => {
    const head = 'x-canary: &canary { name: canary, clusterName: canary-1 }\n';
    expect(fixedBundle(head + partitions('  - *canary\n'))).toBe(
      head + partitions('  - *canary\n  - { <<: *canary, name: canary-done, maxUnavailable: 0 }\n'),
    );
  });
});

describe('under an anchor', () => {
  test('a mistake that every alias has is mended once', () => {
    const lines = (key) => `x-slow: &slow { ${key}: 1 }
rolloutStrategy:
  partitions:
    - { <<: *slow, clusterSelector: { matchLabels: { env: prod } } }
    - { <<: *slow, clusterName: canary-1 }
`;
    expect(fixedBundle(lines('maxUnavailible'))).toBe(lines('maxUnavailable'));
  });

  test('text that is right in another place stays', () => {
    const files = {
      'web/fleet.yaml': 'helm: { chart: web, repo: "https://c.example.com", version: &v 2, values: { n: *v } }\n',
    };
    const { texts, findings } = fixFiles(files);
    expect(texts).toEqual(files);
    expect(findings[0].whyNotFixed).toContain('anchor');
  });
});

describe('a sync wave moves with its comments', () => {
  const WAVE = 'argocd.argoproj.io/sync-wave';
  const withMetadata = (lines) =>
    application({}).replace('metadata: { name: shop }\n', `metadata:\n  name: shop\n${lines}`);
  test.each([
    [
      `  annotations:\n      team: a\n  labels:\n    # after db\n    ${WAVE}: 3 # third\n`,
      `  annotations:\n      team: a\n      # after db\n      ${WAVE}: "3" # third\n`,
    ],
    [
      `  labels: { ${WAVE}: '3', team: a }\n  annotations: {}\n`,
      `  labels: { team: a }\n  annotations: { ${WAVE}: '3' }\n`,
    ],
    [`  annotations:\n  labels: # ours\n    ${WAVE}: "-1"\n`, `  annotations:\n    ${WAVE}: "-1"\n  # ours\n`],
  ])('from %j', (before, after) => {
    expect(fixFiles({ 'a.yaml': withMetadata(before) }).texts['a.yaml']).toBe(withMetadata(after));
  });
});

test('a key that is indented too far moves out, and its fields stay where they are', () => {
  const valid = application({}).replace('metadata: { name: shop }', 'metadata:\n  name: shop');
  expect(fixFiles({ 'a.yaml': valid.replace('spec:', '  spec:') }).texts['a.yaml']).toBe(valid);
});

test.each([
  ['    automated: {  }\n', '    automated:\n    selfHeal: true\n', '    automated:\n      selfHeal: true\n'],
  ['    automated: {  }\n', '    automated:\n\n    selfHeal: true', '    automated:\n\n      selfHeal: true'],
  [
    '    automated: {  }\n',
    '    automated: {}\n  retry: { limit: 2 }\n',
    '    automated: {}\n    retry: { limit: 2 }\n',
  ],
])('a single field moves to the one map that has room for it, case %#', (lines, before, after) => {
  const file = (text) => application({}).replace(lines, text);
  expect(fixFiles({ 'a.yaml': file(before) }).texts['a.yaml']).toBe(file(after));
});

test('a comment beside the start of a block of text stays when its field is removed', () => {
  const file = (strategy) => rollingSet().replace(/ {2}strategy:.*50%\n/s, strategy);
  expect(fixFiles({ 'a.yaml': file('  strategy:\n    type: |- # fast\n      AllAtOnce\n') }).texts['a.yaml']).toBe(
    file('  # fast\n'),
  );
});

test('the right item of a List on one line is edited', () => {
  const file = (field) => {
    const items = [field, 'selfHeal'].map((key, index) =>
      parse(application({ name: `a${index}`, automated: `${key}: true` })),
    );
    return JSON.stringify({ apiVersion: 'v1', kind: 'List', items });
  };
  expect(fixFiles({ 'a.json': file('selfheal') }).texts['a.json']).toBe(file('selfHeal'));
});

test('the right document of a file, and the right item of a List, is edited', () => {
  const file = (field) => {
    const [first, second, third] = ['a', 'b', 'c'].map((name) =>
      application({ name, automated: `${name === 'a' ? 'selfHeal' : field}: true` }),
    );
    const items = [first, second].map((text) => `- ${text.trimEnd().replaceAll('\n', '\n  ')}\n`).join('');
    return `# apps\n---\n---\napiVersion: v1\nkind: List\nitems:\n${items}--- # last\n${third}`;
  };
  expect(fixFiles({ 'apps.yml': file('selfheal') }).texts['apps.yml']).toBe(file('selfHeal'));
});

test('a template in a block of text gets no quotes', () => {
  const file = (name) =>
    `${rollingSet().replace('"web-{{.cluster}}"', name)}  templatePatch: |\n    metadata:\n      name: {{.cluster}}\n`;
  expect(fixFiles({ 'a.yaml': file(`{{ .cluster }} # it's short`) }).texts['a.yaml']).toBe(
    file(`'{{ .cluster }}' # it's short`),
  );
});

describe('the encoding stays', () => {
  const text = (field) => `# Zürich 🌊\n${application({ automated: `${field}: true` })}`;
  const fixedBytes = (bytes) => {
    const cwd = folder();
    writeFileSync(join(cwd, 'a.yaml'), bytes);
    const { findings } = lint({ cwd, fix: true });
    return { bytes: readFileSync(join(cwd, 'a.yaml')), findings };
  };

  test.each([
    ['UTF-16LE', (content) => Buffer.from(`\ufeff${content}`, 'utf16le')],
    ['UTF-16BE', (content) => Buffer.from(`\ufeff${content}`, 'utf16le').swap16()],
    ['lines that end in CR', (content) => Buffer.from(content.replaceAll('\n', '\r'))],
  ])('%s', (_, encode) => {
    expect(fixedBytes(encode(text('selfheal'))).bytes).toEqual(encode(text('selfHeal')));
  });

  test('and a file that is not valid UTF-8 is not written', () => {
    const latin1 = Buffer.from(text('selfheal').replace(' 🌊', ''), 'latin1');
    expect(fixedBytes(latin1)).toMatchObject({
      bytes: latin1,
      findings: [{ whyNotFixed: 'the file is not valid UTF-8' }],
    });
  });
});

test('any mix of typing mistakes, in any style, is undone to the byte', () => {
  const MISTAKES = [
    ['RollingSync', 'Rollingsync'],
    ['maxUpdate', 'maxUpdates'],
    ['selfHeal', 'selfheal'],
    ['CreateNamespace=true', 'createNamespace=True'],
    ['ServerSideApply', 'ServersideAply'],
    ['backoff', 'backOff'],
    ['retry', 'retyr'],
    ['matchExpressions', 'matchExpression'],
  ];
  const style = fc.record({
    flows: fc.array(fc.boolean(), { minLength: 8, maxLength: 8 }),
    quotes: fc.constantFrom('PLAIN', 'QUOTE_SINGLE', 'QUOTE_DOUBLE'),
    indent: fc.constantFrom(2, 4),
    indentSeq: fc.boolean(),
    lineEnd: fc.constantFrom('\n', '\r\n'),
  });
  const written = ({ flows, quotes, lineEnd, ...options }) => {
    const document = parseDocument(rollingSet());
    let count = 0;
    visit(document, {
      Collection: (_, node, path) => void Object.assign(node, { flow: path.length > 3 && flows[count++ % 8] }),
      Scalar: (_, node) =>
        void (typeof node.value === 'string' && node.type === 'PLAIN' && Object.assign(node, { type: quotes })),
    });
    return `# the web set\n${document.toString(options)}`.replaceAll('\n', lineEnd);
  };
  checkProperty(
    fc.tuple(style, fc.subarray(MISTAKES, { minLength: 1 })),
    ([chosen, mistakes]) => {
      const valid = written(chosen);
      const broken = mistakes.reduce((text, [right, wrong]) => text.replace(right, wrong), valid);
      expect(fixFiles({ 'set.yaml': broken }).texts['set.yaml']).toBe(valid);
    },
    25,
  );
});

test('two fixes never write the same key', () => {
  const WAVE = 'argocd.argoproj.io/sync-wave';
  const { texts } = fixFiles({ 'a.yaml': application({ metadata: `annotation: { a: b }, labels: { ${WAVE}: "1" }` }) });
  expect(texts['a.yaml']).toBe(application({ metadata: `annotations: { a: b, ${WAVE}: "1" }` }));
});

test('a key is mended together with the quotes of its value, and an option gets its value', () => {
  const parts = { automated: 'selfheal: "true"', syncPolicy: 'syncOptions: [ServerSideApply]' };
  expect(fixFiles({ 'a.yaml': application(parts) }).texts['a.yaml']).toBe(
    application({ automated: 'selfHeal: true', syncPolicy: 'syncOptions: [ServerSideApply=true]' }),
  );
});
