// What the steps need from the GitHub Actions runner.
import { createHash } from 'node:crypto';
import { appendFileSync, mkdtempSync, readFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';

export const input = (name) => (process.env[`INPUT_${name.toUpperCase().replaceAll('-', '_')}`] ?? '').trim();

/** Reads an input that must be one of the `allowed` words. */
export function choice(name, ...allowed) {
  const value = input(name).toLowerCase();
  if (!allowed.includes(value))
    throw new Error(`The input ${name} is "${input(name)}"; write one of ${allowed.join(', ')}.`);
  return value;
}

export const workspace = resolve(process.env.GITHUB_WORKSPACE ?? '.');
export const directory = resolve(workspace, input('working-directory'));
/** The same text for `apps`, `./apps` and `apps/`. It is empty for the workspace itself. */
export const directoryName = relative(workspace, directory);
export const directoryHash = createHash('sha256').update(directoryName).digest('hex').slice(0, 16);

/** Undefined unless the run is for a pull request. */
export const pullRequest = ['pull_request', 'pull_request_target'].includes(process.env.GITHUB_EVENT_NAME)
  ? JSON.parse(readFileSync(process.env.GITHUB_EVENT_PATH, 'utf8')).pull_request
  : undefined;

/** The head of a deleted fork has no repository. */
export const isFromFork = pullRequest !== undefined && pullRequest.head.repo?.id !== pullRequest.base.repo.id;

/** This event has secrets and a token that can write, even when the code comes from a fork. */
export const isPrivileged = process.env.GITHUB_EVENT_NAME === 'pull_request_target';

export const temporaryFolder = () => mkdtempSync(join(process.env.RUNNER_TEMP, 'waves-'));

export function setOutput(name, value) {
  appendFileSync(process.env.GITHUB_OUTPUT, `${name}=${value}\n`);
}

export function annotate(level, message) {
  console.log(`::${level} title=waves::${message.replace(/[%\r\n]/g, encodeURIComponent)}`);
}

export function fail(message) {
  annotate('error', message);
  process.exitCode = 1;
}
