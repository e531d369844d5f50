import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, beforeEach } from 'vitest';
import { parse } from 'yaml';
import { folder, write } from './files';
import { commit, git } from './git';
import { applicationSet } from './manifests';
import { BIN, PACKAGE_ROOT } from './paths';

export const read = (...path) => readFileSync(join(...path), 'utf8');
export const action = parse(read(PACKAGE_ROOT, 'action.yml'));
export const manual = read(PACKAGE_ROOT, 'docs/ci.md');
export const [workflow, gitlab] = [...manual.matchAll(/```yaml\n(.*?)```/gs)].map((match) => match[1]);

export const TOKEN = 'token-of-the-test';
export const BOT = { id: 1, login: 'github-actions[bot]', type: 'Bot' };
export const person = (id, login) => ({ id, login, type: 'User' });

/** The comments of pull request 7, which are also the notes of merge request 7. */
export const api = {};
beforeEach(() => {
  Object.assign(api, { comments: [], requests: [], user: BOT, refusal: undefined, limit: undefined });
});

function answer(method, { pathname, searchParams }, body) {
  if (pathname === '/user') return api.user === BOT ? [403, { message: 'Not accessible' }] : [200, api.user];
  if (method !== 'GET' && api.refusal) return [api.refusal, { message: 'Refused' }];
  if (['/repos/acme/platform/issues/7/comments', '/projects/3/merge_requests/7/notes'].includes(pathname)) {
    const [size, page] = ['per_page', 'page'].map((name) => Number(searchParams.get(name)));
    if (method === 'GET') return [200, api.comments.slice((page - 1) * size, page * size)];
    return [201, addComment(api.user, body)];
  }
  const id = (method === 'PATCH' ? /\/issues\/comments\/(\d+)$/ : /\/7\/notes\/(\d+)$/).exec(pathname)?.[1];
  const comment = api.comments.find((candidate) => candidate.id === Number(id));
  return comment ? [200, Object.assign(comment, { body })] : [404, { message: 'Not Found' }];
}

export function addComment(user, body) {
  api.comments.push({ id: api.comments.length + 1, user, author: user, body });
  return api.comments.at(-1);
}

const server = createServer(async (request, response) => {
  const { method, url, headers } = request;
  const sent = await text(request);
  const body = sent.startsWith('{') ? JSON.parse(sent).body : new URLSearchParams(sent).get('body');
  api.requests.push(method);
  const [status, reply] =
    headers.authorization === `Bearer ${TOKEN}` || headers['private-token'] === TOKEN
      ? answer(method, new URL(url, apiURL()), body)
      : [401, { message: 'Bad credentials' }];
  if (api.limit) response.writeHead(api.limit.status, api.limit.headers).end(JSON.stringify(api.limit));
  else response.writeHead(status).end(JSON.stringify(reply));
});
export const apiURL = () => `http://127.0.0.1:${server.address().port}`;
beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
afterAll(() => server.close());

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

/** Runs the steps of action.yml as the runner would. */
export async function act(
  { root, base, head },
  { event = 'pull_request', fork = false, home = PACKAGE_ROOT, env = {}, ...inputs } = {},
) {
  const pull = {
    number: 7,
    base: { sha: base, ref: 'main', repo: { id: 1 } },
    head: { sha: head ?? headOf(root), repo: { id: fork ? 2 : 1 } },
  };
  const temp = folder({ event: JSON.stringify(event === 'push' ? {} : { pull_request: pull }), summary: '' });
  const context = { 'github.token': TOKEN, '!cancelled()': true };
  const expand = (value) => value.replace(/\$\{\{ (.*?) \}\}/g, (_, name) => context[name] ?? '');
  for (const [name, declared] of Object.entries(action.inputs))
    context[`inputs.${name}`] = inputs[name] ?? expand(declared.default);
  const result = { failed: false, log: '' };
  for (const step of action.runs.steps) {
    const terms = step.if?.slice('${{ '.length, -' }}'.length).split(' && ');
    if (terms ? !terms.every((term) => context[term]) : result.failed) continue;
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
      RUNNER_TEMP: temp,
      ...env,
      ...Object.fromEntries(Object.entries(step.env).map(([name, value]) => [name, expand(value)])),
    });
    for (const [, name, value] of read(temp, 'output').matchAll(/^(.+?)=(.*)$/gm))
      context[`steps.${step.id}.outputs.${name}`] = value;
    result.failed ||= status !== 0;
    result.log += log;
  }
  return { ...result, summary: read(temp, 'summary') };
}

export const set = (apps, spec = {}) =>
  applicationSet('web', {
    metadata: { name: '{{.app}}' },
    generators: [{ list: { elements: apps.map((app) => ({ app })) } }],
    ...spec,
  });
export const broken = set(['shop'], {
  strategy: { type: 'RollingSync', rollingSync: { steps: [{ maxUpdate: 'ten' }] } },
});

export function pullRequest(change = { 'apps/web.yaml': set(['shop', 'cart', 'search']) }) {
  const root = commit(folder({ 'apps/web.yaml': set(['shop', 'cart']) }));
  const base = headOf(root);
  return { root: commit(write(root, change)), base };
}

/** An installed cdk8s-waves that writes down its arguments and environment, then runs the real one. */
export const installed = {
  'node_modules/cdk8s-waves/package.json': '{ "bin": { "waves": "bin.js" } }',
  'node_modules/cdk8s-waves/bin.js': `require('fs').appendFileSync(__dirname + '/calls', JSON.stringify([process.argv[2], process.env]) + '\\n');\nrequire(${JSON.stringify(BIN)});`,
};
export const CALLS = 'node_modules/cdk8s-waves/calls';
