import { join } from 'node:path';
import { expect } from 'vitest';
import { waves } from './cli';
import { folder } from './files';
import { clusters, helm } from './manifests';

export const PLATFORM = 'examples/platform/dist';
export const partition = (env: string, maxUnavailable: number | string) => ({
  name: env,
  maxUnavailable,
  clusterSelector: { matchLabels: { env } },
});
export const bundleProject = (sizes: Record<string, number>, partitions: object[]): string =>
  folder({
    'waves.yaml': 'inventory: c.yaml',
    'c.yaml': JSON.stringify({ clusters: clusters(sizes) }),
    'web/fleet.yaml': JSON.stringify({ name: 'web', helm, rolloutStrategy: { partitions } }),
  });

/** Runs `waves report`, and returns the path of the page. */
export function writeReport(cwd: string, ...args: string[]): string {
  const output = join(folder(), 'out/report.html');
  expect(waves(cwd, 'report', ...args, '--output', output)).toMatchObject({ status: 0, stderr: '' });
  return output;
}
