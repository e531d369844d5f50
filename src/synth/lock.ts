import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { InputError } from '../base/errors';

const PATIENCE_MS = 60_000;
const LONGEST_PAUSE_MS = 50;

const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code;

function isRunning(pid: number): boolean {
  try {
    return pid > 0 && pid !== process.pid && process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

/** A claim has its process id in its name. Older releases of waves write theirs into the bare `lock` file. */
function claimantOf(claim: string, lock: string): number {
  try {
    return Number(claim === lock ? readFileSync(claim, 'utf8') : claim.slice(lock.length + 1));
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return 0;
    throw error;
  }
}

/** The claims of other processes that are still running. Those of killed processes are removed. */
function rivalClaims(lock: string, own: string): string[] {
  const prefix = basename(lock);
  const claims = readdirSync(dirname(lock))
    .filter((name) => name.startsWith(prefix) && /^(\.\d+)?$/.test(name.slice(prefix.length)))
    .map((name) => join(dirname(lock), name))
    .filter((claim) => claim !== own);
  const live = claims.filter((claim) => isRunning(claimantOf(claim, lock)));
  for (const claim of claims) if (!live.includes(claim)) rmSync(claim, { force: true });
  return live;
}

/**
 * Runs `work` while no other process holds `lock`. Each process first writes a claim under its own name, and then looks
 * for others. Of two that overlap, the later one always sees the earlier, so they cannot both go on. Nobody ever takes
 * over or removes a claim that a running process could hold.
 */
export function withLock<T>(lock: string, work: () => T): T {
  const own = `${lock}.${process.pid}`;
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    let rivals: string[];
    try {
      writeFileSync(own, '');
      rivals = rivalClaims(lock, own);
      if (rivals.length === 0) return work();
    } finally {
      rmSync(own, { force: true });
    }
    if (Date.now() > deadline)
      throw new InputError(`another synth has held ${rivals[0]} for a minute. If none is running, delete that file.`);
    // Two that saw each other both step back, for different times.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Math.random() * LONGEST_PAUSE_MS);
  }
}
