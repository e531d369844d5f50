import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { lint } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { json } from '../support/cli';
import { folder } from '../support/files';
import { PACKAGE_ROOT } from '../support/paths';

const { rules } = json(PACKAGE_ROOT, 'explain');

function findingsOf(id, files) {
  if (files['main.js']) return json(folder({ ...files, 'cdk8s.yaml': 'app: node main.js' }), 'synth').findings;
  return id.startsWith('change/')
    ? json(folder(files), 'diff', 'old', 'new').findings
    : lint({ cwd: folder(files) }).findings;
}

describe.each(rules)('$id', ({ id, examples, ...texts }) => {
  test('is described in full', () => {
    for (const key of ['severity', 'summary', 'consequence', 'fix', 'upstream']) expect(texts[key]).toBeTruthy();
    expect(examples.length).toBeGreaterThan(0);
  });

  test.each(examples)('is the only cause in example %#, and its repair is clean', ({ files, repair: [from, to] }) => {
    const loud = (findings) =>
      findings.filter(({ rule, severity }) => rule === id || severity !== 'info').map(({ rule }) => rule);
    expect(new Set(loud(findingsOf(id, files)))).toEqual(new Set([id]));
    const file = Object.keys(files).find((name) => files[name].includes(from));
    expect(loud(findingsOf(id, { ...files, [file]: files[file].replace(from, () => to) }))).toEqual([]);
  });
});

test('every rule file is registered under its path', () => {
  const files = readdirSync(join(PACKAGE_ROOT, 'src/rules'), { recursive: true }).filter((path) => path.includes('/'));
  expect(rules.map(({ id }) => `${id}.ts`).sort()).toEqual(files.sort());
});
