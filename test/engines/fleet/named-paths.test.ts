import { expect, test } from 'vitest';
import { namedByBundle } from '../../../src/engines/fleet/named-paths';

test.each([
  [
    'a local chart and its values',
    { helm: { chart: './chart', valuesFiles: ['a.yaml'] } },
    ['web/a.yaml', 'web/chart'],
  ],
  ['no path for a chart in a repository', { helm: { chart: 'web', repo: 'https://charts.example.com' } }, []],
  ['no values files without a chart', { helm: { valuesFiles: ['a.yaml'] } }, []],
  ['the folder of a customization', { targetCustomizations: [{ kustomize: { dir: 'prod' } }] }, ['web/prod']],
  ['stored dependencies', { helm: { disableDependencyUpdate: true } }, ['web/charts/db.tgz']],
])('namedByBundle gives %s', (_, bundle, paths) => {
  const listFolder = (folder: string) => (folder === 'web/charts' ? ['.keep', 'db.tgz'] : []);
  expect(namedByBundle(bundle, listFolder, 'web').map(({ path }) => path)).toEqual(paths);
});
