import { childPath, joinPath } from '../../base/tree';
import type { NamedPath } from '../../model/named-path';
import { optionSetsOf } from './references';
import type { FleetYaml } from './types';

const STOPS_GIT_REPO = 'Fleet would fail to read the bundle, and would then update no bundle of its GitRepo.';

/**
 * The paths that the options of a bundle refer to. `bundleFolder` is the bundle's folder within the folder that is copied, and
 * `listFolder` lists the names in a subfolder of the folder that is copied.
 */
export function namedByBundle(
  bundle: FleetYaml,
  listFolder: (path: string) => string[],
  bundleFolder = '',
): NamedPath[] {
  return optionSetsOf(bundle).flatMap((options): NamedPath[] => {
    const { chart, repo, disableDependencyUpdate } = { ...bundle.helm, ...options.helm };
    const pathIfSet = (by: string, path: string | undefined, widerFailure?: string): NamedPath[] =>
      path ? [{ by, path: joinPath(bundleFolder, path), widerFailure }] : [];
    // Fleet reads the bundle's own values files only if it names a chart.
    const readsValues = options !== bundle || Boolean(chart || repo);
    const valuesFiles = readsValues ? (options.helm?.valuesFiles ?? []) : [];
    const chartsFolder = joinPath(chart ?? '', 'charts');
    // Without dependency updates, a local chart needs the dependencies that are stored in its `charts` folder.
    const storedCharts = disableDependencyUpdate && !repo ? listFolder(joinPath(bundleFolder, chartsFolder)) : [];
    return [
      ...valuesFiles.flatMap((file) => pathIfSet('helm.valuesFiles', file, STOPS_GIT_REPO)),
      ...pathIfSet('helm.chart', repo ? undefined : chart, STOPS_GIT_REPO),
      ...pathIfSet('kustomize.dir', options.kustomize?.dir),
      ...storedCharts
        .filter((name) => !name.startsWith('.'))
        .flatMap((name) => pathIfSet('helm.disableDependencyUpdate', childPath(chartsFolder, name))),
    ];
  });
}
