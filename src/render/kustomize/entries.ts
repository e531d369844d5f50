// Finds what an entry of a kustomization names, with the checks that kustomize makes.

import type { Site } from '../../base/position';
import { quote } from '../../base/text';
import { entryAt, isWithin, joinPath, similarEntry } from '../../base/tree';
import { REMOTE_FILE } from '../../model/checkout';
import { stopWith } from '../../model/rendering';
import type { Copy, Place } from './copy';
import { isRemote, remoteBase } from './remote';

/** A file or folder that exists. */
export interface Found extends Place {
  readonly isFolder: boolean;
}

function findIn(copy: Copy, from: Place, entry: string, site: Site, shown = entry): Found {
  const { checkout } = from;
  const { tree } = checkout;
  const path = joinPath(from.path, entry);
  if (/^([/\\]|file:|[a-z]:[/\\])/i.test(entry) || isWithin(path, '..') || isWithin(tree.real(path), '..'))
    stopWith({
      rule: 'render/invalid',
      site,
      message: `${quote(shown)} is outside ${copy.settings.boundary}`,
      fix: `move it into ${copy.settings.boundary}, and name it by a relative path`,
    });
  const found = entryAt(tree, path);
  if (found) return { checkout, path: tree.real(path), isFolder: found.directory };
  return stopWith({
    rule: 'render/failed',
    site,
    message: `kustomize cannot find ${quote(shown)}`,
    fix: `${similarEntry(tree, path)}correct or remove the entry, or commit the file`,
  });
}

function remoteFile(copy: Copy, url: string): Found | undefined {
  const checkout = copy.fetch({ type: 'file', url });
  return checkout && { checkout, path: REMOTE_FILE, isFolder: false };
}

function checkRestriction(copy: Copy, from: Place, found: Found, entry: string, site: Site): Found {
  if (found.isFolder || isWithin(found.path, from.path)) return found;
  if (!copy.settings.readsAnyFile)
    stopWith({
      rule: 'render/failed',
      site,
      message: `kustomize refuses the file ${quote(entry)}, which is not in or below the folder of its kustomization`,
      fix: copy.settings.adviceForFileAbove,
    });
  copy.assumptions.add(READS_FILE_ABOVE);
  return found;
}

export const READS_FILE_ABOVE = 'kustomize runs with --load-restrictor LoadRestrictionsNone';

/** The file or folder that an entry in the folder `from` names. Undefined if it is remote, and not in the cache. */
export function findResource(copy: Copy, from: Place, entry: string, site: Site): Found | undefined {
  const isLocal = !isRemote(entry) || entryAt(from.checkout.tree, joinPath(from.path, entry));
  if (isLocal) return checkRestriction(copy, from, findIn(copy, from, entry, site), entry, site);
  const base = remoteBase(entry);
  if (!base) return remoteFile(copy, entry);
  const checkout = copy.fetch(base.remote);
  return checkout && findIn(copy, { checkout, path: '' }, base.path, site, entry);
}

/** The same for an entry that must be a file. */
export function findFile(copy: Copy, from: Place, entry: string, site: Site): Found | undefined {
  if (/^https?:\/\//i.test(entry)) return remoteFile(copy, entry);
  const found = checkRestriction(copy, from, findIn(copy, from, entry, site), entry, site);
  if (found.isFolder)
    stopWith({ rule: 'render/failed', site, message: `kustomize needs a file, and ${quote(entry)} is a folder` });
  return found;
}
