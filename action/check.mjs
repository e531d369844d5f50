// Runs synth --check, lint and diff, writes the job summary, and leaves the comment's text for the next step.
import { spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdtempSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { baseCommit } from './base.mjs';
import { findingsMarkdown } from './findings.mjs';
import { annotate, choice, directory, directoryName, fail, input, pullRequest, workspace } from './runner.mjs';

const actionFolder = fileURLToPath(new URL('..', import.meta.url));
/** This event has secrets and a token that can write, even when the code comes from a fork. */
const isPrivileged = process.env.GITHUB_EVENT_NAME === 'pull_request_target';

/** GitHub drops a step's whole summary if it is larger than 1 MiB. */
const MAX_SUMMARY_BYTES = 1_000_000;
const MAX_TEXT_LENGTH = 20_000;

const manifestOf = (folder) => join(folder, 'package.json');
const binOf = (folder) => join(folder, JSON.parse(readFileSync(manifestOf(folder), 'utf8')).bin.waves);

/** The CLI that the project has installed, in `folder` or above it within the workspace. */
function findProjectCli(folder) {
  const installed = join(folder, 'node_modules/cdk8s-waves');
  if (existsSync(manifestOf(installed))) return binOf(installed);
  if (folder === workspace || folder === dirname(folder)) return undefined;
  return findProjectCli(dirname(folder));
}

function runBuildStep(command, args) {
  const { status } = spawnSync(command, args, { cwd: actionFolder, stdio: 'inherit' });
  if (status !== 0) throw new Error('Could not build waves. It needs npm, and Node.js 20.19 or later.');
}

/** The CLI of this action's own checkout, which is built on first use. */
function buildActionCli() {
  const bin = binOf(actionFolder);
  if (existsSync(bin) && existsSync(join(actionFolder, 'node_modules'))) return bin;
  runBuildStep('npm', ['ci', '--include=dev', '--ignore-scripts', '--prefer-offline', '--no-audit', '--no-fund']);
  runBuildStep(process.execPath, ['scripts/build.mjs']);
  return bin;
}

/** Whether there is anything to synthesize. The action has no YAML parser, so it searches waves.yaml for the key. */
function hasSource() {
  if (existsSync(join(directory, 'cdk8s.yaml'))) return true;
  const file = ['waves.yaml', 'waves.yml'].map((name) => join(directory, name)).find(existsSync);
  if (!file) return false;
  const withoutComments = readFileSync(file, 'utf8').replace(/(^|\s)#.*/g, '');
  const isFlowStyle = withoutComments.trimStart().startsWith('{');
  const sourceKey = isFlowStyle ? /[{,]\s*["']?source["']?\s*:/ : /^["']?source["']?\s*:/m;
  return sourceKey.test(withoutComments);
}

function runWaves(bin, args) {
  console.log(`waves ${args.join(' ')}`);
  const result = spawnSync(process.execPath, [bin, ...args], {
    cwd: directory,
    encoding: 'utf8',
    maxBuffer: 256 * 1024 * 1024,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  return { passed: result.status === 0, stdout: result.stdout ?? '', stderr: result.error?.message ?? result.stderr };
}

const outcome = (passed, text) => ({ state: passed ? 'passed' : 'failed', text });

function synth(bin, mode, flags) {
  if (mode === 'false' || (mode === 'auto' && !hasSource())) return undefined;
  if (isPrivileged) {
    const text = "synth runs the pull request's code, so it never runs on pull_request_target. Use pull_request.";
    return { state: mode === 'true' ? 'failed' : 'skipped', text };
  }
  const { passed, stdout, stderr } = runWaves(bin, ['synth', '--check', ...flags]);
  return outcome(passed, stdout + stderr);
}

function lint(bin, args) {
  const { passed, stdout, stderr } = runWaves(bin, ['lint', '--format', 'github', ...args]);
  process.stdout.write(stdout);
  return { ...outcome(passed, stderr), annotations: stdout };
}

function diff(bin, args) {
  if (!pullRequest) return undefined;
  let base;
  try {
    base = baseCommit(pullRequest, isPrivileged);
  } catch (error) {
    return outcome(false, error.message);
  }
  const { passed, stdout, stderr } = runWaves(bin, ['diff', '--base', base, '--format', 'markdown', ...args]);
  const reason = !passed && stdout ? 'The change may delete running resources, and fail-on-deletion is set.\n' : '';
  return { ...outcome(passed, reason + stderr), markdown: stdout };
}

/** Uses indentation, because the text could end a fenced code block early. */
function codeBlock(text) {
  const shown =
    text.length > MAX_TEXT_LENGTH ? `${text.slice(0, MAX_TEXT_LENGTH)}\n… The job's log has the rest.` : text;
  return shown.replace(/^/gm, '    ');
}

/** The text of the comment, which also starts the job summary. */
function overview(checks) {
  const place = directoryName ? ` in \`${directoryName.slice(-200)}\`` : '';
  const states = checks.map(({ name, state }) => (state === 'failed' ? `${name} **failed**` : `${name} ${state}`));
  const verdict = checks.find(({ markdown }) => markdown)?.markdown.trimEnd();
  const defaultHeading = pullRequest ? '### The change could not be compared; see the job summary' : '### waves';
  return `${verdict ?? defaultHeading}\n\nwaves${place}: ${states.join(', ')}.\n`;
}

function writeSummary(checks) {
  const details = checks.filter(({ text }) => text).map(({ name, text }) => `\n#### ${name}\n\n${codeBlock(text)}\n`);
  const summary = overview(checks) + details.join('');
  const annotations = checks.map((check) => check.annotations ?? '').join('');
  const findings = findingsMarkdown(annotations, MAX_SUMMARY_BYTES - Buffer.byteLength(summary));
  appendFileSync(process.env.GITHUB_STEP_SUMMARY, summary + findings);
}

/** The next step posts the comment, because only that step has the token. */
function saveComment(checks) {
  const file = join(mkdtempSync(join(process.env.RUNNER_TEMP, 'waves-')), 'comment.md');
  writeFileSync(file, overview(checks));
  appendFileSync(process.env.GITHUB_OUTPUT, `comment=${file}\n`);
}

function logCheck({ name, state, text }) {
  if (state === 'failed') fail(`waves ${name} failed.\n${text}`);
  else if (state === 'skipped') annotate('notice', text);
  else if (text) console.log(text);
}

function main() {
  const mode = choice('synth', 'auto', 'true', 'false');
  const wantsComment = choice('comment', 'true', 'false') === 'true';
  const deletion = choice('fail-on-deletion', 'true', 'false') === 'true' ? ['--fail-on-deletion'] : [];
  if (!statSync(directory, { throwIfNoEntry: false })?.isDirectory())
    throw new Error(`The working-directory ${directoryName} is not a folder. Run actions/checkout first.`);
  const inventory = input('inventory') ? ['--inventory', input('inventory')] : [];
  const paths = input('paths')
    .split(/\s*\n\s*/)
    .filter(Boolean);
  const selection = paths.length > 0 ? [...inventory, '--', ...paths] : inventory;
  // The project's own copy comes from the pull request, so it must not run with secrets.
  const projectCli = isPrivileged ? undefined : findProjectCli(directory);
  const bin = projectCli ?? buildActionCli();

  const checks = [];
  const record = (name, result) => {
    // A check that does not apply has no result.
    if (!result) return;
    const check = { ...result, name, text: result.text.trim() };
    logCheck(check);
    checks.push(check);
  };
  record('synth --check', synth(bin, mode, inventory));
  record('lint', lint(bin, selection));
  record('diff', diff(bin, [...deletion, ...selection]));
  writeSummary(checks);
  if (pullRequest && wantsComment) saveComment(checks);
}

try {
  main();
} catch (error) {
  fail(error.message);
}
