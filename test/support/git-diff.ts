import { expect } from 'vitest';
import { json } from './cli';
import { folder } from './files';
import { git } from './git';
import { applicationSet } from './manifests';

export const set = (name, ...apps) =>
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

export function brief({ verdict, changes, unknown }) {
  const deleted = changes.flatMap((change) => change.deleted.map(({ name }) => name));
  return { verdict, created: changes.flatMap(({ created }) => created), deleted, unknown };
}
export const since = (root, base = 'HEAD~1') => brief(json(root, 'diff', '--base', base));
export const NOTHING = { verdict: 'none', created: [], deleted: [], unknown: [] };
export const DELETES_CART = { ...NOTHING, verdict: 'deletes', deleted: ['cart'] };
export const unknownAbout = (pattern) => ({
  ...NOTHING,
  verdict: 'unknown',
  unknown: [expect.stringMatching(pattern)],
});
