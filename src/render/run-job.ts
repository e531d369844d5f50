// Runs one job in a copy of its files, within the limits.
import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { remember } from '../base/data';
import { LIMITS } from '../base/limits';
import { messageOf } from '../base/text';
import { isWithin, joinPath } from '../base/tree';
import { COPY, type Job, type JobResult } from '../model/job';
import { killFamily, memoryOfFamily } from './processes';
import { closedEnvironment } from './tools';

const MEMORY_CHECK_MILLISECONDS = 200;
const MEBIBYTE = 1024 * 1024;
const LOOK_FOR_LOOP = 'look for a loop that does not end, or a file that is far too large';

export interface Outcome extends Omit<JobResult, 'objects'> {
  readonly output?: string;
  /** It was stopped at a limit. */
  readonly ranAway?: boolean;
}

function writeCopy(root: string, { layers, folder }: Job): void {
  const folders = new Map<string, unknown>();
  const makeFolder = (path: string): unknown => remember(folders, path, () => mkdirSync(path, { recursive: true }));
  for (const [file, content] of layers.flatMap((files) => [...files])) {
    if (isWithin(joinPath(file.replaceAll('\\', '/')), '..')) throw new Error(`${file} is outside the copy`);
    makeFolder(dirname(join(root, file)));
    writeFileSync(join(root, file), content);
  }
  makeFolder(join(root, folder));
}

function run(tool: string, args: readonly string[], cwd: string, home: string, seconds: number): Promise<Outcome> {
  return new Promise((resolve, reject) => {
    const child = spawn(tool, args, {
      cwd,
      env: { ...closedEnvironment(home), TMPDIR: home },
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    const finish = (outcome: Outcome): void => {
      clearTimeout(timer);
      clearInterval(memoryCheck);
      resolve(outcome);
    };
    const stop = (limit: string, remedy = LOOK_FOR_LOOP): void => {
      if (child.pid) killFamily(child.pid);
      child.stdout.destroy();
      child.stderr.destroy();
      finish({ unknown: { reason: `${tool} was stopped at the limit of ${limit}`, remedy }, ranAway: true });
    };
    const timer = setTimeout(
      () =>
        stop(`${seconds} seconds`, 'look for a loop that does not end, or set WAVES_RENDER_TIMEOUT to more seconds'),
      seconds * 1000,
    );
    const memoryCheck = setInterval(() => {
      if (child.pid && memoryOfFamily(child.pid) > LIMITS.renderMemoryBytes)
        stop(`${LIMITS.renderMemoryBytes / MEBIBYTE} MiB of memory`);
    }, MEMORY_CHECK_MILLISECONDS);

    const stdout: Buffer[] = [];
    const stderr: Buffer[] = [];
    let printedBytes = 0;
    const collectIn = (chunks: Buffer[]) => (chunk: Buffer) => {
      chunks.push(chunk);
      printedBytes += chunk.length;
      if (printedBytes > LIMITS.renderOutputBytes) stop(`${LIMITS.renderOutputBytes / MEBIBYTE} MiB of output`);
    };
    child.stdout.on('data', collectIn(stdout));
    child.stderr.on('data', collectIn(stderr));
    child.on('error', (error) => {
      reject(error);
      finish({});
    });
    child.on('close', (status, signal) => {
      if (status === 0) finish({ output: Buffer.concat(stdout).toString() });
      else if (signal) finish({ unknown: { reason: `${tool} was stopped by ${signal}`, remedy: 'run waves again' } });
      else finish({ failure: Buffer.concat(stderr).toString() || `its exit code is ${status}` });
    });
  });
}

async function runIn(scratch: string, job: Job, seconds: number): Promise<Outcome> {
  const root = join(scratch, 'copy');
  const home = join(scratch, 'home');
  writeCopy(root, job);
  mkdirSync(home);
  let outcome: Outcome = {};
  for (const args of job.commands) {
    outcome = await run(job.tools[0], args, join(root, job.folder), home, seconds);
    if (outcome.output === undefined) break;
  }
  if (outcome.failure === undefined) return outcome;
  return { failure: outcome.failure.replaceAll(root, COPY).replaceAll(scratch, COPY) };
}

/** It never rejects: a problem of this machine, such as a full disk, makes the result unknown. */
export async function runJob(job: Job, seconds: number): Promise<Outcome> {
  try {
    const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'waves-render-')));
    try {
      return await runIn(scratch, job, seconds);
    } finally {
      rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
    }
  } catch (error) {
    const cause = (error as NodeJS.ErrnoException).code ?? messageOf(error);
    return {
      unknown: {
        reason: `${job.tools[0]} could not be run in a temporary folder (${cause})`,
        remedy: 'check that the folder for temporary files can be written, and has space',
      },
    };
  }
}
