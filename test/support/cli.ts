import { spawnSync } from 'node:child_process';
import { chmodSync, lchownSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { BIN } from './paths';

/** The variables for installing and running the package as a user does, who has the certificates. */
export const USER_ENVIRONMENT = { NODE_EXTRA_CA_CERTS: process.env.SAVED_EXTRA_CA_CERTS };

/** Runs a program to its end. `all` is stdout followed by stderr. */
export function run(cwd, command, args, options = {}) {
  const { FORCE_COLOR, NODE_PATH, ...env } = process.env;
  const { status, stdout, stderr } = spawnSync(command, args, {
    cwd,
    encoding: 'utf8',
    maxBuffer: 1 << 28,
    ...options,
    env: { ...env, CDK8S_CHECK_UPGRADE: 'false', ...options.env },
  });
  return { status, stdout, stderr, all: stdout + stderr };
}

/** Runs the built CLI. */
export const waves = (cwd, ...args) => run(cwd, process.execPath, [BIN, ...args]);

/** The user and group id of `nobody`. */
export const NOBODY = 65534;

/** Runs waves while some paths have the given modes. Root ignores permissions, so root runs it as another user. */
export function wavesWithMode(root, modes, ...args) {
  const user = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY, env: { HOME: root } } : undefined;
  if (user) {
    chmodSync(dirname(root), 0o755);
    for (const entry of ['', ...readdirSync(root, { recursive: true })]) lchownSync(join(root, entry), NOBODY, NOBODY);
  }
  for (const [path, mode] of Object.entries(modes)) chmodSync(join(root, path), mode);
  const result = run(root, process.execPath, [BIN, ...args], user);
  for (const path of Object.keys(modes)) chmodSync(join(root, path), 0o755);
  return result;
}

/** Runs the built CLI with `--format json`, and parses what it prints. */
export function json(cwd, ...args) {
  const { stdout, stderr } = waves(cwd, ...args, '--format', 'json');
  if (!stdout) throw new Error(stderr);
  return JSON.parse(stdout);
}

/** Text with its wrapped lines joined again. */
export const unwrapped = (text) => text.replace(/\n {3,}(?=[^ |])/g, ' ');
