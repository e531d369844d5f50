import { diff, hold, rollback, status } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { unwrapped, waves } from '../../support/cli';
import { commit } from '../../support/git';
import { chartAt, runningSet } from '../../support/releases';

const LIMITED = { dev: { maxUpdate: 1 }, qa: {}, prod: {} };

/** Commits the project, and then edits its source and runs synth. */
function declare(project, source) {
  commit(project.root);
  return project.release(source);
}

const review = ({ root }) => diff({ cwd: root, base: 'HEAD', render: false });
const inDiff = (project) => review(project).changes.flatMap(({ declared = [] }) => declared);
const inStatus = ({ root }) => status({ cwd: root, render: false }).units.flatMap(({ declared = [] }) => declared);

describe('a source that waits for its first promotion', () => {
  test('is a change, and is in the status until the first step has it', () => {
    const project = declare(runningSet(LIMITED), '2.0.0');
    const declared = { name: 'web', release: '2.0.0', step: 'dev', targets: ['web-dev-1', 'web-dev-2'] };
    const effect = 'Nothing runs it until `waves promote`, which starts with step "dev" (web-dev-1, web-dev-2).';
    expect(review(project)).toMatchObject({
      verdict: 'changes',
      changes: [{ changed: [], declared: [{ ...declared, previous: '1.0.0' }] }],
    });
    expect(inStatus(project)).toEqual([{ ...declared, message: `web 2.0.0 is declared. ${effect}` }]);

    const printed = (...args) => unwrapped(waves(project.root, ...args).stdout);
    const verdict = 'This change only declares a release that waits for `waves promote`';
    expect(printed('diff', '--base', 'HEAD')).toBe(
      `${verdict}: web 2.0.0.\n\nReleases\n  - web 2.0.0 is declared in place of 1.0.0. ${effect}\n`,
    );
    expect(printed('diff', '--base', 'HEAD', '--format', 'markdown')).toContain(
      `### ${verdict}: <code>web 2.0.0</code>`,
    );
    expect(printed('status')).toMatch(/web 2.0.0 is declared.+next: waves promote web.+1 unit: 1 on the way/s);

    project.promote();
    expect(inStatus(project)).toEqual([]);
    expect(review(project).changes).toMatchObject([{ promotions: [{ to: '2.0.0' }] }]);
    expect(inDiff(project)).toEqual([]);
  });

  test('is not reported if the first step runs it at once', () => {
    const project = declare(runningSet(), '2.0.0');
    expect([...inDiff(project), ...inStatus(project)]).toEqual([]);
  });

  test('is told from the old one if only its values differ', () => {
    const [{ release, previous }] = inDiff(declare(runningSet(LIMITED), chartAt('1.0.0', { replicas: 2 })));
    expect([release, previous]).toEqual([expect.stringMatching(/^1.0.0-\w{8}$/), expect.stringMatching(/^1.0.0-/)]);
    expect(release).not.toBe(previous);
  });

  test('goes first to the first step that has targets, and names a gate there', () => {
    const [{ step, message }] = inDiff(declare(runningSet(undefined, ['qa-1', 'prod-1']), '2.0.0'));
    expect(step).toBe('qa');
    expect(message).toContain('That step is a gate');
  });

  test('names a hold on that step', () => {
    const project = runningSet(LIMITED);
    project.run(hold, { names: ['web'], clusters: 'env=dev', reason: 'Repairs' });
    expect(inDiff(declare(project, '2.0.0'))[0].message).toContain('That step is held');
  });

  test('needs no promotion if it is taken back in time, and needs --retry after a rollback', () => {
    const project = declare(declare(runningSet(LIMITED), '2.0.0'), '1.0.0');
    expect(inDiff(project)).toMatchObject([
      { message: 'web 1.0.0 is declared in place of 2.0.0. The first step has it already.' },
    ]);
    expect(inStatus(project)).toEqual([]);

    declare(project, '2.0.0').finish();
    project.run(rollback, { name: 'web' });
    expect(inStatus(project)).toEqual([]);
    expect(inDiff(declare(declare(project, '3.0.0'), '2.0.0'))[0].message).toContain('needs `--retry`');
  });
});
