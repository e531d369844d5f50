import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { waves } from '../support/cli';
import { PACKAGE_ROOT } from '../support/paths';

test.each(readdirSync(join(PACKAGE_ROOT, 'examples')))('the committed output of examples/%s is current', (name) => {
  const { status, all } = waves(
    name === 'platform' ? PACKAGE_ROOT : join(PACKAGE_ROOT, 'examples', name),
    'synth',
    '--check',
  );
  expect(all).not.toMatch(/: (error|warning):/);
  expect(status).toBe(0);
});
