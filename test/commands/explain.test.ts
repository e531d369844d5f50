import { expect, test } from 'vitest';
import { waves } from '../support/cli';
import { PACKAGE_ROOT } from '../support/paths';

test('explain prints the page of a rule, or suggests the nearest id', () => {
  expect(waves(PACKAGE_ROOT, 'explain', 'fleet/ungated-partition').stdout).toContain(
    '+    - { name: canary-done, maxUnavailable: 0',
  );
  expect(waves(PACKAGE_ROOT, 'explain', 'fleet/limits')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('did you mean "fleet/limit"?'),
  });
});
