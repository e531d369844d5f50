import { describe, expect, test } from 'vitest';
import { folder } from '../../support/files';
import { firstRollout, textOutput } from '../../support/staged-rollouts';

describe('a Rollout with no setWeight', () => {
  const rollout = (strategy) =>
    folder({
      'web.yaml': JSON.stringify({
        apiVersion: 'argoproj.io/v1alpha1',
        kind: 'Rollout',
        metadata: { name: 'web' },
        spec: { replicas: 10, strategy },
      }),
    });

  test('shows its steps and pauses', () => {
    const root = rollout({
      canary: {
        trafficRouting: {},
        steps: [{ setCanaryScale: { replicas: 2 } }, { pause: { duration: '5m' } }, { pause: {} }],
      },
    });
    const plan = textOutput(root, 'plan');
    expect(plan).not.toContain('rolling update');
    expect(plan).toMatch(/step 2 +2 canary \+ 10 stable .* a pause of 5m\n.*step 3 .* a pause until it is promoted/);
    expect(firstRollout(root, 'simulate')).toMatchObject({
      outcome: 'stalled',
      awaitsApproval: 'step 3',
      untouched: ['full promotion'],
    });
    expect(firstRollout(root, 'simulate', '--approve', 'step 3').outcome).toBe('complete');
  });

  test('waits for approval if it is a manual blue/green', () => {
    const root = rollout({ blueGreen: { activeService: 'web', autoPromotionEnabled: false, previewReplicaCount: 1 } });
    expect(textOutput(root, 'plan')).toMatch(/preview +1 canary \+ 10 stable +0% of traffic/);
    expect(firstRollout(root, 'simulate')).toMatchObject({
      outcome: 'stalled',
      rounds: [['preview']],
      awaitsApproval: 'preview',
    });
    expect(firstRollout(root, 'simulate', '--approve', 'web').rounds).toEqual([['preview'], ['switch']]);
    expect(textOutput(rollout({ blueGreen: { activeService: 'web' } }), 'simulate')).toContain('complete in 2 rounds');
  });

  test('is a rolling update only if it has no steps', () =>
    expect(textOutput(rollout({ canary: {} }), 'plan')).toContain('rolling update'));

  test('before its first pause shows that pause', () =>
    expect(
      textOutput(rollout({ canary: { steps: [{ pause: { duration: 60 } }, { setWeight: 20 }] } }), 'plan'),
    ).toContain('after a pause of 60s'));
});
