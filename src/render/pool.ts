// The API of waves is synchronous, and Node can only wait for several programs at once in an event loop.
// So another thread runs them, and this one blocks until that thread reports a result.
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads';
import type { Job } from '../model/job';
import type { Outcome } from './run-job';

export interface WorkerSetup {
  readonly port: MessagePort;
  /** Its one number goes up after each reply. */
  readonly finishedCount: Int32Array;
}

export interface Request {
  readonly id: string;
  readonly job: Job;
  /** The time limit for each run of the tool. */
  readonly seconds: number;
}

export interface Reply {
  readonly id: string;
  readonly outcome: Outcome;
}

/** How much longer than its time limit a job may take, for writing its copy and starting the thread. */
const SPARE_SECONDS = 120;

export class Pool {
  private readonly channel = new MessageChannel();
  private readonly finishedCount = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  private readonly worker: Worker;
  private longestWait = 0;

  constructor() {
    const setup: WorkerSetup = { port: this.channel.port2, finishedCount: this.finishedCount };
    // The flags of this process, such as a loader for TypeScript, would only slow the thread down.
    this.worker = new Worker(require.resolve('./worker'), {
      workerData: setup,
      transferList: [setup.port],
      execArgv: [],
    });
    this.worker.unref();
  }

  start(request: Request): void {
    this.longestWait = Math.max(this.longestWait, request.seconds * request.job.commands.length + SPARE_SECONDS);
    this.channel.port1.postMessage(request);
  }

  /** Blocks until one of the started jobs has finished. */
  next(): Reply {
    while (true) {
      const count = Atomics.load(this.finishedCount, 0);
      const received = receiveMessageOnPort(this.channel.port1);
      if (received) return received.message;
      if (Atomics.wait(this.finishedCount, 0, count, this.longestWait * 1000) === 'timed-out')
        throw new Error('the thread that runs helm and kustomize does not answer');
    }
  }

  close(): void {
    this.channel.port1.close();
    void this.worker.terminate();
  }
}
