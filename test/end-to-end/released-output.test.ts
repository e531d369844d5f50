import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { json, waves } from '../support/cli';
import { filesIn, folder, write } from '../support/files';
import { outputOf } from '../support/source-folders';
import { program } from '../support/synth';

describe('output with a state file of version 1', () => {
  const released = () => folder(JSON.parse(readFileSync(join(__dirname, '../fixtures/released-output.txt'), 'utf8')));

  test('is read in full', () => {
    const plans = Object.fromEntries(json(released(), 'plan').rollouts.map((plan) => [plan.name, plan]));
    expect(plans.root.declared).toEqual({ api: ['db'] });
    expect(plans.web).toMatchObject({ gate: { step: 'prod' }, awaitingApproval: ['prod-1'] });
  });

  test('is migrated by the next synth, which keeps every path, the digest, and the list of generated files', () => {
    const root = released();
    const [paths, { gate }] = [outputOf(root), json(root, 'plan', '--only', 'web').rollouts[0]];
    expect(json(root, 'synth').gates).toMatchObject([gate]);
    expect(outputOf(root)).toEqual(paths);
    expect(waves(root, 'synth', '--check').status).toBe(0);
    const emptied = write(released(), program(''));
    expect(waves(emptied, 'synth').status).toBe(0);
    expect(outputOf(emptied)).toEqual([]);
  });

  test('can be replaced even if it is too large for the other commands', () => {
    const root = released();
    const file = 'dist/.waves/state.json';
    write(root, { [file]: filesIn(root)[file] + ' '.repeat(33 * 1024 * 1024) });
    expect(waves(root, 'plan')).toMatchObject({ status: 2, stderr: expect.stringContaining('Run `waves synth`') });
    expect([waves(root, 'synth').status, waves(root, 'plan').status]).toEqual([0, 0]);
  });
});
