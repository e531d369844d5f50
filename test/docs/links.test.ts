import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';

const HOME = resolve(__dirname, '../..');
const BIN = join(HOME, 'build/src/cli/main.js');

const manualPages = readdirSync(join(HOME, 'docs'), { recursive: true, encoding: 'utf8' })
  .filter((name) => name.endsWith('.md'))
  .map((name) => join('docs', name));

/** The text of a page without its code blocks, in which `#` and `[]()` are not Markdown. */
function readProse(page: string): string {
  return readFileSync(join(HOME, page), 'utf8').replace(/^ *(`{3,}).*?^ *\1$/gms, '');
}

/** The destinations of a page's links and images, except those that are full URLs. */
function relativeLinks(page: string): string[] {
  const withoutInlineCode = readProse(page).replace(/`[^`\n]*`/g, '');
  const destinations = [...withoutInlineCode.matchAll(/\]\(([^)\s]+)\)/g)].map((match) => match[1]);
  return destinations.filter((destination) => !/^[a-z]+:/.test(destination));
}

/** The anchors that GitHub gives to the headings of a page. A repeated heading gets a number. */
function anchorsOf(page: string): Set<string> {
  const anchors = new Set<string>();
  for (const [, heading] of readProse(page).matchAll(/^#+ (.*)$/gm)) {
    const slug = heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-');
    let anchor = slug;
    for (let repeat = 1; anchors.has(anchor); repeat++) anchor = `${slug}-${repeat}`;
    anchors.add(anchor);
  }
  return anchors;
}

function resolves(page: string, link: string): boolean {
  const [path, anchor] = link.split('#');
  const destination = path === '' ? page : join(dirname(page), path);
  if (!existsSync(join(HOME, destination))) return false;
  return anchor === undefined || anchorsOf(destination).has(anchor);
}

describe('links', () => {
  test('every relative link leads to a file that exists, and to a heading that it has', () => {
    const broken: string[] = [];
    for (const page of ['README.md', 'CONTRIBUTING.md', ...manualPages]) {
      const links = relativeLinks(page).filter((link) => !resolves(page, link));
      broken.push(...links.map((link) => `${page}: ${link}`));
    }
    expect(broken).toEqual([]);
  });

  test('the index lists every page of the manual', () => {
    const listed = relativeLinks('docs/README.md').map((link) => join('docs', link));
    const pages = manualPages.filter((page) => dirname(page) === 'docs' && page !== 'docs/README.md');
    expect(pages.filter((page) => !listed.includes(page))).toEqual([]);
  });
});

describe('docs/commands.md', () => {
  const PAGE = 'docs/commands.md';

  function helpOf(...args: string[]): string {
    return execFileSync(process.execPath, [BIN, ...args, '--help'], { encoding: 'utf8' });
  }

  /** The flags in the first column of a help text. */
  function flagsInHelp(help: string): string[] {
    return [...help.matchAll(/^ {2}(?:-\w, )?(--[a-z-]+)/gm)].map((match) => match[1]);
  }

  /** The flags in the first column of the tables in some Markdown. */
  function flagsInTables(markdown: string): string[] {
    const firstCells = markdown.match(/^\| `-[^|]*/gm) ?? [];
    return firstCells.flatMap((cell) => cell.match(/--[a-z-]+/g) ?? []);
  }

  /** The text from a second-level heading to the next one. It is empty if there is no such heading. */
  function section(heading: string): string {
    const sections = readProse(PAGE).split(/^## /m);
    return sections.find((text) => text.startsWith(`${heading}\n`)) ?? '';
  }

  const mainHelp = helpOf();
  const commandList = mainHelp.slice(mainHelp.indexOf('Commands:'));
  const commands = [...commandList.matchAll(/^ {2}([a-z]+)/gm)].map((match) => match[1]);
  const sharedSection = section('What all commands share');

  test('shows every command in use', () => {
    const page = readFileSync(join(HOME, PAGE), 'utf8');
    expect(commands).toContain('lint');
    for (const command of commands) {
      expect(section(command), command).not.toBe('');
      expect(page).toMatch(new RegExp(`^\\$ waves ${command}\\b`, 'm'));
    }
  });

  test('describes the flags of waves itself', () => {
    expect(flagsInHelp(mainHelp)).toContain('--version');
    for (const flag of flagsInHelp(mainHelp)) expect(sharedSection).toContain(flag);
  });

  test.each(commands.filter((command) => command !== 'help'))('describes each flag of %s once', (command) => {
    const sharedFlags = flagsInTables(sharedSection);
    const ownFlags = flagsInHelp(helpOf(command)).filter((flag) => !sharedFlags.includes(flag));
    expect(flagsInTables(section(command)).sort()).toEqual(ownFlags.sort());
  });
});
