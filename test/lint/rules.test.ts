// Runs the examples and near misses that each rule's own file holds.

import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { diff, lint } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { json } from '../support/cli';
import { folder } from '../support/files';
import { PACKAGE_ROOT } from '../support/paths';

const rules = createRequire(join(PACKAGE_ROOT, 'package.json'))('./build/src/lint/registry').allRules();

function findingsOf(rule, files) {
  if (files['main.js']) return json(folder({ ...files, 'cdk8s.yaml': 'app: node main.js' }), 'synth').findings;
  const cwd = folder(files);
  return (rule.compare ? diff({ cwd, before: 'old', after: 'new' }) : lint({ cwd })).findings;
}

describe.each(rules)('$id', (rule) => {
  const examples = rule.examples();
  const nearMisses = rule.nearMisses();

  /** The rules of all errors and warnings, and of this rule's findings whatever their severity. */
  const reportedIn = (files) =>
    findingsOf(rule, files)
      .filter((finding) => finding.rule === rule.id || finding.severity !== 'info')
      .map((finding) => finding.rule);

  test('is described in full', () => {
    for (const key of ['severity', 'summary', 'consequence', 'fix', 'upstream']) expect(rule[key]).toBeTruthy();
    expect(examples.length).toBeGreaterThan(0);
    expect(nearMisses.length).toBeGreaterThan(0);
  });

  test.each(examples)('is the only cause in example %#, and its repair is clean', ({ files, repair: [from, to] }) => {
    expect(new Set(reportedIn(files))).toEqual(new Set([rule.id]));
    const file = Object.keys(files).find((name) => files[name].includes(from));
    expect(reportedIn({ ...files, [file]: files[file].replace(from, () => to) })).toEqual([]);
  });

  // Another rule's error or warning could hide this rule's finding, so a near miss must have none of those either.
  test.each(nearMisses)('stays quiet in a near miss: $why', ({ files }) => {
    expect(reportedIn(files)).toEqual([]);
    for (const example of examples) expect(files).not.toEqual(example.files);
  });
});

test("every rule's file is named after its id, and is listed in its folder's index.ts", () => {
  const source = join(PACKAGE_ROOT, 'src');
  const files = readdirSync(source, { recursive: true }).filter(
    (path) =>
      /\/rules\/[^/]+\.ts$/.test(path) && readFileSync(join(source, path), 'utf8').includes('export const rule:'),
  );
  expect(rules.map(({ id }) => `${id.replace('/', '-')}.ts`).sort()).toEqual(
    files.map((path) => basename(path)).sort(),
  );
});
