import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { waves } from '../support/cli';
import { bundleProject, partition, writeReport } from '../support/report';

test('report writes the same waves-report.html each time, without the path of the checkout', () => {
  const root = bundleProject({ dev: 1, prod: 2 }, [partition('dev', 1), partition('prod', 1)]);
  expect(waves(root, 'report').stdout).toMatch(/^Wrote waves-report.html: 1 unit, \d+ findings?\.\n$/);
  const page = readFileSync(join(root, 'waves-report.html'), 'utf8');
  expect(page).not.toContain(root);
  expect(readFileSync(writeReport(root), 'utf8')).toBe(page);
  expect(waves(root, 'report', '--output', 'web').status).toBe(2);
});
