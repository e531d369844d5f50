import { linkSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { InputError } from '../core/position';

const PATIENCE_MS = 60_000;
const PAUSE_MS = 25;

const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code;

function isRunning(pid: number): boolean {
  try {
    return pid > 0 && pid !== process.pid && process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

/** Takes the lock if it is free, and frees it if its holder was killed. */
function tryLock(file: string): boolean {
  const claim = `${file}.${process.pid}`;
  try {
    // Linking a finished file means that nobody ever sees a lock without its holder's id.
    writeFileSync(claim, String(process.pid));
    linkSync(claim, file);
    return true;
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
  } finally {
    rmSync(claim, { force: true });
  }
  try {
    const holder = readFileSync(file, 'utf8');
    if (!isRunning(Number(holder)) && readFileSync(file, 'utf8') === holder) rmSync(file, { force: true });
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw error;
  }
  return false;
}

/** Removes the claims of processes that were killed while they took the lock. */
function sweep(file: string): void {
  const prefix = `${basename(file)}.`;
  for (const name of readdirSync(dirname(file))) {
    const pid = name.startsWith(prefix) ? name.slice(prefix.length) : '';
    if (/^\d+$/.test(pid) && !isRunning(Number(pid))) rmSync(`${file}.${pid}`, { force: true });
  }
}

/** Runs `work` while no other process holds the lock `file`. */
export function withLock<T>(file: string, work: () => T): T {
  for (let waited = 0; !tryLock(file); waited += PAUSE_MS) {
    if (waited >= PATIENCE_MS)
      throw new InputError(`another synth has held ${file} for a minute. If none is running, delete that file.`);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PAUSE_MS);
  }
  try {
    sweep(file);
    return work();
  } finally {
    rmSync(file, { force: true });
  }
}
