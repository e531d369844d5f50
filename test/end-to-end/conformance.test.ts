import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { run } from '../support/cli';
import { PACKAGE_ROOT } from '../support/paths';

const suites = readdirSync(join(PACKAGE_ROOT, 'test/conformance')).filter((name) => name.endsWith('.json'));

test.each(suites)('every case of %s passes', (suite) => {
  const { status, all } = run(PACKAGE_ROOT, process.execPath, [
    'test/conformance/run.mjs',
    `test/conformance/${suite}`,
  ]);
  expect(all).toMatch(/\n[1-9]\d* passed, 0 failed\n$/);
  expect(status).toBe(0);
});
