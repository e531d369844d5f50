// The rows that compare a command with itself on a tenth of the input.
import { mixed, write } from './inputs.mjs';
import { appFiles, BIN, diffJob, newFolder, onCopyOf, synthJob, wavesJob, withDeleted } from './jobs.mjs';
import { measureOnce } from './measure.mjs';
import { writeMidRelease } from './releases.mjs';
import {
  bundleChain,
  customizations,
  dependentApplications,
  lateSyntaxError,
  manyClusters,
  rootWithChildren,
  withTypos,
} from './shapes.mjs';

/** Ten times the input may take at most twelve times as long, and ten times the memory. */
function growthCase(command, size, what, jobOfSize) {
  const [large, small] = [size * 10, size].map((amount) => amount.toLocaleString('en'));
  return {
    name: `${command}, ${large} / ${small} ${what}`,
    goal: 12,
    memoryGoal: 10,
    runs: 3,
    jobs: () => [jobOfSize(size * 10), jobOfSize(size)],
  };
}

/** A row for each command, on the files that `filesOf` gives for a size and a version. */
function readingCases(size, what, filesOf, commands) {
  const jobFor = (command, amount) =>
    command === 'diff'
      ? diffJob((version) => filesOf(amount, version))
      : wavesJob(filesOf(amount, 1), ...command.split(' '));
  return commands.map((command) => growthCase(command, size, what, (amount) => jobFor(command, amount)));
}

/** Runs a job's preparation once, such as a first synth. */
function after(preparation, ...args) {
  measureOnce(preparation);
  return { ...preparation, args: [BIN, ...args] };
}

const HOLD = ['hold', '*', '--clusters', 'env=prod', '--reason', 'sale'];

/** Each set deploys to 100 clusters, and is in the middle of a release. */
function releaseCase(args, preparation) {
  return growthCase(args[0], 10, 'sets with releases', (sets) => {
    const project = writeMidRelease(newFolder(), BIN, sets, 10 * sets);
    if (preparation) measureOnce({ ...onCopyOf(project, ...preparation), cwd: project, before: undefined });
    return onCopyOf(project, ...args);
  });
}

export const GROWTH_CASES = [
  ...readingCases(500, 'files', (files, version) => mixed(files, `v${version}.0`), ['lint', 'expand', 'plan', 'diff']),
  ...readingCases(200, 'clusters', manyClusters, ['lint', 'plan', 'simulate', 'diff']),
  ...readingCases(200, 'children of a root', rootWithChildren, [
    'lint',
    'render',
    'fetch',
    'why app-100',
    'graph',
    'diff',
    'report',
    'import',
  ]),
  ...readingCases(1000, 'bundles in a chain', bundleChain, ['simulate']),
  ...readingCases(2000, 'target customizations', customizations, ['lint']),
  growthCase('lint', 40_000, 'blank lines before a syntax error', (lines) => ({
    ...wavesJob(lateSyntaxError(lines), 'lint'),
    expectedStatus: 1,
  })),
  growthCase('lint --fix', 300, 'typos', (typos) => onCopyOf(write(newFolder(), withTypos(typos)), 'lint', '--fix')),
  growthCase('synth --from', 1000, 'Applications in one file', (applications) =>
    withDeleted('dist', wavesJob(dependentApplications(applications), 'synth', '--from', 'src')),
  ),
  growthCase('synth', 500, 'objects', (objects) => synthJob(objects, 3)),
  growthCase('synth', 2700, 'edges', (edges) => synthJob(1000, edges / 900)),
  growthCase('synth --check', 500, 'objects', (objects) =>
    after(wavesJob(appFiles(objects, 3), 'synth'), 'synth', '--check'),
  ),
  releaseCase(['status', '--status', 'status.out']),
  releaseCase(['promote', '--status', 'status.out']),
  releaseCase(['rollback', 'app-0']),
  releaseCase(HOLD),
  releaseCase(['resume', '*'], HOLD),
];
