import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { listOf } from '../support/argo-stand-in';
import { run } from '../support/cli';
import { folder } from '../support/files';
import { commit, git } from '../support/git';
import { BIN, PACKAGE_ROOT } from '../support/paths';
import { runningSet } from '../support/releases';
import { needs } from '../support/requirements';

const page = readFileSync(join(PACKAGE_ROOT, 'docs/releases.md'), 'utf8');
const blockAfter = (heading) => /^```\w+[^\n]*\n(.*?)^```$/ms.exec(page.slice(page.indexOf(heading)))[1];
const workflow = blockAfter('## Promote on a schedule');

/** Stand-ins for the programs that the workflow runs. `gh` writes down its calls, and knows of one pull request. */
function fakePrograms() {
  const scripts = {
    kubectl: 'cat "$STATUS_FILE"',
    npx: `shift 2; exec "${process.execPath}" "${BIN}" "$@"`,
    gh: `here=$(dirname "$0")
case "$2" in
  list) cat "$here/open" 2>/dev/null || true ;;
  setup-git) ;;
  *) echo "$*" >> "$here/calls"; echo 7 > "$here/open" ;;
esac`,
  };
  const root = folder(
    Object.fromEntries(Object.entries(scripts).map(([name, text]) => [name, `#!/bin/sh\n${text}\n`])),
  );
  for (const name of Object.keys(scripts)) chmodSync(join(root, name), 0o755);
  return root;
}

describe('"Ship a release"', () => {
  test('has a workflow that passes actionlint', needs('actionlint'), () => {
    const root = commit(folder({ '.github/workflows/promote.yml': workflow }));
    expect(run(root, 'actionlint', [])).toMatchObject({ status: 0, all: '' });
  });

  test('has a workflow that opens, updates and closes one pull request', () => {
    const project = runningSet({ dev: {}, qa: {}, prod: {} }).release('1.1.0');
    const { root, argo } = project;
    const [programs, temporary, remote] = [fakePrograms(), folder(), folder()];
    git(remote, 'init', '--bare');
    git(commit(root), 'remote', 'add', 'origin', remote);
    git(root, 'tag', 'merged');
    const scripts = parse(workflow).jobs.promote.steps.flatMap(({ name, run }) => (name ? run : []));
    const runJob = (status) => {
      git(root, 'reset', '--hard', 'merged');
      const env = {
        PATH: `${programs}:${process.env.PATH}`,
        RUNNER_TEMP: temporary,
        GITHUB_STEP_SUMMARY: join(temporary, 'summary'),
        STATUS_FILE: status === undefined ? 'missing' : join(folder({ status: listOf(status) }), 'status'),
      };
      return scripts.every((script) => run(root, 'bash', ['-eo', 'pipefail', '-c', script], { env }).status === 0);
    };
    const calls = () => readFileSync(join(programs, 'calls'), 'utf8').trim().split('\n');

    expect(runJob(undefined)).toBe(false);
    expect(existsSync(join(programs, 'calls'))).toBe(false);

    const healthy = argo.settle().items();
    expect([runJob(healthy), runJob(healthy)]).toEqual([true, true]);
    expect(run(remote, 'git', ['show', 'waves/promote:releases.yaml']).stdout).toContain('release: 1.1.0');

    argo.apps.get('web-dev-1').health = 'Degraded';
    expect(runJob(argo.items())).toBe(true);
    expect(calls()).toEqual([
      expect.stringMatching(/^pr create --head waves\/promote --title web 1.0.0 → 1.1.0 on qa-1; 4 to go --body-file/),
      expect.stringMatching(/^pr edit 7 --title web 1.0.0 → 1.1.0/),
      'pr close 7',
    ]);
  });

  test('has a pattern for Renovate that finds the version in its example', () => {
    const [pattern] = JSON.parse(blockAfter('## Let a bot edit the version')).customManagers[0].matchStrings;
    expect(new RegExp(pattern).exec(blockAfter('Create one `Releases`')).groups).toEqual({
      datasource: 'helm',
      depName: 'catalog',
      registryUrl: 'https://charts.example.com',
      currentValue: '1.8.0',
    });
  });
});
