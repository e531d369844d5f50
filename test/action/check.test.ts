import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { act, api, broken, CALLS, headOf, installed, pullRequest, read, set, TOKEN } from '../support/action';
import { waves } from '../support/cli';
import { folder, write } from '../support/files';
import { git } from '../support/git';
import { PACKAGE_ROOT } from '../support/paths';
import { program } from '../support/synth';

describe('the checks', () => {
  test("give Git's own reason when it refuses the checkout", async () => {
    const env = { GIT_TEST_ASSUME_DIFFERENT_OWNER: '1', GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };
    const { failed, log } = await act(pullRequest(), { env });
    expect(failed).toBe(true);
    expect(log).toMatch(/::error .*waves diff failed.*dubious ownership/);
    expect(log).not.toContain('fetch-depth');
  });

  test('all run when synth and lint fail, and annotations name paths from the root', async () => {
    const pull = pullRequest({ 'apps/web.yaml': broken, 'apps/cdk8s.yaml': 'app: exit 3\n' });
    const { failed, log } = await act(pull, { 'working-directory': 'apps' });
    expect(failed).toBe(true);
    expect(log).toMatch(/^::error file=apps\/web.yaml,.*appset\/max-update/m);
    expect(api.comments[0].body).toContain('synth --check **failed**, lint **failed**, diff passed');
  });

  test('keep to the paths, and use the inventory', async () => {
    const pull = pullRequest({ 'bad.yaml': broken, 'my apps/notes.yaml': 'a: 1\n' });
    expect(await act(pull, { paths: 'apps\nmy apps\n' })).toMatchObject({ failed: false });
    expect(await act(pull, { paths: 'apps', inventory: 'absent.yaml' })).toMatchObject({
      failed: true,
      summary: expect.stringContaining('the inventory absent.yaml'),
    });
  });

  test('fail on a deletion only when asked', async () => {
    const pull = pullRequest({ 'apps/web.yaml': set(['shop']) });
    expect((await act(pull)).failed).toBe(false);
    expect(await act(pull, { 'fail-on-deletion': 'true' })).toMatchObject({
      failed: true,
      log: expect.stringContaining('may delete running resources'),
    });
    expect(api.comments).toMatchObject([{ body: expect.stringMatching(/cart.*diff \*\*failed/s) }]);
  });

  test('on a push are synth for a YAML source, unless it is off, and lint', async () => {
    const pull = pullRequest({ 'waves.yaml': 'source: apps\n' });
    expect((await act(pull, { event: 'push' })).summary).toContain('dist is out of date');
    expect((await act(pull, { event: 'push', synth: 'false' })).summary).toContain('waves: lint passed.');
    expect(waves(pull.root, 'synth').status).toBe(0);
    expect((await act(pull, { event: 'push' })).summary).toContain('waves: synth --check passed, lint passed.');
    expect(api.requests).toEqual([]);
  });

  test('say what a shallow checkout needs', async () => {
    const { root, base } = pullRequest();
    const clone = folder();
    git(clone, 'clone', '--depth=1', `file://${root}`, '.');
    expect(await act({ root: clone, base })).toMatchObject({
      failed: true,
      log: expect.stringMatching(/::error .*fetch-depth: 0/),
    });
  });

  test.each([
    [{ synth: 'yes' }, 'write one of auto, true, false'],
    [{ 'working-directory': 'absent' }, 'absent is not a folder'],
  ])('refuse %j', async (inputs, message) => {
    expect(await act(pullRequest(), inputs)).toMatchObject({ failed: true, log: expect.stringContaining(message) });
  });

  test("use the project's waves, which never sees the token", async () => {
    const pull = pullRequest();
    write(pull.root, installed);
    await act(pull, { 'working-directory': 'apps', synth: 'true' });
    const calls = read(pull.root, CALLS);
    expect(calls.match(/(?<=^\[")\w+/gm)).toEqual(['synth', 'lint', 'diff']);
    expect(calls).not.toContain(TOKEN);
  });

  test('build waves in a fresh checkout of the action', async () => {
    const home = folder();
    for (const path of 'action lib schemas scripts src package.json package-lock.json tsconfig.json'.split(' '))
      cpSync(join(PACKAGE_ROOT, path), join(home, path), { recursive: true });
    const { failed, log } = await act(pullRequest(), { home, event: 'push' });
    expect(failed, log).toBe(false);
    expect(existsSync(join(home, 'build/src/cli/main.js'))).toBe(true);
  }, 300_000);
});

describe('pull_request_target', () => {
  const event = 'pull_request_target';

  test('runs nothing from the checkout', async () => {
    const pull = pullRequest({ ...installed, ...program("require('fs').writeFileSync('ran', '');") });
    expect((await act(pull, { event })).summary).toContain('synth --check skipped, lint passed, diff passed');
    expect(await act(pull, { event, synth: 'true' })).toMatchObject({
      failed: true,
      log: expect.stringMatching(/::error .*never runs on pull_request_target/),
    });
    const traces = () => ['ran', CALLS].map((path) => existsSync(join(pull.root, path)));
    expect(traces()).toEqual([false, false]);
    await act(pull);
    expect(traces()).toEqual([true, true]);
  });

  test('does not pass off a checkout of the base as no change', async () => {
    const pull = pullRequest();
    const head = headOf(pull.root);
    git(pull.root, 'checkout', pull.base);
    expect(await act({ ...pull, head }, { event })).toMatchObject({
      failed: true,
      log: expect.stringContaining("lacks the pull request's commits"),
    });
  });
});
