import { spawnSync } from 'node:child_process';

/** Other people's files, which are never committed. Tests that need them are skipped without. */
export const CORPUS = process.env.WAVES_CORPUS;
export const UPSTREAM = process.env.WAVES_UPSTREAM;

/** Whether a program is on PATH. In CI a missing one is a failure, not a skip. */
export const has = (program) =>
  Boolean(process.env.CI) || spawnSync('sh', ['-c', `command -v ${program}`]).status === 0;
