// npm run bench [-- PATTERN]: measures whole processes beside their references. docs/performance.md has the method.
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import {
  bundle,
  CLUSTER_GENERATOR,
  inventory,
  LIST_GENERATOR,
  mixed,
  PARSE_ONLY,
  plainApp,
  rollingSet,
  times,
  wavesApp,
  write,
} from './inputs.mjs';
import { measure } from './measure.mjs';
import { NOW, writeMidRelease } from './releases.mjs';
import { govuk, sameChartOn, withOneEdit, writeHelmLoop } from './rendering.mjs';

const scratch = mkdtempSync(join(tmpdir(), 'waves-bench-'));
mkdirSync(join(scratch, 'node_modules'));
symlinkSync(resolve('.'), join(scratch, 'node_modules/cdk8s-waves'));
for (const name of ['cdk8s', 'yaml']) symlinkSync(resolve('node_modules', name), join(scratch, 'node_modules', name));

const BIN = resolve('build/src/cli/main.js');

// A job is a folder of input files, and the arguments for Node.js to run in it.
function nodeJob(files, ...args) {
  const cwd = write(mkdtempSync(join(scratch, 'case-')), files);
  return { cwd, args };
}

const wavesJob = (files, ...args) => nodeJob(files, BIN, ...args);

/** Deletes the output before each run, so that every file is written. */
function withEmptyOutput(job) {
  return { ...job, before: () => rmSync(join(job.cwd, 'dist'), { recursive: true, force: true }) };
}

function synthJob(objects, edges) {
  const files = [
    ['cdk8s.yaml', 'app: node main.js'],
    ['main.js', wavesApp(objects, edges)],
  ];
  return withEmptyOutput(wavesJob(files, 'synth'));
}

const inFolder = (name, files) => files.map(([path, text]) => [`${name}/${path}`, text]);

/** Compares versions 1 and 2 of a repository. */
function diffJob(filesOfVersion) {
  const files = [...inFolder('old', filesOfVersion(1)), ...inFolder('new', filesOfVersion(2))];
  return wavesJob(files, 'diff', 'old', 'new');
}

/** Ten ApplicationSets and ten bundles, each of which targets every cluster. */
const manyClusters = (clusters, version = 1) => [
  inventory(clusters),
  ['waves.yaml', 'inventory: clusters.yaml'],
  ...times(10, (n) => rollingSet(n, CLUSTER_GENERATOR, `v${version}.0`)),
  ...times(10, (n) => bundle(n, `${version}.0.0`)),
];

/** Ten times the input may take at most twelve times as long. */
function scalingCase(name, size, jobOfSize) {
  return { name, goal: 12, runs: 3, jobs: () => [jobOfSize(size * 10), jobOfSize(size)] };
}

/** Gives a job a cache of its own. A cold one is emptied before each run, and a warm one is filled first. */
function withCache(job, temperature) {
  const cache = mkdtempSync(join(scratch, 'cache-'));
  const cached = { ...job, env: { WAVES_CACHE_DIR: cache } };
  if (temperature === 'cold') return { ...cached, before: () => rmSync(cache, { recursive: true, force: true }) };
  measure([cached], 1);
  return cached;
}

