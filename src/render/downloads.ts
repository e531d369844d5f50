// Where `waves fetch` keeps what it has downloaded.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { removeCredentials } from '../base/credentials';
import type { Remote } from '../model/checkout';
import { cacheFolder, sha256 } from './cache';

/** An entry has its files in this folder. */
export const FILES_FOLDER = 'files';
/** An entry of a Git repository has the id of its commit in this file. */
export const COMMIT_FILE = 'commit';

/** The same for all spellings of a remote that differ only in credentials, a final `/` or `.git`. */
export function keyOfRemote(remote: Remote): string {
  const url = removeCredentials(remote.url);
  if (remote.type === 'file') return JSON.stringify([remote.type, url]);
  const plainUrl = url.replace(/^oci:\/\/|(\.git)?\/*$/g, '');
  const details = remote.type === 'git' ? [remote.revision] : [remote.chart ?? '', remote.version ?? ''];
  return JSON.stringify([remote.type, plainUrl, ...details]);
}

export function downloadsFolder(): string {
  return join(cacheFolder(), 'fetched');
}

export function entryFolderOf(remote: Remote): string {
  return join(downloadsFolder(), sha256(keyOfRemote(remote)));
}

/** The entry of a remote. An entry appears all at once, so one that exists is whole. */
export function findDownload(remote: Remote): { readonly folder: string; readonly commit?: string } | undefined {
  // Many users have never fetched anything, and then no hash is needed.
  if (!existsSync(downloadsFolder())) return undefined;
  const entry = entryFolderOf(remote);
  if (!existsSync(join(entry, FILES_FOLDER))) return undefined;
  const commitFile = join(entry, COMMIT_FILE);
  return {
    folder: join(entry, FILES_FOLDER),
    commit: existsSync(commitFile) ? readFileSync(commitFile, 'utf8') : undefined,
  };
}
