// Creates or updates the one comment that a working directory has on the pull request.
import { readFileSync } from 'node:fs';
import { annotate, directoryHash, fail, input, isFromFork, pullRequest } from './runner.mjs';

const PAGE_SIZE = 100;
const marker = `<!-- waves ${directoryHash} -->`;
const issues = `/repos/${process.env.GITHUB_REPOSITORY}/issues`;

async function request(method, path, body) {
  const response = await fetch(process.env.GITHUB_API_URL + path, {
    method,
    headers: {
      accept: 'application/vnd.github+json',
      authorization: `Bearer ${input('token')}`,
      'content-type': 'application/json',
    },
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(30_000),
  });
  if (response.ok) return response.json();
  const { message = response.statusText } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(`${response.status} ${message}`), { denial: denialOf(response, message) });
}

/** GitHub answers 403 both to a token that lacks a permission and to one that has made too many requests. */
function denialOf({ status, headers }, message) {
  if (status === 429) return 'rate-limit';
  if (status !== 403) return undefined;
  const isLimited =
    headers.get('x-ratelimit-remaining') === '0' ||
    headers.has('retry-after') ||
    /rate limit|abuse detection/i.test(message);
  return isLimited ? 'rate-limit' : 'permission';
}

/** The user that the token belongs to. Undefined for the token of a workflow or an app, which is not allowed to ask. */
async function ownLogin() {
  try {
    return (await request('GET', '/user')).login;
  } catch (error) {
    if (error.denial !== 'permission') throw error;
    return undefined;
  }
}

async function existingComment() {
  const login = await ownLogin();
  const isFromAction = ({ body, user }) => {
    const isFromTokenOwner = login !== undefined && user?.login === login;
    return body?.startsWith(marker) && (user?.type === 'Bot' || isFromTokenOwner);
  };
  for (let page = 1; ; page++) {
    const comments = await request(
      'GET',
      `${issues}/${pullRequest.number}/comments?per_page=${PAGE_SIZE}&page=${page}`,
    );
    const found = comments.find(isFromAction);
    if (found || comments.length < PAGE_SIZE) return found;
  }
}

async function createOrUpdateComment() {
  const body = `${marker}\n${readFileSync(process.env.COMMENT_FILE, 'utf8')}`;
  const existing = await existingComment();
  if (!existing) await request('POST', `${issues}/${pullRequest.number}/comments`, { body });
  else if (existing.body !== body) await request('PATCH', `${issues}/comments/${existing.id}`, { body });
}

const skip = (reason) => annotate('notice', `No comment was written: ${reason}. The report is in the job summary.`);

function reportFailure({ denial, message, cause }) {
  if (denial === 'rate-limit')
    skip(`the token has reached GitHub's rate limit ("${message}"); run the job again later`);
  else if (denial === 'permission') skip(`GitHub answered "${message}", and the token needs pull-requests: write`);
  else fail(`Could not write the comment: ${cause?.message ?? message}`);
}

if (isFromFork) skip('the pull request is from a fork');
else await createOrUpdateComment().catch(reportFailure);
