// The thread that runs jobs while the main thread waits. See pool.ts.
import { workerData } from 'node:worker_threads';
import type { Request, WorkerSetup } from './pool';
import { runJob } from './run-job';

const { port, finishedCount }: WorkerSetup = workerData;

port.on('message', async ({ id, job, seconds }: Request) => {
  port.postMessage({ id, outcome: await runJob(job, seconds) });
  Atomics.add(finishedCount, 0, 1);
  Atomics.notify(finishedCount, 0);
});
