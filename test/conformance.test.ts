import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { HOME, run } from './helpers';

const suites = readdirSync(join(HOME, 'test/conformance')).filter((name) => name.endsWith('.json'));

test.each(suites)('%s passes whole', (suite) => {
  const { status, all } = run(HOME, process.execPath, ['test/conformance/run.mjs', `test/conformance/${suite}`]);
  expect(all).toMatch(/\n[1-9]\d* passed, 0 failed\n$/);
  expect(status).toBe(0);
});
