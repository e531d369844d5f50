import { describe, expect, test } from 'vitest';
import { pullRequest, runAction, setOfApps } from '../support/action';
import { waves } from '../support/cli';
import { addComment, api, BOT, person } from '../support/comments-api';
import { write } from '../support/files';
import { commit } from '../support/git';

describe('the comment', () => {
  test('is created, then updated, and contains what waves diff prints', async () => {
    const pull = pullRequest();
    const first = await runAction(pull);
    expect(first.failed, first.log).toBe(false);
    const report = waves(pull.root, 'diff', '--base', pull.base, '--format', 'markdown').stdout.trim();
    expect(report).toMatch(/^### /);
    expect(first.summary).toContain(report);
    expect(api.comments).toMatchObject([{ body: expect.stringContaining(report) }]);
    commit(write(pull.root, { 'apps/web.yaml': setOfApps(['shop', 'cart', 'billing']) }));
    await runAction(pull);
    expect(api.comments).toMatchObject([{ body: expect.stringContaining('billing') }]);
  });

  test("is found on a later page, and other people's comments with the marker are not changed", async () => {
    const pull = pullRequest();
    await runAction(pull);
    const [marker] = api.comments.pop().body.split('\n');
    addComment(person(5, 'stranger'), `${marker}\nmine`);
    for (let index = 0; index < 100; index++) addComment(BOT, `> ${marker}`);
    const others = structuredClone(api.comments);
    addComment(BOT, `${marker}\nold`);
    await runAction(pull);
    expect(api.comments).toMatchObject([...others, { body: expect.stringContaining('search') }]);
  });

  test("is written once for each working directory, also with a person's token", async () => {
    api.user = person(2, 'release');
    const pull = pullRequest();
    for (const directory of ['.', 'apps', './apps/']) await runAction(pull, { 'working-directory': directory });
    expect(api.comments.map(({ body }) => body.includes('waves in `apps`'))).toEqual([false, true]);
  });

  test.each([
    ['a fork', { fork: true }, /::notice .*from a fork/],
    ['comment: false', { comment: 'false' }, /waves diff/],
  ])('is not attempted for %s', async (_, options, log) => {
    expect(await runAction(pullRequest(), options)).toMatchObject({
      failed: false,
      log: expect.stringMatching(log),
      summary: expect.stringContaining('search'),
    });
    expect(api.requests).toEqual([]);
  });

  test.each([
    [403, false, /::notice .*pull-requests: write/],
    [500, true, /::error .*Could not write the comment: 500/],
  ])('is still in the job summary when GitHub answers %i', async (status, failed, log) => {
    api.errorStatus = status;
    expect(await runAction(pullRequest())).toMatchObject({
      failed,
      log: expect.stringMatching(log),
      summary: expect.stringContaining('search'),
    });
  });
});

test.each([
  { status: 403, headers: { 'x-ratelimit-remaining': '0' }, message: 'Refused' },
  { status: 403, headers: { 'retry-after': '60' }, message: 'Refused' },
  { status: 403, headers: {}, message: 'You have exceeded a secondary rate limit' },
  { status: 429, headers: {}, message: 'Too many requests' },
])('a rate limit is reported as a rate limit: %j', async (limit) => {
  api.limit = limit;
  const { failed, log } = await runAction(pullRequest());
  expect(failed).toBe(false);
  expect(log).toMatch(/::notice .*reached GitHub's rate limit/);
  expect(log).not.toContain('pull-requests: write');
  expect(api.requests).toEqual(['GET']);
});

describe('the summary', () => {
  /** An ApplicationSet with that many unknown fields, each of which is a finding. */
  const withFindings = (amount) =>
    setOfApps(['shop'], Object.fromEntries(Array.from({ length: amount }, (_, index) => [`unheard${index}`, 1])));

  test('lists every finding, including those that the base branch has too', async () => {
    const { summary } = await runAction(pullRequest({ 'apps/a,b.yaml': withFindings(25) }), { event: 'push' });
    expect(summary.match(/^ {4}apps\/a,b.yaml:\d+:\d+: \w+: .*"unheard\d+".*\n {6}Fix: /gm)).toHaveLength(25);
  });

  test("stays within GitHub's limit, and counts what does not fit", async () => {
    const names = Array.from({ length: 60 }, (_, index) => `apps/${'long'.repeat(50)}${index}.yaml`);
    const pull = pullRequest(Object.fromEntries(names.map((name) => [name, withFindings(80)])));
    const { summary, log } = await runAction(pull, { event: 'push' });
    expect(Buffer.byteLength(summary)).toBeLessThan(1024 * 1024);
    const listed = summary.match(/^ {4}apps\/.*\]$/gm).length;
    expect(listed).toBeGreaterThan(3000);
    expect(listed + Number(/(\d+) more findings/.exec(summary)[1])).toBe(log.match(/^::\w+ file=/gm).length);
  });
});
