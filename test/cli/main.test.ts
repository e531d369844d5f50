import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { run, waves } from '../support/cli';
import { folder } from '../support/files';
import { applicationSet } from '../support/manifests';
import { BIN, PACKAGE_ROOT } from '../support/paths';

const manual = readFileSync(join(PACKAGE_ROOT, 'docs/commands.md'), 'utf8');
const [introduction, ...sections] = manual.split(/^## (?=[a-z]+$)/m);

/** The flags in the first column of the tables. */
function flagsInTables(markdown: string): string[] {
  const cells = markdown.match(/^\| `-[^|]*/gm) ?? [];
  return cells.flatMap((cell) => cell.match(/--[a-z-]+/g));
}

test('the manual shows each command in use, and describes each of its flags once', () => {
  const commandList = waves(PACKAGE_ROOT, '--help').stdout.split('Commands:')[1];
  const commands = commandList.match(/(?<=^ {2})[a-z]+/gm);
  expect(sections.map((section) => section.split('\n')[0])).toEqual(commands);
  for (const [index, command] of commands.entries()) {
    expect(sections[index]).toContain(`\n$ waves ${command}`);
    if (command === 'help') continue;
    const help = waves(PACKAGE_ROOT, command, '--help').stdout;
    const flags = help.match(/(?<=^ {2}(-\w, )?)--[a-z-]+/gm);
    const described = [...flagsInTables(introduction), ...flagsInTables(sections[index])];
    expect(described.filter((flag) => flags.includes(flag)).sort(), command).toEqual(flags.sort());
    expect(flags, command).toEqual(expect.arrayContaining(flagsInTables(sections[index])));
  }
});

test('long output reaches a slow reader whole', () => {
  const elements = Array.from({ length: 1000 }, (_, n) => ({ name: `c-${n}` }));
  const root = folder({ 'set.yaml': applicationSet('web', { generators: [{ list: { elements } }] }) });
  const { stdout } = waves(root, 'expand', '--format', 'json');
  expect(stdout.length).toBeGreaterThan(200_000);
  const piped = run(root, 'sh', ['-c', '"$0" "$1" expand --format json | { sleep 1; cat; }', process.execPath, BIN]);
  expect(piped.stdout).toBe(stdout);
});
