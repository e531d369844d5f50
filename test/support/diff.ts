import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { json } from './cli';
import { folder, write } from './files';
import { applicationSet, clusters } from './manifests';

export const edit = (root, file, from, to) => {
  const text = readFileSync(join(root, file), 'utf8');
  expect(text).toContain(from);
  return write(root, { [file]: text.replace(from, () => to) });
};
export const rules = ({ findings }) => findings.filter(({ severity }) => severity !== 'info').map(({ rule }) => rule);
export const sides = (before, after) => {
  const under = (name, files) => Object.entries(files).map(([path, text]) => [`${name}/${path}`, text]);
  return folder(Object.fromEntries([...under('old', before), ...under('new', after)]));
};
export const between = (before, after) => json(sides(before, after), 'diff', 'old', 'new');
export const step = (env, maxUpdate) => ({
  matchExpressions: [{ key: 'env', operator: 'In', values: [env] }],
  maxUpdate,
});
export const inventory = (sizes) => ({
  'waves.yaml': 'inventory: clusters.yaml',
  'clusters.yaml': JSON.stringify({ clusters: clusters(sizes) }),
});
export const set = (name, { application = {}, steps = [step('dev', '50%'), step('prod')], ...spec } = {}) =>
  applicationSet(name, {
    generators: [{ clusters: { selector: { matchExpressions: [{ key: 'env', operator: 'Exists' }] } } }],
    strategy: { type: 'RollingSync', rollingSync: { steps } },
    metadata: { name: `${name}-{{.name}}`, labels: { env: '{{.metadata.labels.env}}' } },
    application: { destination: { name: '{{.name}}' }, ...application },
    ...spec,
  });
