import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  CALLS,
  headOf,
  invalidSet,
  pullRequest,
  readText,
  recordingWaves,
  runAction,
  setOfApps,
} from '../support/action';
import { USER_ENVIRONMENT, waves } from '../support/cli';
import { api, TOKEN } from '../support/comments-api';
import { folder, write } from '../support/files';
import { git } from '../support/git';
import { PACKAGE_ROOT } from '../support/paths';
import { program } from '../support/synth';

describe('the action', () => {
  test("shows Git's own reason when Git rejects the checkout", async () => {
    const env = { GIT_TEST_ASSUME_DIFFERENT_OWNER: '1', GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };
    const { failed, log } = await runAction(pullRequest(), { env });
    expect(failed).toBe(true);
    expect(log).toMatch(/::error .*waves diff failed.*dubious ownership/);
    expect(log).not.toContain('fetch-depth');
  });

  test('runs every check when synth and lint fail, and annotates paths from the repository root', async () => {
    const pull = pullRequest({ 'apps/web.yaml': invalidSet, 'apps/cdk8s.yaml': 'app: exit 3\n' });
    const { failed, log } = await runAction(pull, { 'working-directory': 'apps' });
    expect(failed).toBe(true);
    expect(log).toMatch(/^::error file=apps\/web.yaml,.*appset\/max-update/m);
    expect(api.comments[0].body).toContain('synth --check **failed**, lint **failed**, diff passed');
  });

  test('checks only the given paths, and uses the given inventory', async () => {
    const pull = pullRequest({ 'bad.yaml': invalidSet, 'my apps/notes.yaml': 'a: 1\n' });
    expect(await runAction(pull, { paths: 'apps\nmy apps\n' })).toMatchObject({ failed: false });
    expect(await runAction(pull, { paths: 'apps', inventory: 'absent.yaml' })).toMatchObject({
      failed: true,
      summary: expect.stringContaining('the inventory absent.yaml'),
    });
  });

  test('fails on a deletion only with fail-on-deletion', async () => {
    const pull = pullRequest({ 'apps/web.yaml': setOfApps(['shop']) });
    expect((await runAction(pull)).failed).toBe(false);
    expect(await runAction(pull, { 'fail-on-deletion': 'true' })).toMatchObject({
      failed: true,
      log: expect.stringContaining('may delete running resources'),
    });
    expect(api.comments).toMatchObject([{ body: expect.stringMatching(/cart.*diff \*\*failed/s) }]);
  });

  test('fails on what it cannot compare only with fail-on-unknown', async () => {
    const pull = pullRequest({ 'chart/templates/a.yaml': 'a: {{ 1 }}' });
    expect((await runAction(pull, { 'fail-on-deletion': 'true' })).failed).toBe(false);
    expect((await runAction(pull, { 'fail-on-unknown': 'true' })).summary).toContain('diff **failed**');
  });

  test('lets a label accept a deletion, and says so', async () => {
    const pull = pullRequest({ 'apps/web.yaml': setOfApps(['shop']) });
    const gate = { 'fail-on-deletion': 'true' };
    expect(await runAction(pull, { ...gate, labels: ['other'] })).toMatchObject({
      failed: true,
      summary: expect.stringContaining('add the label `accept-deletion`'),
    });
    expect(await runAction(pull, { ...gate, labels: ['Accept-Deletion'] })).toMatchObject({ failed: false });
    expect(api.comments).toMatchObject([
      { body: expect.stringMatching(/deletes running.*The label `accept-deletion` accepts/s) },
    ]);
    const unreadable = { ...gate, labels: ['accept-deletion'], inventory: 'absent.yaml' };
    expect((await runAction(pull, unreadable)).summary).toContain('diff **failed**');
  });

  test('runs lint on a push, and also synth for a YAML source unless synth is off', async () => {
    const pull = pullRequest({ 'waves.yaml': 'source: apps\n' });
    expect((await runAction(pull, { event: 'push' })).summary).toContain('dist is out of date');
    expect((await runAction(pull, { event: 'push', synth: 'false' })).summary).toContain('waves: lint passed.');
    expect(waves(pull.root, 'synth').status).toBe(0);
    expect((await runAction(pull, { event: 'push' })).summary).toContain('waves: synth --check passed, lint passed.');
    expect(api.requests).toEqual([]);
  });

  test('says what a shallow checkout needs', async () => {
    const { root, base } = pullRequest();
    const clone = folder();
    git(clone, 'clone', '--depth=1', `file://${root}`, '.');
    expect(await runAction({ root: clone, base })).toMatchObject({
      failed: true,
      log: expect.stringMatching(/::error .*fetch-depth: 0/),
    });
  });

  test.each([
    [{ synth: 'yes' }, 'write one of auto, true, false'],
    [{ 'working-directory': 'absent' }, 'absent is not a folder'],
  ])('rejects the inputs %j', async (inputs, message) => {
    expect(await runAction(pullRequest(), inputs)).toMatchObject({
      failed: true,
      log: expect.stringContaining(message),
    });
  });

  test("uses the project's own waves, and never gives it the token", async () => {
    const pull = pullRequest();
    write(pull.root, recordingWaves);
    await runAction(pull, { 'working-directory': 'apps', synth: 'true' });
    const calls = readText(pull.root, CALLS);
    expect(calls.match(/(?<=^\[")\w+/gm)).toEqual(['synth', 'lint', 'diff']);
    expect(calls).not.toContain(TOKEN);
  });

  test('builds waves in a fresh checkout of the action', async () => {
    const home = folder();
    for (const path of 'action lib schemas scripts src package.json package-lock.json tsconfig.json'.split(' '))
      cpSync(join(PACKAGE_ROOT, path), join(home, path), { recursive: true });
    const { failed, log } = await runAction(pullRequest(), {
      home,
      event: 'push',
      env: USER_ENVIRONMENT,
    });
    expect(failed, log).toBe(false);
    expect(existsSync(join(home, 'build/src/cli/main.js'))).toBe(true);
  }, 300_000);
});

describe('on pull_request_target, the action', () => {
  const event = 'pull_request_target';

  test('runs nothing from the checkout', async () => {
    const pull = pullRequest({ ...recordingWaves, ...program("require('fs').writeFileSync('ran', '');") });
    expect((await runAction(pull, { event })).summary).toContain('synth --check skipped, lint passed, diff passed');
    expect(await runAction(pull, { event, synth: 'true' })).toMatchObject({
      failed: true,
      log: expect.stringMatching(/::error .*never runs on pull_request_target/),
    });
    const traces = () => ['ran', CALLS].map((path) => existsSync(join(pull.root, path)));
    expect(traces()).toEqual([false, false]);
    await runAction(pull);
    expect(traces()).toEqual([true, true]);
  });

  test('fails on a checkout of the base, and does not report "no change"', async () => {
    const pull = pullRequest();
    const head = headOf(pull.root);
    git(pull.root, 'checkout', pull.base);
    expect(await runAction({ ...pull, head }, { event })).toMatchObject({
      failed: true,
      log: expect.stringContaining("lacks the pull request's commits"),
    });
  });
});
