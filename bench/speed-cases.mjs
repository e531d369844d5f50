// The rows that compare waves with a simpler program.
import { cpSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { LIST_GENERATOR, mixed, PARSE_ONLY, plainApp, rollingSet } from './inputs.mjs';
import { BIN, newFolder, nodeJob, onCopyOf, synthJob, wavesJob, withDeleted } from './jobs.mjs';
import { measureOnce } from './measure.mjs';
import { writeMidRelease } from './releases.mjs';
import { govuk, sameChartOn, withOneEdit, writeHelmLoop } from './rendering.mjs';

/** Gives a job a cache of its own for what it renders. A cold one is emptied before each run. */
function withCache(job, temperature) {
  const cache = newFolder();
  const cached = { ...job, env: { WAVES_CACHE_DIR: cache } };
  return temperature === 'cold' ? withDeleted(cache, cached) : cached;
}

/** `jobIn` gives the work for a copy of the repository. */
function govukCase(work, temperature, goal, jobIn) {
  const copy = () => govuk(process.env.WAVES_CORPUS, newFolder());
  return {
    name: `${work}, govuk, ${temperature} / a loop of \`helm template\``,
    goal,
    runs: 3,
    jobs: () => [
      withCache(jobIn(copy()), temperature),
      { cwd: writeHelmLoop(copy(), BIN), program: 'sh', args: ['loop.sh'] },
    ],
  };
}

// The excerpt lacks some charts, so lint finds errors.
const lintAll = (cwd) => ({ cwd, args: [BIN, 'lint', '--render'], expectedStatus: 1 });
const diffOneEdit = (cwd) => ({ cwd: withOneEdit(cwd), args: [BIN, 'diff', '--base', 'HEAD', '--render'] });
const GOVUK_CASES = [
  govukCase('lint', 'cold', 0.7, lintAll),
  govukCase('lint', 'warm', 0.15, lintAll),
  govukCase('diff of one value', 'cold', 0.2, diffOneEdit),
];

/** The reference is the synth that `promote` ends with: it has the new releases.yaml, and the old output. */
function promoteJobs() {
  const project = writeMidRelease(newFolder(), BIN, 200, 2000);
  const promote = onCopyOf(project, 'promote', '--status', 'status.out');
  measureOnce(promote);
  const promoted = newFolder();
  cpSync(project, promoted, { recursive: true });
  cpSync(join(promote.cwd, 'releases.yaml'), join(promoted, 'releases.yaml'));
  return [promote, onCopyOf(promoted, 'synth')];
}

const lintOneFile = () => wavesJob([rollingSet(0, LIST_GENERATOR)], 'lint');

function synthCase(objects, goal, runs) {
  return {
    name: `synth, ${objects.toLocaleString('en')} objects / plain cdk8s`,
    goal,
    runs,
    jobs: () => [synthJob(objects, 3), withDeleted('dist', nodeJob([['main.js', plainApp(objects)]], 'main.js'))],
  };
}

export const SPEED_CASES = [
  {
    name: 'lint, one file / `node -e 0`',
    goal: 3.5,
    runs: 41,
    jobs: () => [lintOneFile(), nodeJob([], '-e', '0')],
  },
  {
    name: 'lint, one file, the first run after an install / `node -e 0`',
    runs: 11,
    jobs: () => [withDeleted(resolve('build/code-cache'), lintOneFile()), nodeJob([], '-e', '0')],
  },
  {
    name: 'lint, 2,000 files / parsing them with `yaml`',
    goal: 0.5,
    runs: 11,
    jobs: () => [wavesJob(mixed(2000), 'lint'), nodeJob(mixed(2000), '-e', PARSE_ONLY)],
  },
  synthCase(2000, 1.2, 11),
  synthCase(20_000, 1, 3),
  {
    name: 'lint, cold, one chart on 500 / 1 clusters',
    goal: 2,
    runs: 5,
    jobs: () => [500, 1].map((count) => withCache(wavesJob(sameChartOn(count), 'lint', '--render'), 'cold')),
  },
  {
    name: 'promote, 200 units and 2,000 clusters / their synth',
    budget: { seconds: 5, megabytes: 1000 },
    runs: 5,
    jobs: promoteJobs,
  },
  ...(process.env.WAVES_CORPUS ? GOVUK_CASES : []),
];
