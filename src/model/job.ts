import type { Files } from '../base/tree';
import type { Unknown } from './finding';

export type Tool = 'helm' | 'kustomize';

/** Runs a tool on a copy of some files. Two jobs with equal fields give the same result, so only one of them runs. */
export interface Job {
  /** The first is the program that runs. It may call the others. */
  readonly tools: readonly Tool[];
  /** What the copy contains. A file replaces one with the same path in an earlier layer. */
  readonly layers: readonly Files[];
  /** The folder of the copy in which the tool runs. */
  readonly folder: string;
  /** The arguments of each run, in order. The last run prints the result. */
  readonly commands: readonly (readonly string[])[];
  /** Names the chart or kustomization. Once one of its jobs is stopped at a limit, the others are not started. */
  readonly origin: string;
  /** The other inputs of the work are not known until this job has run. */
  readonly isPreliminary?: boolean;
}

/** Stands for the folder of the copy in the text of a failure. */
export const COPY = '<copy>';

/** An object in the output of a tool. */
export interface Printed {
  readonly raw: unknown;
  readonly kind: string;
  readonly name: string;
  /** What the comment above it calls its template. */
  readonly template?: string;
}

/** It has exactly one of its fields. */
export interface JobResult {
  readonly objects?: readonly Printed[];
  /** What the tool printed when it failed. */
  readonly failure?: string;
  /** Why the tool did not run, or did not finish. */
  readonly unknown?: Unknown;
}

/** Work that yields each job that it needs, and is resumed with the result. This lets many run at the same time. */
export type Work<T> = Generator<Job, T, JobResult>;

/** Work that needs no job. */
// biome-ignore lint/correctness/useYield: it has the type of work that does
export function* done<T>(result: T): Work<T> {
  return result;
}
