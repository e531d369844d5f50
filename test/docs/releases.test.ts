import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promote } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { listOf } from '../support/argo-stand-in';
import { run, waves } from '../support/cli';
import { folder, write } from '../support/files';
import { commit, git } from '../support/git';
import { BIN, PACKAGE_ROOT } from '../support/paths';
import { appFiles, runningSet } from '../support/releases';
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

  test('has a way to move an Application between sets that deletes nothing, and keeps its names', needs('helm'), () => {
    const files = (moved, { preserved = false, helm = '' } = {}) =>
      appFiles(
        `const pinned = { ...source, targetRevision: 'v1' }, shared = { strategy, releases, destination: { namespace: 'web' } };
new w.ApplicationSet(apps, 'old', { ...shared, clusters: { odd: '${moved ? 'none' : 'true'}' }, source: pinned, preserveResourcesOnDeletion: ${preserved} });
new w.ApplicationSet(apps, 'new', { ...shared, clusters: { odd: ['false', '${moved ? 'true' : 'none'}'] }, source: { ...pinned, ${helm} } });`,
        { dev: {}, prod: {} },
        ['dev-2', 'prod-3', 'prod-4'],
      );
    const root = commit(
      folder({
        ...files(false),
        'web/Chart.yaml': 'apiVersion: v2\nname: web\nversion: 1.0.0\n',
        'web/templates/claim.yaml':
          'apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: { name: "{{ .Release.Name }}" }\n',
      }),
    );
    git(root, 'tag', 'v1');
    promote({ cwd: root, init: true });
    const prepared = { preserved: true, helm: blockAfter('A chart may name') };
    promote({ cwd: write(root, files(false, prepared)), names: ['new'], unchecked: true });
    waves(write(commit(root), files(true, prepared)), 'synth');
    const { status, stdout } = waves(root, 'diff', '--base', 'HEAD', '--fail-on-deletion');
    expect(status).toBe(0);
    expect(stdout).toMatch(/Moved to another owner.*old-prod-3/s);
    expect(waves(root, 'render', '--only', 'new-prod-3').stdout).toContain('name: old-prod-3');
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
