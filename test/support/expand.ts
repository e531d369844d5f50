import { json } from './cli';
import { applicationSet, repoURL } from './manifests';

export const expand = (root, ...args) => json(root, 'expand', ...args).applicationSets;
export const applicationNames = (set) => set.applications.map(({ metadata }) => metadata.name);
export const setWithGenerator = (generator, name) =>
  applicationSet('web', { generators: [generator], metadata: { name } });
export const setOverDirectories = setWithGenerator(
  { git: { repoURL, revision: 'HEAD', directories: [{ path: 'apps/*' }] } },
  '{{.path.basename}}',
);
