// What both steps need from the GitHub Actions runner.
import { readFileSync } from 'node:fs';
import { relative, resolve } from 'node:path';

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

/** Undefined unless the run is for a pull request. */
export const pullRequest = ['pull_request', 'pull_request_target'].includes(process.env.GITHUB_EVENT_NAME)
  ? JSON.parse(readFileSync(process.env.GITHUB_EVENT_PATH, 'utf8')).pull_request
  : undefined;

export function annotate(level, message) {
  console.log(`::${level} title=waves::${message.replace(/[%\r\n]/g, encodeURIComponent)}`);
}

export function fail(message) {
  annotate('error', message);
  process.exitCode = 1;
}
