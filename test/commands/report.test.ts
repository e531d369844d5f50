import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { waves } from '../support/cli';
import { estate, part, report } from '../support/report';

test('writes waves-report.html, the same each time and without the path of the checkout', () => {
  const root = estate({ dev: 1, prod: 2 }, [part('dev', 1), part('prod', 1)]);
  expect(waves(root, 'report').stdout).toMatch(/^Wrote waves-report.html: 1 rollout, \d+ findings?\.\n$/);
  const page = readFileSync(join(root, 'waves-report.html'), 'utf8');
  expect(page).not.toContain(root);
  expect(readFileSync(report(root), 'utf8')).toBe(page);
  expect(waves(root, 'report', '--output', 'web').status).toBe(2);
});
