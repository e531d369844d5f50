import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { json } from './cli';
import { folder, write } from './files';
import { applicationSet, clusters } from './manifests';

/** Replaces the first `from` in a file, and fails if the file does not contain it. */
export const edit = (root, file, from, to) => {
  const text = readFileSync(join(root, file), 'utf8');
  expect(text).toContain(from);
  return write(root, { [file]: text.replace(from, () => to) });
};

/** A folder with the subfolders `old` and `new`. */
export const oldAndNewFolders = (before, after) => {
  const under = (name, files) => Object.entries(files).map(([path, text]) => [`${name}/${path}`, text]);
  return folder(Object.fromEntries([...under('old', before), ...under('new', after)]));
};
export const diffOf = (before, after) => json(oldAndNewFolders(before, after), 'diff', 'old', 'new');
export const rollingStep = (env, maxUpdate) => ({
  matchExpressions: [{ key: 'env', operator: 'In', values: [env] }],
  maxUpdate,
});
export const inventoryFiles = (sizes) => ({
  'waves.yaml': 'inventory: clusters.yaml',
  'clusters.yaml': JSON.stringify({ clusters: clusters(sizes) }),
});

/** An ApplicationSet over every cluster with an `env` label, which updates dev and then prod. */
export const rollingSet = (
  name,
  { application = {}, steps = [rollingStep('dev', '50%'), rollingStep('prod')], ...spec } = {},
) =>
  applicationSet(name, {
    generators: [{ clusters: { selector: { matchExpressions: [{ key: 'env', operator: 'Exists' }] } } }],
    strategy: { type: 'RollingSync', rollingSync: { steps } },
    metadata: { name: `${name}-{{.name}}`, labels: { env: '{{.metadata.labels.env}}' } },
    application: { destination: { name: '{{.name}}' }, ...application },
    ...spec,
  });
