import { expect, test } from 'vitest';
import { summaryText } from '../../src/output/lint-text';

const EMPTY = { checked: {}, unchecked: [], suppressed: 0, baselined: 0, staleBaseline: 0 };
const linesOf = (summary: object, ...severities: string[]) => {
  const findings = severities.map((severity) => ({ severity }));
  return summaryText({ findings, summary: { ...EMPTY, ...summary } })
    .trimEnd()
    .split('\n');
};

test('counts what was checked, found and hidden', () => {
  const summary = { checked: { Rollout: 2, 'fleet.yaml': 1 }, suppressed: 1, baselined: 3, staleBaseline: 2 };
  expect(linesOf(summary, 'info', 'info', 'error')).toEqual([
    'The baseline has 2 entries that are no longer needed. Run with --prune-baseline to clean it up.',
    'Checked 2 Rollouts, 1 fleet.yaml file: 1 error, 2 info (1 suppressed, 3 in the baseline).',
  ]);
});

test('says so if there was nothing to check', () => {
  expect(linesOf({})).toEqual(['Found no Argo CD, Argo Rollouts or Fleet manifest to check.']);
});

test('lists twelve reasons why something was not checked, and counts the others', () => {
  const unchecked = Array(13).fill({ subjects: ['web'], reason: 'it is a template', remedy: 'pass --render' });
  expect(linesOf({ unchecked }).slice(11, 13)).toEqual([
    'Not checked in full: web, because it is a template. To change that, pass --render.',
    'Not checked in full: more objects, for 1 other reason. Use --format json to list them.',
  ]);
});
