import { availableParallelism } from 'node:os';
import { append, cached, remember, sortedBy } from '../base/data';
import { InputError } from '../base/errors';
import { LIMITS } from '../base/limits';
import { reportProgress } from '../base/progress';
import { quote } from '../base/text';
import type { Files } from '../base/tree';
import type { Unknown } from '../model/finding';
import type { Job, JobResult, Work } from '../model/job';
import { ResultCache, sha256 } from './cache';
import { readOutput } from './output';
import { Pool } from './pool';
import { versionOf } from './tools';

/** `auto` runs the tools that are on PATH. With `required`, a missing tool is an error. */
export type RenderMode = 'auto' | 'required' | 'off';

/** A run of helm takes 60 to 250 MB, so more would need too much memory. */
const MOST_AT_ONCE = 4;

const TURNED_OFF: Unknown = {
  reason: 'rendering is turned off',
  remedy: 'turn it on with --render',
};

/** The result of a job that a caller's filter turned down. */
export const NOT_RUN: JobResult = { unknown: { reason: 'it was not rendered', remedy: 'run `waves render`' } };

const hashOfFiles = cached((files: Files): string =>
  sha256(JSON.stringify(sortedBy(files, ([path]) => path).map(([path, content]) => [path, sha256(content)]))),
);

/** The same for two jobs with the same inputs. Unlike `hashOf`, this runs no tool to ask for its version. */
export function fingerprintOf({ layers, folder, commands }: Job): string {
  return sha256(JSON.stringify([layers.map(hashOfFiles), folder, commands]));
}

function hashOf(job: Job): string {
  // The cache has the output as waves has read it, so its own version counts too.
  const { version } = require('cdk8s-waves/package.json');
  return sha256(JSON.stringify([version, job.tools.map(versionOf), fingerprintOf(job), job.origin]));
}

function timeLimit(): number {
  const written = process.env.WAVES_RENDER_TIMEOUT;
  if (!written) return LIMITS.renderSeconds;
  if (!/^[1-9]\d{0,4}$/.test(written))
    throw new InputError(`WAVES_RENDER_TIMEOUT is ${quote(written)}; set it to a whole number of seconds`);
  return Number(written);
}

/** Runs jobs: each distinct one once, several at a time, and none whose result is in the cache. */
export class Renderer {
  private readonly results = new Map<string, JobResult>();
  private readonly cache?: ResultCache;
  /** For each origin whose job was stopped at a limit, the result that its other jobs get. */
  private readonly runaways = new Map<string, JobResult>();

  constructor(
    readonly mode: RenderMode,
    { usesCache = true } = {},
  ) {
    this.cache = usesCache ? new ResultCache() : undefined;
  }

  /** The result of a job that may not or cannot be run. */
  private refusal({ tools }: Job): JobResult | undefined {
    if (this.mode === 'off') return { unknown: TURNED_OFF };
    const missing = tools.find((tool) => versionOf(tool) === undefined);
    if (!missing) return undefined;
    if (this.mode === 'required') throw new InputError(`--render needs ${missing} on PATH, and could not run it`);
    return { unknown: { reason: `${missing} is not on PATH`, remedy: `install ${missing}` } };
  }

  private knownResult(hash: string, job: Job): JobResult | undefined {
    const known = this.results.get(hash) ?? this.cache?.read(hash) ?? this.runaways.get(job.origin);
    return known && remember(this.results, hash, () => known);
  }

  /** Does the work of each item, and returns the results in the same order. A job that is not `wanted` gives `NOT_RUN`. */
  runAll<I, T>(items: readonly I[], workOf: (item: I) => Work<T>, isWanted?: (job: Job, item: I) => boolean): T[] {
    type Task = { readonly index: number; readonly work: Work<T> };
    const finished: T[] = new Array(items.length);
    const running = new Map<string, Job>();
    const waiting = new Map<string, Task[]>();
    let pool: Pool | undefined;
    let finishedCount = 0;

    /** Goes on with a task until it ends, or has to wait for a job. */
    const advance = (task: Task, lastResult: JobResult): void => {
      let step = task.work.next(lastResult);
      while (!step.done) {
        const job = step.value;
        const refusal = isWanted?.(job, items[task.index]) === false ? NOT_RUN : this.refusal(job);
        const hash = refusal ? '' : hashOf(job);
        const result = refusal ?? (running.has(hash) ? undefined : this.knownResult(hash, job));
        if (!result) {
          waitFor(hash, job, task);
          return;
        }
        step = task.work.next(result);
      }
      finished[task.index] = step.value;
      finishedCount++;
    };
    const waitFor = (hash: string, job: Job, task: Task): void => {
      append(waiting, hash, task);
      if (running.has(hash)) return;
      const seconds = timeLimit();
      running.set(hash, job);
      pool ??= new Pool();
      pool.start({ id: hash, job, seconds });
    };
    const finishOneJob = (started: Pool): void => {
      reportProgress({ label: 'rendering', done: finishedCount, total: items.length });
      const { id, outcome } = started.next();
      const { ranAway, output, ...withoutOutput } = outcome;
      const result = output === undefined ? withoutOutput : readOutput(output);
      if (ranAway) this.runaways.set(running.get(id)?.origin ?? '', result);
      this.results.set(id, result);
      running.delete(id);
      if (!result.unknown) this.cache?.write(id, result);
      const tasks = waiting.get(id) ?? [];
      waiting.delete(id);
      for (const task of tasks) advance(task, result);
    };

    // One job more than there are cores keeps them busy while this thread reads a result.
    const atOnce = Math.min(availableParallelism() + 1, MOST_AT_ONCE);
    try {
      for (const [index, item] of items.entries()) {
        while (pool && running.size >= atOnce) finishOneJob(pool);
        advance({ index, work: workOf(item) }, {});
      }
      while (pool && running.size > 0) finishOneJob(pool);
      return finished;
    } finally {
      // After an error, the jobs that still run must remove their copies.
      for (let left = running.size; left > 0; left--) pool?.next();
      pool?.close();
      reportProgress();
    }
  }
}
