// npm run bench [-- PATTERN]: measures whole processes beside their baselines. docs/performance.md has the method.
import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import {
  bundle,
  CLUSTERS,
  inventory,
  LIST,
  mixed,
  PARSE_ONLY,
  plainApp,
  rollingSet,
  times,
  wavesApp,
  write,
} from './inputs.mjs';
import { measure } from './measure.mjs';

const scratch = mkdtempSync(join(tmpdir(), 'waves-bench-'));
mkdirSync(join(scratch, 'node_modules'));
symlinkSync(resolve('.'), join(scratch, 'node_modules/cdk8s-waves'));
for (const name of ['cdk8s', 'yaml']) symlinkSync(resolve('node_modules', name), join(scratch, 'node_modules', name));

const BIN = resolve('build/src/cli/main.js');
const folder = (files) => write(mkdtempSync(join(scratch, 'case-')), files);
const node = (files, ...args) => ({ cwd: folder(files), args });
const waves = (files, ...args) => node(files, BIN, ...args);
/** Each run starts without an output, so that every file is written. */
const fresh = (job) => ({ ...job, before: () => rmSync(join(job.cwd, 'dist'), { recursive: true, force: true }) });
const synth = (objects, edges) =>
  fresh(
    waves(
      [
        ['cdk8s.yaml', 'app: node main.js'],
        ['main.js', wavesApp(objects, edges)],
      ],
      'synth',
    ),
  );
const under = (name, files) => files.map(([path, text]) => [`${name}/${path}`, text]);
const diff = (make, ...flags) =>
  waves([...under('old', make(1)), ...under('new', make(2))], 'diff', 'old', 'new', ...flags);
const estate = (clusters, version = 1) => [
  inventory(clusters),
  ['waves.yaml', 'inventory: clusters.yaml'],
  ...times(10, (n) => rollingSet(n, CLUSTERS, `v${version}.0`)),
  ...times(10, (n) => bundle(n, `${version}.0.0`)),
];
const scaled = (name, size, job) => [name, 12, 3, () => [job(size * 10), job(size)]];

/** Name, target ratio, runs, and the job with its baseline. */
const CASES = [
  [
    'lint, 2,000 files / parsing them with `yaml`',
    0.8,
    5,
    () => [waves(mixed(2000), 'lint'), node(mixed(2000), '-e', PARSE_ONLY)],
  ],
  ['lint, one file / `node -e 0`', 4, 21, () => [waves([rollingSet(0, LIST)], 'lint'), node([], '-e', '0')]],
  [
    'synth, 2,000 objects / plain cdk8s',
    1,
    5,
    () => [synth(2000, 3), fresh(node([['main.js', plainApp(2000)]], 'main.js'))],
  ],
  scaled('lint, 5,000 / 500 files', 500, (size) => waves(mixed(size), 'lint')),
  scaled('plan, 5,000 / 500 files', 500, (size) => waves(mixed(size), 'plan')),
  scaled('diff, 5,000 / 500 files', 500, (size) => diff((version) => mixed(size, `v${version}.0`))),
  scaled('lint, 2,000 / 200 clusters', 200, (size) => waves(estate(size), 'lint')),
  scaled('plan, 2,000 / 200 clusters', 200, (size) => waves(estate(size), 'plan')),
  scaled('diff, 2,000 / 200 clusters', 200, (size) => diff((version) => estate(size, version))),
  scaled('synth, 5,000 / 500 objects', 500, (size) => synth(size, 3)),
  scaled('synth, 27,000 / 2,700 edges', 3, (edges) => synth(1000, edges)),
];

const pattern = new RegExp(process.argv[2] ?? '');
const cell = ({ seconds, megabytes }) => `${seconds.toFixed(seconds < 1 ? 3 : 2)} s, ${megabytes.toFixed(0)} MB`;
console.log('| work / baseline | work | baseline | time ratio | target |\n| --- | --- | --- | --- | --- |');
try {
  for (const [name, target, runs, jobs] of CASES.filter(([name]) => pattern.test(name))) {
    const [work, baseline] = measure(jobs(), runs);
    const ratio = work.seconds / baseline.seconds;
    console.log(
      `| ${name} | ${cell(work)} | ${cell(baseline)} | ${ratio.toFixed(2)} | ${target}${ratio > target ? ', missed' : ''} |`,
    );
  }
} finally {
  if (process.env.KEEP_INPUTS) console.error(`The inputs are in ${scratch}`);
  else rmSync(scratch, { recursive: true });
}
