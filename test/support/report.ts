import { join } from 'node:path';
import { expect } from 'vitest';
import { waves } from './cli';
import { folder } from './files';
import { clusters, helm } from './manifests';

export const PLATFORM = 'examples/platform/dist';
export const part = (env: string, maxUnavailable: number | string) => ({
  name: env,
  maxUnavailable,
  clusterSelector: { matchLabels: { env } },
});
export const estate = (sizes: Record<string, number>, partitions: object[]): string =>
  folder({
    'waves.yaml': 'inventory: c.yaml',
    'c.yaml': JSON.stringify({ clusters: clusters(sizes) }),
    'web/fleet.yaml': JSON.stringify({ name: 'web', helm, rolloutStrategy: { partitions } }),
  });

export function report(cwd: string, ...args: string[]): string {
  const output = join(folder(), 'out/report.html');
  expect(waves(cwd, 'report', ...args, '--output', output)).toMatchObject({ status: 0, stderr: '' });
  return output;
}
