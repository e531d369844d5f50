import { spawnSync } from 'node:child_process';
import { maskCredentials } from '../../base/credentials';
import { LIMITS } from '../../base/limits';

/** One source cannot be fetched. The message says why. */
export class FetchError extends Error {}

/** Runs helm or git with the user's own settings and credentials, and returns what it prints. */
export function runOnline(tool: string, args: readonly string[], cwd: string, env: NodeJS.ProcessEnv): string {
  const { status, stdout, stderr, error } = spawnSync(tool, args, {
    cwd,
    env,
    encoding: 'utf8',
    timeout: LIMITS.fetchSeconds * 1000,
    killSignal: 'SIGKILL',
    maxBuffer: LIMITS.renderOutputBytes,
  });
  if (status === 0) return stdout;
  const code = (error as NodeJS.ErrnoException | undefined)?.code;
  if (code === 'ENOENT') throw new FetchError(`${tool} is not on PATH`);
  if (code === 'ETIMEDOUT') throw new FetchError(`${tool} was stopped at the limit of ${LIMITS.fetchSeconds} seconds`);
  const cause = (stderr ?? '')
    .replace(/^(Error|fatal): /gm, '')
    .replace(/\s+/g, ' ')
    .trim();
  throw new FetchError(maskCredentials(cause || (error?.message ?? `${tool} failed with the exit code ${status}`)));
}
