import { describe, expect, test } from 'vitest';
import { earliestPass, podsAt, podsNeeded, updateLimits } from '../../../src/engines/rollouts/pods';

test('updateLimits rounds the surge up and the unavailable pods down, and never allows 0 of both', () => {
  expect(updateLimits({}, 10)).toEqual({ surge: 3, unavailable: 2 });
  expect(updateLimits({ maxSurge: 0, maxUnavailable: '1%' }, 10)).toEqual({ surge: 0, unavailable: 1 });
});

describe('podsAt without traffic routing', () => {
  test.each([
    ['an exact share', {}, 10, 20, { canary: 2, stable: 8 }],
    ['one more pod, if that is nearer to the weight', {}, 4, 20, { canary: 1, stable: 4 }],
    ['no extra pod without a surge', { maxSurge: 0 }, 4, 20, { canary: 1, stable: 3 }],
    ['at least one canary pod', { maxSurge: 0 }, 10, 1, { canary: 1, stable: 9 }],
    ['at least one stable pod', { maxSurge: 0 }, 10, 99, { canary: 9, stable: 1 }],
    ['no pods for no replicas', {}, 0, 50, { canary: 0, stable: 0 }],
  ])('gives %s', (_, spec, replicas, weight, pods) => {
    expect(podsAt(spec, replicas, weight, undefined)).toEqual(pods);
  });
});

describe('podsAt with traffic routing, for 10 replicas at weight 25', () => {
  test.each([
    ['keeps all stable pods', {}, undefined, { canary: 3, stable: 10 }],
    ['follows dynamicStableScale', { dynamicStableScale: true }, undefined, { canary: 3, stable: 8 }],
    ['follows minPodsPerReplicaSet', { minPodsPerReplicaSet: 4 }, undefined, { canary: 4, stable: 10 }],
    ['follows maxTrafficWeight', { trafficRouting: { maxTrafficWeight: 1000 } }, undefined, { canary: 1, stable: 10 }],
    ['follows a scale by weight', {}, { weight: 50 }, { canary: 5, stable: 10 }],
    ['follows a scale by replicas', { dynamicStableScale: true }, { replicas: 1 }, { canary: 1, stable: 10 }],
    ['follows matchTrafficWeight', {}, { replicas: 1, matchTrafficWeight: true }, { canary: 3, stable: 10 }],
  ])('%s', (_, spec, scale, pods) => {
    expect(podsAt({ trafficRouting: {}, ...spec }, 10, 25, scale)).toEqual(pods);
  });
});

describe('replicaProgressThreshold', () => {
  const half = { replicaProgressThreshold: { type: 'Percent', value: 50 }, maxSurge: 2, maxUnavailable: 0 };

  test('podsNeeded rounds a percentage up, and needs all pods without a threshold', () => {
    expect(podsNeeded(half, 5)).toBe(3);
    expect(podsNeeded({ replicaProgressThreshold: { type: 'Pods', value: 2 } }, 5)).toBe(2);
    expect(podsNeeded({}, 5)).toBe(5);
  });

  test('a percentage can be met early only without traffic routing', () => {
    expect(earliestPass(half, 100, 0, 50)).toBe(2);
    expect(earliestPass({ ...half, trafficRouting: {} }, 100, 0, 50)).toBe(25);
  });
});
