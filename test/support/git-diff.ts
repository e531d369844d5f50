import { expect } from 'vitest';
import { json } from './cli';
import { folder } from './files';
import { git } from './git';
import { applicationSet } from './manifests';

/** An ApplicationSet that generates one Application for each name in `apps`. */
export const setOfApps = (name, ...apps) =>
  applicationSet(name, {
    metadata: { name: '{{.app}}' },
    generators: [{ list: { elements: apps.map((app) => ({ app })) } }],
  });
export const idOf = (root, revision) => git(root, 'rev-parse', revision).trim();

export function cloneOf(origin, ...flags) {
  const root = folder();
  git(root, '-c', 'protocol.file.allow=always', 'clone', ...flags, `file://${origin}`, '.');
  return root;
}

/** The verdict of a diff, and the Applications that it creates and deletes. Their sources are in another repository. */
export function summarizeDiff({ verdict, changes, unknown }) {
  const deleted = changes.flatMap((change) => change.deleted.map(({ name }) => name));
  return {
    verdict,
    created: changes.flatMap(({ created }) => created),
    deleted,
    unknown: unknown.filter((line) => !line.startsWith('which resources ')),
  };
}
export const diffSince = (root, base = 'HEAD~1') => summarizeDiff(json(root, 'diff', '--base', base));
export const NO_CHANGES = { verdict: 'none', created: [], deleted: [], unknown: [] };
export const DELETES_CART = { ...NO_CHANGES, verdict: 'deletes', deleted: ['cart'] };
export const unknownAbout = (pattern) => ({
  ...NO_CHANGES,
  verdict: 'unknown',
  unknown: [expect.stringMatching(pattern)],
});
