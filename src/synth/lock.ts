import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { InputError } from '../base/errors';

const TIMEOUT_MS = 60_000;
const MAX_PAUSE_MS = 50;

const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code;

function isRunning(pid: number): boolean {
  const isOtherProcess = pid > 0 && pid !== process.pid;
  if (!isOtherProcess) return false;
  try {
    // Signal 0 only tests whether the process exists.
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

/** A claim is a file named `LOCK.PID`. Older versions of waves write their process id into the file `LOCK` itself. */
function processIdOf(claim: string, lock: string): number {
  try {
    return Number(claim === lock ? readFileSync(claim, 'utf8') : claim.slice(lock.length + 1));
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return 0;
    throw error;
  }
}

/** The claims of other processes that are still running. Those of killed processes are removed. */
function otherClaims(lock: string, own: string): string[] {
  const prefix = basename(lock);
  const claims = readdirSync(dirname(lock))
    .filter((name) => name.startsWith(prefix) && /^(\.\d+)?$/.test(name.slice(prefix.length)))
    .map((name) => join(dirname(lock), name))
    .filter((claim) => claim !== own);
  const active = claims.filter((claim) => isRunning(processIdOf(claim, lock)));
  for (const claim of claims) if (!active.includes(claim)) rmSync(claim, { force: true });
  return active;
}

function sleep(milliseconds: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}

/**
 * Runs `work` while no other process holds `lock`. Each process first writes a claim under its own name, and then looks
 * for others. If two processes overlap, the later one always sees the earlier, so they cannot both continue. The claim
 * of a running process is never taken over or removed.
 */
export function withLock<T>(lock: string, work: () => T): T {
  const own = `${lock}.${process.pid}`;
  const deadline = Date.now() + TIMEOUT_MS;
  for (;;) {
    let others: string[];
    try {
      writeFileSync(own, '');
      others = otherClaims(lock, own);
      if (others.length === 0) return work();
    } finally {
      rmSync(own, { force: true });
    }
    if (Date.now() > deadline)
      throw new InputError(`another synth has held ${others[0]} for a minute. If none is running, delete that file.`);
    // Two processes that saw each other both withdraw. A random pause lets one of them go first.
    sleep(Math.random() * MAX_PAUSE_MS);
  }
}
