// npm run bench

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { bundle, CLUSTERS, inventory, rollingSet, times, write } from './inputs.mjs';
import { measure } from './measure.mjs';

const scratch = mkdtempSync(join(tmpdir(), 'waves-bench-'));
const cwd = write(join(scratch, 'expand'), [inventory(500), ...times(100, (n) => rollingSet(n, CLUSTERS))]);
console.log(
  measure(
    [{ cwd, args: [resolve('build/src/cli/main.js'), 'expand', '--inventory', 'clusters.yaml', '--format', 'json'] }],
    3,
  ),
);
const fleet = write(join(scratch, 'plan'), [inventory(2000), ...times(200, bundle)]);
console.log(
  measure(
    [
      {
        cwd: fleet,
        args: [resolve('build/src/cli/main.js'), 'plan', '--inventory', 'clusters.yaml', '--format', 'json'],
      },
    ],
    3,
  ),
);
rmSync(scratch, { recursive: true });