/** `jobIn` gives the work for a copy of the repository. */
function govukCase(work, temperature, goal, jobIn) {
  const copy = () => govuk(process.env.WAVES_CORPUS, mkdtempSync(join(scratch, 'case-')));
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

/** Runs a command on a copy of a project that is restored before each run, so that each run makes the same moves. */
function onCopyOf(project, ...args) {
  const cwd = mkdtempSync(join(scratch, 'case-'));
  const before = () => cpSync(project, cwd, { recursive: true });
  return { cwd, args: [BIN, ...args], env: { WAVES_NOW: NOW }, before };
}

/** The reference is the synth that `promote` ends with: it has the new releases.yaml, and the old output. */
function promoteJobs() {
  const project = writeMidRelease(mkdtempSync(join(scratch, 'case-')), BIN, 200, 2000);
  const promote = onCopyOf(project, 'promote', '--status', 'status.out');
  measure([promote], 1);
  const promoted = mkdtempSync(join(scratch, 'case-'));
  cpSync(project, promoted, { recursive: true });
  cpSync(join(promote.cwd, 'releases.yaml'), join(promoted, 'releases.yaml'));
  return [promote, onCopyOf(promoted, 'synth')];
}

/**
 * `jobs` returns the work and its reference. `goal` is the highest ratio of their times that is acceptable. A `budget`
 * takes its place, and says how much longer than its reference the work may take, and in how much memory.
 */
const CASES = [
  {
    name: 'lint, 2,000 files / parsing them with `yaml`',
    goal: 0.8,
    runs: 5,
    jobs: () => [wavesJob(mixed(2000), 'lint'), nodeJob(mixed(2000), '-e', PARSE_ONLY)],
  },
  {
    name: 'lint, one file / `node -e 0`',
    goal: 4,
    runs: 21,
    jobs: () => [wavesJob([rollingSet(0, LIST_GENERATOR)], 'lint'), nodeJob([], '-e', '0')],
  },
  {
    name: 'synth, 2,000 objects / plain cdk8s',
    goal: 1,
    runs: 5,
    jobs: () => [synthJob(2000, 3), withEmptyOutput(nodeJob([['main.js', plainApp(2000)]], 'main.js'))],
  },
  scalingCase('lint, 5,000 / 500 files', 500, (size) => wavesJob(mixed(size), 'lint')),
  scalingCase('plan, 5,000 / 500 files', 500, (size) => wavesJob(mixed(size), 'plan')),
  scalingCase('diff, 5,000 / 500 files', 500, (size) => diffJob((version) => mixed(size, `v${version}.0`))),
  scalingCase('lint, 2,000 / 200 clusters', 200, (size) => wavesJob(manyClusters(size), 'lint')),
  scalingCase('plan, 2,000 / 200 clusters', 200, (size) => wavesJob(manyClusters(size), 'plan')),
  scalingCase('diff, 2,000 / 200 clusters', 200, (size) => diffJob((version) => manyClusters(size, version))),
  scalingCase('synth, 5,000 / 500 objects', 500, (size) => synthJob(size, 3)),
  scalingCase('synth, 27,000 / 2,700 edges', 3, (edges) => synthJob(1000, edges)),
  {
    name: 'lint, cold, one chart on 500 / 1 clusters',
    goal: 2,
    runs: 5,
    jobs: () => [500, 1].map((count) => withCache(wavesJob(sameChartOn(count), 'lint', '--render'), 'cold')),
  },
  {
    name: 'promote, 200 units and 2,000 clusters / their synth',
    budget: { seconds: 5, megabytes: 1000 },
    runs: 7,
    jobs: promoteJobs,
  },
  ...(process.env.WAVES_CORPUS ? GOVUK_CASES : []),
];

if (!process.env.WAVES_CORPUS) console.error('The rows for govuk are left out, because WAVES_CORPUS is not set.');

const pattern = new RegExp(process.argv[2] ?? '');
const selectedCases = CASES.filter(({ name }) => pattern.test(name));

function formatResult({ seconds, megabytes }) {
  const decimals = seconds < 1 ? 3 : 2;
  return `${seconds.toFixed(decimals)} s, ${megabytes.toFixed(0)} MB`;
}

function goalText({ goal, budget }, work, reference) {
  const isMet = budget
    ? work.seconds - reference.seconds <= budget.seconds && work.megabytes <= budget.megabytes
    : work.seconds / reference.seconds <= goal;
  const text = budget ? `${budget.seconds} s more, in ${budget.megabytes} MB` : goal;
  return isMet ? text : `${text}, missed`;
}

console.log('| work / reference | work | reference | time ratio | goal |\n| --- | --- | --- | --- | --- |');
try {
  for (const { name, runs, jobs, ...aim } of selectedCases) {
    const [work, reference] = measure(jobs(), runs);
    const ratio = work.seconds / reference.seconds;
    const cells = [name, formatResult(work), formatResult(reference), ratio.toFixed(2), goalText(aim, work, reference)];
    console.log(`| ${cells.join(' | ')} |`);
  }
} finally {
  if (process.env.KEEP_INPUTS) console.error(`The inputs are in ${scratch}`);
  else rmSync(scratch, { recursive: true });
}
