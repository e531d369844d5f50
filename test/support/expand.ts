import { json } from './cli';
import { applicationSet, repoURL } from './manifests';

export const expand = (root, ...args) => json(root, 'expand', ...args).applicationSets;
export const names = (set) => set.applications.map(({ metadata }) => metadata.name);
export const over = (generator, name) => applicationSet('web', { generators: [generator], metadata: { name } });
export const directories = over(
  { git: { repoURL, revision: 'HEAD', directories: [{ path: 'apps/*' }] } },
  '{{.path.basename}}',
);
