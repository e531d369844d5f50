// A local server that answers like the comment APIs of GitHub and GitLab. Importing this file starts it.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, beforeEach } from 'vitest';

export const TOKEN = 'token-of-the-test';
export const BOT = { id: 1, login: 'github-actions[bot]', type: 'Bot' };
export const person = (id, login) => ({ id, login, type: 'User' });

/** The comments of pull request 7, which are also the notes of merge request 7. */
export const api = {};
beforeEach(() => {
  Object.assign(api, { comments: [], requests: [], user: BOT, errorStatus: undefined, limit: undefined });
});

function answer(method, { pathname, searchParams }, body) {
  if (pathname === '/user') return api.user === BOT ? [403, { message: 'Not accessible' }] : [200, api.user];
  if (method !== 'GET' && api.errorStatus) return [api.errorStatus, { message: 'Refused' }];
  if (['/repos/acme/platform/issues/7/comments', '/projects/3/merge_requests/7/notes'].includes(pathname)) {
    const size = Number(searchParams.get('per_page'));
    const page = Number(searchParams.get('page'));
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
