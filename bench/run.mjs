// npm run bench
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { CLUSTERS, inventory, rollingSet, times, write } from './inputs.mjs';
import { measure } from './measure.mjs';

const scratch = mkdtempSync(join(tmpdir(), 'waves-bench-'));
const cwd = write(join(scratch, 'expand'), [inventory(500), ...times(100, (n) => rollingSet(n, CLUSTERS))]);
console.log(
  measure(
    [{ cwd, args: [resolve('build/src/cli/main.js'), 'expand', '--inventory', 'clusters.yaml', '--format', 'json'] }],
    3,
  ),
);
rmSync(scratch, { recursive: true });
