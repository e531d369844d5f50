// Runs the examples of the manual. A code block marked `file=PATH` is written to the page's own folder, and each
// `$ waves …` line of a `console` block is run there (in this checkout with `here`), with its output put below it.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';

const BIN = resolve('build/src/cli/main.js');

export function inScratch(work) {
  const folder = mkdtempSync(join(tmpdir(), 'waves-docs-'));
  try {
    return work(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export function put(folder, path, text) {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), text);
}

export function waves(cwd, args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [BIN, ...args], {
    cwd,
    encoding: 'utf8',
    env: { ...process.env, NO_COLOR: '1' },
  });
  if (status > 1) throw new Error(`waves ${args.join(' ')} failed: ${stderr}`);
  return stderr + stdout;
}

function refreshed(page, folder) {
  return page.replace(/^```(\w+)([^\n]*)\n(.*?)^```$/gms, (block, language, options, body) => {
    const file = /file=(\S+)/.exec(options)?.[1];
    if (file) put(folder, file, body);
    if (language !== 'console') return block;
    const commands = body.split('\n').filter((line) => line.startsWith('$ '));
    const argumentsOf = (line) =>
      line
        .replace(/^\$ (npx )?waves /, '')
        .split(' ')
        .map((word) => word.replace(/^'|'$/g, ''));
    const runs = commands.map(
      (line) => `${line}\n${waves(options.includes('here') ? '.' : folder, argumentsOf(line))}`,
    );
    return `\`\`\`console${options}\n${runs.join('')}\`\`\``;
  });
}

export function docFiles() {
  const pages = [
    'README.md',
    ...readdirSync('docs')
      .filter((name) => name.endsWith('.md'))
      .map((name) => `docs/${name}`),
  ];
  return pages.map((page) => [page, inScratch((folder) => refreshed(readFileSync(page, 'utf8'), folder))]);
}
