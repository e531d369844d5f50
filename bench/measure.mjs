import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Wall time and peak memory of one whole process with its children, as GNU time reports them. */
export function measureOnce({ cwd, args, program = process.execPath, env, expectedStatus = 0, before }) {
  before?.();
  const report = join(cwd, '..', 'peak');
  const start = performance.now();
  const { status, stderr, error } = spawnSync('time', ['-f', '%M', '-o', report, program, ...args], {
    cwd,
    // These slow the start of every Node.js process, which would make the ratios look better than they are.
    env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined, NODE_OPTIONS: undefined, ...env },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const seconds = (performance.now() - start) / 1000;
  if (status !== expectedStatus) throw new Error(`${args.join(' ')} failed: ${error ?? stderr}`);
  return { seconds, megabytes: Number(readFileSync(report, 'utf8').trim().split('\n').at(-1)) / 1024 };
}

/** The median of several runs of each job. Jobs take turns, so that other load on the machine affects them equally. */
export function measure(jobs, runs) {
  // A first run fills the caches.
  for (const job of jobs) measureOnce(job);
  const samples = jobs.map(() => []);
  for (let run = 0; run < runs; run++) {
    for (const [index, job] of jobs.entries()) samples[index].push(measureOnce(job));
  }
  const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
  return samples.map((all) => ({
    seconds: median(all.map(({ seconds }) => seconds)),
    megabytes: median(all.map(({ megabytes }) => megabytes)),
  }));
}
