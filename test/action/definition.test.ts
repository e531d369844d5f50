import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { action, bash, gitlabPipeline, manual, pullRequest, readText, setOfApps, workflow } from '../support/action';
import { run, waves } from '../support/cli';
import { addComment, api, apiURL, person, TOKEN } from '../support/comments-api';
import { folder, write } from '../support/files';
import { commit } from '../support/git';
import { BIN, PACKAGE_ROOT } from '../support/paths';
import { needs } from '../support/requirements';

describe('action.yml and the manual', () => {
  test('have the same inputs, and no script contains an expression', () => {
    expect(manual.match(/(?<=^\| `)[\w-]+/gm)).toEqual(Object.keys(action.inputs));
    for (const step of action.runs.steps) expect(step.run ?? '').not.toContain('${{');
  });

  test('pass actionlint', needs('actionlint'), () => {
    const local = workflow.replace('OWNER/REPO@REF', './');
    const actionlint = (text) =>
      run(
        commit(folder({ 'action.yml': readText(PACKAGE_ROOT, 'action.yml'), '.github/workflows/waves.yml': text })),
        'actionlint',
        [],
      );
    expect(actionlint(workflow)).toMatchObject({ status: 0, all: '' });
    expect(actionlint(local)).toMatchObject({ status: 0, all: '' });
    expect(actionlint(local.replace('fail-on-deletion', 'fail')).all).toContain('input "fail" is not defined');
  });

  test('give a GitLab job that updates one note, and fails when a check fails', needs('jq', 'curl'), async () => {
    api.user = person(2, 'project-bot');
    for (let index = 0; index < 100; index++) addComment(person(5, 'stranger'), '<!-- waves -->');
    const others = structuredClone(api.comments);
    const { root, base } = pullRequest({ 'waves.yaml': 'source: apps\n' });
    write(root, { 'package.json': '{}', 'node_modules/.bin/.keep': '' });
    run(root, 'ln', ['-s', BIN, 'node_modules/.bin/waves']);
    const job = (env) =>
      bash(root, parse(gitlabPipeline).waves.script.join('\n'), {
        CI_API_V4_URL: apiURL(),
        CI_MERGE_REQUEST_DIFF_BASE_SHA: base,
        CI_MERGE_REQUEST_IID: '7',
        CI_MERGE_REQUEST_PROJECT_ID: '3',
        WAVES_NOTE_TOKEN: TOKEN,
        ...env,
      });
    expect(await job()).toMatchObject({ status: 1, log: expect.stringContaining('dist is out of date') });
    expect(api.comments).toHaveLength(101);
    waves(write(root, { 'apps/web.yaml': setOfApps(['shop', 'cart', 'billing']) }), 'synth');
    expect(await job()).toMatchObject({ status: 0 });
    expect(api.comments).toMatchObject([...others, { body: expect.stringMatching(/^<!-- waves -->\n### .*billing/s) }]);

    waves(write(commit(root), { 'apps/web.yaml': setOfApps(['shop']) }), 'synth');
    const labelled = (labels) => job({ CI_MERGE_REQUEST_DIFF_BASE_SHA: 'HEAD', CI_MERGE_REQUEST_LABELS: labels });
    expect(await labelled('bug,do-not-accept-deletion')).toMatchObject({ status: 1 });
    expect(await labelled('bug,accept-deletion')).toMatchObject({ status: 0 });
  });
});
