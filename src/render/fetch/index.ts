// Downloads one remote into the cache. Only `waves fetch` may load this folder.
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { valid } from 'semver';
import { maskCredentials } from '../../base/credentials';
import type { Remote } from '../../model/checkout';
import { COMMIT_FILE, downloadsFolder, entryFolderOf, FILES_FOLDER, findDownload } from '../downloads';
import { fetchRepository } from './git';
import { fetchChart, fetchFile } from './helm';
import { FetchError } from './run';

export interface FetchResult {
  readonly source: string;
  readonly status: 'fetched' | 'cached' | 'failed';
  readonly error?: string;
}

const DRAFT_PREFIX = 'draft-';
const DAY = 24 * 60 * 60 * 1000;

export function remoteText(remote: Remote): string {
  const url = maskCredentials(remote.url);
  if (remote.type === 'file') return url;
  if (remote.type === 'git') return `${url} at ${remote.revision}`;
  return ['the chart', remote.chart, remote.version, remote.chart ? 'from' : 'at', url].filter(Boolean).join(' ');
}

/** Whether a remote always has the same files. */
function isPinned(remote: Remote): boolean {
  if (remote.type === 'git') return /^[0-9a-f]{40,64}$/.test(remote.revision) || valid(remote.revision) !== null;
  return remote.type === 'chart' && valid(remote.version) !== null;
}

/** Removes what a run that was killed left behind. No reader ever looks at a draft. */
function removeOldDrafts(): void {
  const drafts = readdirSync(downloadsFolder()).filter((name) => name.startsWith(DRAFT_PREFIX));
  for (const path of drafts.map((name) => join(downloadsFolder(), name))) {
    const modified = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (modified < Date.now() - DAY) rmSync(path, { recursive: true, force: true });
  }
}

/** The entry is made in a draft, and moved into place in one step. A failure leaves an earlier entry as it was. */
function download(remote: Remote, draft: string): void {
  const entry = join(draft, 'entry');
  const files = join(entry, FILES_FOLDER);
  mkdirSync(files, { recursive: true });
  if (remote.type === 'git')
    writeFileSync(join(entry, COMMIT_FILE), fetchRepository(remote.url, remote.revision, files));
  else if (remote.type === 'chart') fetchChart(remote, files, draft);
  else fetchFile(remote.url, files, draft);
  const place = entryFolderOf(remote);
  try {
    if (existsSync(place)) renameSync(place, join(draft, 'replaced'));
    renameSync(entry, place);
  } catch (error) {
    // Another run may have stored the same remote at the same moment.
    if (!findDownload(remote)) throw error;
  }
}

export function fetchRemote(remote: Remote): FetchResult {
  const source = remoteText(remote);
  if (isPinned(remote) && findDownload(remote)) return { source, status: 'cached' };
  mkdirSync(downloadsFolder(), { recursive: true, mode: 0o700 });
  removeOldDrafts();
  const draft = mkdtempSync(join(downloadsFolder(), DRAFT_PREFIX));
  try {
    download(remote, draft);
    return { source, status: 'fetched' };
  } catch (error) {
    if (!(error instanceof FetchError) && !(error as NodeJS.ErrnoException).syscall) throw error;
    return { source, status: 'failed', error: (error as Error).message };
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}
