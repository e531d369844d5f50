import { lint } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { json } from '../../../support/cli';
import { folder } from '../../../support/files';
import { errorAndWarningRules } from '../../../support/lint';
import { clusters, helm } from '../../../support/manifests';

describe('a barrier that maxUnavailablePartitions tolerates', () => {
  const partition = (env, maxUnavailable, name = env) => ({
    name,
    maxUnavailable,
    clusterSelector: { matchLabels: { env } },
  });
  const project = (canaries, limit, maxUnavailablePartitions) =>
    folder({
      'web/fleet.yaml': JSON.stringify({
        helm,
        rolloutStrategy: {
          maxUnavailablePartitions,
          partitions: [partition('canary', limit), partition('canary', 0, 'done'), partition('prod', 1)],
        },
      }),
      ...(canaries && {
        'waves.yaml': 'inventory: c.yaml',
        'c.yaml': JSON.stringify({ clusters: clusters({ canary: canaries, prod: 2 }) }),
      }),
    });

  test.each([
    [1, 1, 0],
    [1, 1, 1],
    [3, 1, 1],
    [3, 1, 2],
    [3, undefined, 1],
    [3, 3, '50%'],
  ])('is an error exactly when a release passes it: %s canaries, limit %s, tolerating %s', (...settings) => {
    const root = project(...settings);
    const passes = !json(root, 'simulate', '--fail', 'canary-*').rollouts[0].untouched.includes('prod-1');
    expect(errorAndWarningRules(lint({ cwd: root }))).toEqual(passes ? ['fleet/ungated-partition'] : []);
  });

  test('is found without an inventory too', () =>
    expect(lint({ cwd: project(0, undefined, 1) }).findings).toMatchObject([
      { rule: 'fleet/ungated-partition', fix: expect.stringContaining('`maxUnavailablePartitions` to 0') },
    ]));
});
