// Runs `lint --fix` on the examples that each rule with a fix holds, in each way that a user may have saved them.

import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { lint } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { parse, parseDocument, visit } from 'yaml';
import { folder } from '../../support/files';
import { applyEdits, textsIn } from '../../support/fixes';
import { PACKAGE_ROOT } from '../../support/paths';

const rules = createRequire(join(PACKAGE_ROOT, 'package.json'))('./build/src/lint/registry').allRules();

function inBlocks(text) {
  const document = parseDocument(text);
  visit(document, { Collection: (_, node) => void Object.assign(node, { flow: false }) });
  return document.toString();
}

const withComments = (text) =>
  text.replace(
    /^( *)(.+)$/gm,
    (_, indent, line, offset) => `${indent}# above ${offset}\n${indent}${line} # beside ${offset}`,
  );
const commentsIn = (text) => text.match(/# (above|beside) \d+/g).sort();

/** The bytes after the fix must be those of the repaired example, saved in the same way. */
const SAVED_AS = {
  'as it is': (text) => text,
  'with a byte order mark, CRLF and no last line end': (text) => `\ufeff${text.trimEnd().replaceAll('\n', '\r\n')}`,
};

/** Checks what every fix must do, and returns the new text of the file. */
function expectFixed(rule, files, file) {
  const cwd = folder(files);
  const before = lint({ cwd });
  const offered = before.findings.filter(({ autofix }) => autofix);
  expect(offered.map((finding) => finding.rule)).toEqual([rule.id]);

  const after = lint({ cwd, fix: true });
  const text = readFileSync(join(cwd, file), 'utf8');
  expect(textsIn(cwd, files)).toEqual({ ...files, [file]: text });
  expect(applyEdits(files[file], offered[0].autofix.edits)).toBe(text);
  expect(after.fixed).toEqual(offered);
  expect(after.findings.filter(({ rule: id, severity }) => id === rule.id || severity !== 'info')).toEqual([]);

  expect(lint({ cwd, fix: true })).toEqual({ ...after, fixed: [], patch: undefined });
  expect(readFileSync(join(cwd, file), 'utf8')).toBe(text);
  return text;
}

describe.each(rules.filter(({ autofix }) => autofix))('$id', (rule) => {
  describe.each(rule.autofix.examples())('example %#', ({ files, repair: [from, to] }) => {
    const file = Object.keys(files).find((name) => files[name].includes(from));
    const repaired = files[file].replace(from, () => to);

    test.each(Object.entries(SAVED_AS))('gets its repair, %s', (_, save) => {
      expect(expectFixed(rule, { ...files, [file]: save(files[file]) }, file)).toBe(save(repaired));
    });

    // A document that does not parse has no other way to be written.
    if (rule.id === 'yaml/syntax') return;

    test('keeps every comment in a file of blocks', () => {
      const written = withComments(inBlocks(files[file]));
      const text = expectFixed(rule, { ...files, [file]: written }, file);
      expect(parse(text)).toEqual(parse(repaired));
      expect(commentsIn(text)).toEqual(commentsIn(written));
    });

    test('leaves JSON as JSON', () => {
      // JSON would write 1.10 as 1.1.
      const asJson = (text) => `${JSON.stringify(parse(text), null, 2).replace(': 1.1\n', ': 1.10\n')}\n`;
      expect(JSON.parse(expectFixed(rule, { ...files, [file]: asJson(files[file]) }, file))).toEqual(parse(repaired));
    });
  });
});
