import { expect, test } from 'vitest';
import { findTarget, isKnown, pacingOf, targetNamesOf } from '../../src/model/unit';
import { step, unit } from '../support/units';

const steps = [step('dev', ['z']), step('prod', ['a', 'z'])];

test('targetNamesOf lists the steps, then the closed gate, then the unmatched targets, with no name twice', () => {
  const web = unit('web', steps, { closedGate: { targets: ['gated'] }, unmatched: ['lab'] });
  expect(targetNamesOf(web)).toEqual(['z', 'a', 'gated', 'lab']);
});

test('a unit is known if it has no targets, but not if they are unknown or its controller fails', () => {
  const withTargets = (targets) => unit('web', [], { targets });
  expect(isKnown(withTargets({ value: [] }))).toBe(true);
  expect(isKnown(withTargets({ unknown: { reason: 'no inventory', remedy: 'add one' } }))).toBe(false);
  expect(isKnown(withTargets({ value: [], error: 'a name is used twice' }))).toBe(false);
});

test('findTarget finds a target by its name', () => {
  expect(findTarget(unit('web', steps), 'a')).toEqual({ name: 'a' });
  expect(findTarget(unit('web', steps), 'b')).toBeUndefined();
});

test('by default a controller waits after each step', () => {
  const checkpoints = steps.map((step) => ({ ...step, tolerance: 0 }));
  expect(pacingOf(unit('web', steps))).toEqual({ checkpoints, toleratedCheckpoints: 0 });
});
