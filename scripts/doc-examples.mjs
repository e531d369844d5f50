// Runs the examples of the manual, so that the output on its pages is real.
//
// Each page gets an empty folder. Its code blocks are handled from top to bottom, by the words after the opening fence:
//
//   yaml file=PATH   The block is written to PATH. This works for any language.
//   diff edit=PATH   The block is applied to PATH: its "-" lines are replaced by its "+" lines.
//   console          Each `$ waves …` or `$ git …` line is run in the folder, and its output is put below it.
//   console here     The same, but in this checkout.
//   sh run           Each line is run in the folder, and its output is not shown.
//
// A line can start with `kubectl get … |`. waves then reads a status in which Argo CD has synced all of the output. With
// `degraded=NAME` after the fence, that Application is not healthy.
//
// A block inside an HTML comment is handled too, so a page can prepare files that its reader does not need to see.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { NOW, statusOf } from './example-status.mjs';

const BIN = resolve('build/src/cli/main.js');
/** A block whose output contains code blocks needs a fence of four backticks. */
const CODE_BLOCK = /^(`{3,})(\w+)([^\n]*)\n(.*?)^\1$/gms;
const PROMPT = '$ ';

/** Makes Git behave the same on every machine, whatever its user has configured. */
const GIT_ENVIRONMENT = {
  GIT_CONFIG_GLOBAL: devNull,
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'Example',
  GIT_AUTHOR_EMAIL: 'example@example.com',
  GIT_COMMITTER_NAME: 'Example',
  GIT_COMMITTER_EMAIL: 'example@example.com',
};

/** Calls `work` with a new empty folder, and deletes the folder afterwards. */
export function inScratch(work) {
  const folder = mkdtempSync(join(tmpdir(), 'waves-docs-'));
  try {
    return work(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Writes a file below `folder`, and creates the folders that lead to it. */
export function put(folder, path, text) {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), text);
}

/** Runs the built CLI and returns what it printed. Exit code 1 is accepted, because many examples show findings. */
export function waves(cwd, args, input) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [BIN, ...args], {
    cwd,
    input,
    encoding: 'utf8',
    // Node.js reads extra certificates each time it starts, and no example uses the network.
    env: { ...process.env, NO_COLOR: '1', WAVES_NOW: NOW, NODE_EXTRA_CA_CERTS: undefined },
  });
  if (status !== 0 && status !== 1) throw new Error(`waves ${args.join(' ')} failed: ${stderr}`);
  return stderr + stdout;
}

/** Runs Git and returns what it printed on stdout. */
function git(cwd, args) {
  const { status, stdout, stderr } = spawnSync('git', args, {
    cwd,
    encoding: 'utf8',
    env: { ...process.env, ...GIT_ENVIRONMENT },
  });
  if (status !== 0) throw new Error(`git ${args.join(' ')} failed: ${stderr}`);
  return stdout;
}

/** Splits a command line at spaces. Text in single quotes is one word. */
function splitWords(commandLine) {
  const words = commandLine.match(/'[^']*'|\S+/g);
  return words.map((word) => word.replace(/^'|'$/g, ''));
}

function runCommand(commandLine, cwd, degraded) {
  const command = commandLine.replace(/^kubectl get [^|]*\| /, '');
  const status = command === commandLine ? undefined : statusOf(waves(cwd, ['expand', '--format', 'json']), degraded);
  const [program, ...args] = splitWords(command.replace(/^npx /, ''));
  if (program === 'waves' || program === 'cdk8s-waves') return waves(cwd, args, status);
  if (program === 'git') return git(cwd, args);
  throw new Error(`an example can run only waves and git, not: ${commandLine}`);
}

/** Runs the commands of a console block, and returns them with their output. */
function runConsoleBlock(body, cwd, degraded) {
  const commands = body.split('\n').filter((line) => line.startsWith(PROMPT));
  let session = '';
  for (const line of commands) {
    const output = runCommand(line.slice(PROMPT.length), cwd, degraded);
    session += `${line}\n${output}`;
  }
  return session;
}

/** The text on one side of a diff: the lines that start with `sign` or a space, without that first character. */
function sideOfDiff(diff, sign) {
  const lines = diff.split('\n').filter((line) => line.startsWith(sign) || line.startsWith(' '));
  return lines.map((line) => `${line.slice(1)}\n`).join('');
}

function applyDiff(folder, path, diff) {
  const text = readFileSync(join(folder, path), 'utf8');
  const parts = text.split(sideOfDiff(diff, '-'));
  if (parts.length !== 2) throw new Error(`this edit must match ${path} exactly once:\n${diff}`);
  put(folder, path, parts.join(sideOfDiff(diff, '+')));
}

/** Handles one code block, and returns the body that it should have. */
function runBlock(language, options, body, folder) {
  const fileToWrite = /\bfile=(\S+)/.exec(options)?.[1];
  if (fileToWrite) put(folder, fileToWrite, body);

  const fileToEdit = /\bedit=(\S+)/.exec(options)?.[1];
  if (fileToEdit) applyDiff(folder, fileToEdit, body);

  if (language === 'sh' && options.includes('run')) {
    for (const line of body.trim().split('\n')) runCommand(line, folder);
  }

  if (language !== 'console') return body;
  const cwd = options.includes('here') ? '.' : folder;
  return runConsoleBlock(body, cwd, /\bdegraded=(\S+)/.exec(options)?.[1]);
}

/** The text of a page, with fresh output in its console blocks. */
export function refreshPage(path) {
  const page = readFileSync(path, 'utf8');
  return inScratch((folder) =>
    page.replace(CODE_BLOCK, (_block, fence, language, options, body) => {
      const freshBody = runBlock(language, options, body, folder);
      return `${fence}${language}${options}\n${freshBody}${fence}`;
    }),
  );
}

/** The path and the up-to-date text of every page that is written by hand. */
export function docFiles() {
  const names = readdirSync('docs').filter((name) => name.endsWith('.md') && name !== 'api.md');
  const paths = ['README.md', ...names.map((name) => `docs/${name}`)];
  return paths.map((path) => [path, refreshPage(path)]);
}
