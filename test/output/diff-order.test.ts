import { expect, test } from 'vitest';
import { BUNDLE_TYPE } from '../../src/engines/fleet/unit-types';
import { ROLLOUT_TYPE } from '../../src/engines/rollouts/unit-types';
import type { Turn } from '../../src/model/change';
import { DEFAULT_WORDS } from '../../src/model/words';
import { orderLines } from '../../src/output/diff-order';

const PLAIN_TYPE = { engine: 'test', kind: 'Test', stepsHold: 'targets', words: DEFAULT_WORDS } as const;
const turn = (targets: string[], fields: Partial<Turn> = {}): Turn => ({
  step: 'step "dev"',
  targets,
  pace: 'all at once',
  ...fields,
});

test('says which step follows which, and which targets are outside the steps', () => {
  const order = [
    turn(['a', 'b', 'c']),
    turn(['d'], { step: 'step "qa"', hold: 'gate' }),
    turn([...'efghi'], { step: 'step "prod"', pace: '2 at a time' }),
    turn(['dev-web', 'prod-web'], { hold: 'manual' }),
    turn(['z'], { hold: 'no-step' }),
  ];
  expect(orderLines(order, PLAIN_TYPE)).toEqual([
    'step "dev" updates a, b and c, all at once',
    'then step "qa" is a gate, where a person must sync d',
    'then step "prod" updates e, f, g and 2 more, 2 at a time',
    'dev-web and prod-web need a manual sync',
    'z is in no step, and will never be updated',
  ]);
});

test.each([
  [turn([]), 'step "dev" updates its clusters, all at once'],
  [turn(['eu-1'], { hold: 'manual' }), 'eu-1 needs to be unpaused'],
  [turn(['eu-1'], { hold: 'paused' }), 'step "dev" would update eu-1, but the bundle is paused'],
  [
    turn(['eu-1', 'eu-2'], { step: 'from partition "prod" on', pace: 'after approval of 1a2b', hold: 'approval' }),
    'from partition "prod" on, eu-1 and eu-2 are updated only after approval of 1a2b',
  ],
])("uses the words of the unit's engine: %#", (given, line) => {
  expect(orderLines([given], BUNDLE_TYPE)).toEqual([line]);
});

test('a canary has no targets to name', () => {
  const order = [turn([], { step: '20%', pace: '2 canary, then pause' })];
  expect(orderLines(order, ROLLOUT_TYPE)).toEqual(['the Rollout reaches "20%" (2 canary, then pause)']);
});
