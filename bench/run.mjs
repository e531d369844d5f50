// npm run bench [-- PATTERN]: measures whole processes beside their references. docs/performance.md has the method.
import { rmSync } from 'node:fs';
import { GROWTH_CASES } from './growth-cases.mjs';
import { scratch } from './jobs.mjs';
import { measure } from './measure.mjs';
import { SPEED_CASES } from './speed-cases.mjs';

/**
 * In each case, `jobs` returns the work and its reference. `goal` is the highest ratio of their times that is
 * acceptable, and `memoryGoal` that of their memory. A `budget` takes the place of both, and says how much longer than
 * its reference the work may take, and in how much memory.
 */
const CASES = [...SPEED_CASES, ...GROWTH_CASES];

if (!process.env.WAVES_CORPUS) console.error('The rows for govuk are left out, because WAVES_CORPUS is not set.');

const pattern = new RegExp(process.argv[2] ?? '');
const selectedCases = CASES.filter(({ name }) => pattern.test(name));

function formatResult({ seconds, megabytes }) {
  const decimals = seconds < 1 ? 3 : 2;
  return `${seconds.toFixed(decimals)} s, ${megabytes.toFixed(0)} MB`;
}

function goalText({ goal, memoryGoal = Infinity, budget }, work, reference) {
  if (!goal && !budget) return 'none';
  const isMet = budget
    ? work.seconds - reference.seconds <= budget.seconds && work.megabytes <= budget.megabytes
    : work.seconds / reference.seconds <= goal && work.megabytes / reference.megabytes <= memoryGoal;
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
