// Runs fetch, synth --check, lint and diff, writes the job summary, and leaves the comment's text for the next step.
import { spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { baseCommit } from './base.mjs';
import { findCli } from './cli.mjs';
import { environmentForWaves, wantsFetch } from './environment.mjs';
import { findingsMarkdown } from './findings.mjs';
import {
  annotate,
  choice,
  directory,
  directoryName,
  fail,
  input,
  isPrivileged,
  pullRequest,
  setOutput,
  temporaryFolder,
} from './runner.mjs';
import { installTools } from './tools.mjs';

/** GitHub drops a step's whole summary if it is larger than 1 MiB. */
const MAX_SUMMARY_BYTES = 1_000_000;
const MAX_TEXT_LENGTH = 20_000;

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

/** `waves` has the path of the CLI, and its environment. */
function runWaves({ bin, env }, args) {
  console.log(`waves ${args.join(' ')}`);
  const result = spawnSync(process.execPath, [bin, ...args], {
    cwd: directory,
    env,
    encoding: 'utf8',
    maxBuffer: 256 * 1024 * 1024,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  return {
    status: result.status,
    passed: result.status === 0,
    stdout: result.stdout ?? '',
    stderr: result.error?.message ?? result.stderr,
  };
}

const outcome = (passed, text) => ({ state: passed ? 'passed' : 'failed', text });

/** The commit to compare with, or why there is none. It is empty if the run is not for a pull request. */
function findBase() {
  try {
    return pullRequest ? { commit: baseCommit(pullRequest, isPrivileged) } : {};
  } catch (error) {
    return { problem: error.message };
  }
}

/** A source that cannot be fetched fails nothing, because lint and diff name it as unknown. */
function fetchSources(waves, base, flags) {
  const { passed, stdout, stderr } = runWaves(waves, [
    'fetch',
    ...(base.commit ? ['--base', base.commit] : []),
    ...flags,
  ]);
  if (!passed) return { state: 'incomplete', text: stdout + stderr };
  console.log(stdout + stderr);
  return undefined;
}

const labelCode = () => `\`${input('accept-deletion-label')}\``;

/** GitHub ignores the case of labels. */
function hasAcceptingLabel() {
  const wanted = input('accept-deletion-label').toLowerCase();
  return pullRequest.labels?.some(({ name }) => name.toLowerCase() === wanted);
}

function synth(waves, mode, flags) {
  if (mode === 'false' || (mode === 'auto' && !hasSource())) return undefined;
  if (isPrivileged) {
    const text = "synth runs the pull request's code, so it never runs on pull_request_target. Use pull_request.";
    return { state: mode === 'true' ? 'failed' : 'skipped', text };
  }
  const { passed, stdout, stderr } = runWaves(waves, ['synth', '--check', ...flags]);
  return outcome(passed, stdout + stderr);
}

function lint(waves, args) {
  const { passed, stdout, stderr } = runWaves(waves, ['lint', '--format', 'github', ...args]);
  process.stdout.write(stdout);
  return { ...outcome(passed, stderr), annotations: stdout };
}

function diff(waves, base, args) {
  if (!pullRequest) return undefined;
  if (base.problem) return outcome(false, base.problem);
  const { status, passed, stdout, stderr } = runWaves(waves, [
    'diff',
    '--base',
    base.commit,
    '--format',
    'markdown',
    ...args,
  ]);
  // Any other failure means that the change was not compared, and no label accepts that.
  const deletes = status === 1 && stdout !== '';
  if (!deletes) return { ...outcome(passed, stderr), markdown: stdout };
  if (hasAcceptingLabel())
    return { ...outcome(true, stderr), markdown: stdout, note: `The label ${labelCode()} accepts this deletion.` };
  const note =
    input('accept-deletion-label') && `If the deletion is intended, add the label ${labelCode()} to the pull request.`;
  const reason = `The change may delete running resources; the report says which, or what is not known. ${note}\n`;
  return { ...outcome(false, reason + stderr), markdown: stdout, note };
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
  const notes = checks.flatMap(({ note }) => (note ? ` ${note}` : []));
  return `${verdict ?? defaultHeading}\n\nwaves${place}: ${states.join(', ')}.${notes.join('')}\n`;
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
  const file = join(temporaryFolder(), 'comment.md');
  writeFileSync(file, overview(checks));
  setOutput('comment', file);
}

function logCheck({ name, state, text }) {
  if (state === 'failed') fail(`waves ${name} failed.\n${text}`);
  else if (state === 'incomplete') annotate('warning', `waves ${name} did not get everything.\n${text}`);
  else if (state === 'skipped') annotate('notice', text);
  else if (text) console.log(text);
}

async function main() {
  const mode = choice('synth', 'auto', 'true', 'false');
  const wantsComment = choice('comment', 'true', 'false') === 'true';
  const gates = ['fail-on-deletion', 'fail-on-unknown'].filter((name) => choice(name, 'true', 'false') === 'true');
  if (!statSync(directory, { throwIfNoEntry: false })?.isDirectory())
    throw new Error(`The working-directory ${directoryName} is not a folder. Run actions/checkout first.`);
  const inventory = input('inventory') ? ['--inventory', input('inventory')] : [];
  const paths = input('paths')
    .split(/\s*\n\s*/)
    .filter(Boolean);
  const selection = paths.length > 0 ? [...inventory, '--', ...paths] : inventory;
  const toolFolders = choice('install-tools', 'true', 'false') === 'true' ? await installTools() : [];
  const waves = { bin: findCli(), env: environmentForWaves(toolFolders) };
  const base = findBase();

  const checks = [];
  const record = (name, result) => {
    // A check that does not apply has no result.
    if (!result) return;
    const check = { ...result, name, text: result.text.trim() };
    logCheck(check);
    checks.push(check);
  };
  if (wantsFetch()) record('fetch', fetchSources(waves, base, inventory));
  record('synth --check', synth(waves, mode, inventory));
  record('lint', lint(waves, selection));
  record('diff', diff(waves, base, [...gates.map((name) => `--${name}`), ...selection]));
  writeSummary(checks);
  if (pullRequest && wantsComment) saveComment(checks);
}

try {
  await main();
} catch (error) {
  fail(error.message);
}
