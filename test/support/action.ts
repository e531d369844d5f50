import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { parse } from 'yaml';
import { apiURL, TOKEN } from './comments-api';
import { folder, write } from './files';
import { commit, git } from './git';
import { applicationSet } from './manifests';
import { BIN, PACKAGE_ROOT } from './paths';

export const readText = (...path) => readFileSync(join(...path), 'utf8');
export const action = parse(readText(PACKAGE_ROOT, 'action.yml'));
export const manual = readText(PACKAGE_ROOT, 'docs/ci.md');
export const [workflow, gitlabPipeline] = [...manual.matchAll(/```yaml\n(.*?)```/gs)].map((match) => match[1]);

export async function bash(cwd, script, env) {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(GITHUB_|FORCE_COLOR|NODE_PATH)/.test(name));
  const child = spawn('bash', ['--noprofile', '--norc', '-eo', 'pipefail', '-c', script], {
    cwd,
    env: { ...Object.fromEntries(inherited), no_proxy: '127.0.0.1', ...env },
  });
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { status, log: stdout + stderr };
}

export const headOf = (root) => git(root, 'rev-parse', 'HEAD').trim();

const mapValues = (map, change) => Object.fromEntries(Object.entries(map).map(([key, value]) => [key, change(value)]));

/** Runs the steps of action.yml as the runner would. A step that uses another action is only recorded. */
export async function runAction(
  { root, base, head },
  { event = 'pull_request', fork = false, home = PACKAGE_ROOT, env = {}, labels = [], ...given } = {},
) {
  // The manifests of most tests name hosts that do not exist.
  const inputs = { fetch: 'false', ...given };
  const pull = {
    number: 7,
    labels: labels.map((name) => ({ name })),
    base: { sha: base, ref: 'main', repo: { id: 1 } },
    head: { sha: head ?? headOf(root), repo: { id: fork ? 2 : 1 } },
  };
  const temp = folder({ event: JSON.stringify(event === 'push' ? {} : { pull_request: pull }), summary: '' });
  const context = { 'github.token': TOKEN, '!cancelled()': true };
  const expand = (value) => value.replace(/\$\{\{ (.*?) \}\}/g, (_, name) => context[name] ?? '');
  for (const [name, declared] of Object.entries(action.inputs))
    context[`inputs.${name}`] = inputs[name] ?? expand(declared.default);
  const result = { failed: false, log: '', uses: [] };
  for (const step of action.runs.steps) {
    const terms = step.if?.slice('${{ '.length, -' }}'.length).split(' && ');
    if (terms ? !terms.every((term) => context[term]) : result.failed) continue;
    if (step.uses) {
      result.uses.push([step.uses, mapValues(step.with, expand)]);
      continue;
    }
    write(temp, { output: '' });
    const { status, log } = await bash(root, step.run, {
      GITHUB_ACTION_PATH: home,
      GITHUB_API_URL: apiURL(),
      GITHUB_EVENT_NAME: event,
      GITHUB_EVENT_PATH: join(temp, 'event'),
      GITHUB_OUTPUT: join(temp, 'output'),
      GITHUB_REPOSITORY: 'acme/platform',
      GITHUB_STEP_SUMMARY: join(temp, 'summary'),
      GITHUB_WORKSPACE: root,
      GITHUB_SHA: 'c0ffee',
      RUNNER_TEMP: temp,
      ...env,
      ...mapValues(step.env, expand),
    });
    for (const [, name, value] of readText(temp, 'output').matchAll(/^(.+?)=(.*)$/gm))
      context[`steps.${step.id}.outputs.${name}`] = value;
    result.failed ||= status !== 0;
    result.log += log;
  }
  return { ...result, summary: readText(temp, 'summary') };
}

export const setOfApps = (apps, spec = {}) =>
  applicationSet('web', {
    metadata: { name: '{{.app}}' },
    generators: [{ list: { elements: apps.map((app) => ({ app })) } }],
    ...spec,
  });
export const invalidSet = setOfApps(['shop'], {
  strategy: { type: 'RollingSync', rollingSync: { steps: [{ maxUpdate: 'ten' }] } },
});

export function pullRequest(change = { 'apps/web.yaml': setOfApps(['shop', 'cart', 'search']) }) {
  const root = commit(folder({ 'apps/web.yaml': setOfApps(['shop', 'cart']) }));
  const base = headOf(root);
  return { root: commit(write(root, change)), base };
}

/** An installed cdk8s-waves that records its arguments and environment, then runs the real one. */
export const recordingWaves = {
  'node_modules/cdk8s-waves/package.json': '{ "bin": { "waves": "bin.js" } }',
  'node_modules/cdk8s-waves/bin.js': `require('fs').appendFileSync(__dirname + '/calls', JSON.stringify([process.argv[2], process.env]) + '\\n');\nrequire(${JSON.stringify(BIN)});`,
};
export const CALLS = 'node_modules/cdk8s-waves/calls';
