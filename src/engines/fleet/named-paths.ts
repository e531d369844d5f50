import { childPath, joinPath } from '../../base/tree';
import type { NamedPath } from '../../model/named-path';
import { optionSetsOf } from './references';
import type { FleetYaml } from './types';

const STOPS_GIT_REPO = 'Fleet would fail to read the bundle, and would then update no bundle of its GitRepo.';

/**
 * The paths that the options of a bundle name. `place` is the bundle's folder within the folder that is copied, and
 * `listFolder` gives the names in a folder of that source.
 */
export function namedByBundle(bundle: FleetYaml, listFolder: (path: string) => string[], place = ''): NamedPath[] {
  return optionSetsOf(bundle).flatMap((options): NamedPath[] => {
    const { chart, repo, disableDependencyUpdate } = { ...bundle.helm, ...options.helm };
    const named = (by: string, path: string | undefined, widerFailure?: string): NamedPath[] =>
      path ? [{ by, path: joinPath(place, path), widerFailure }] : [];
    // Fleet reads the bundle's own values files only if it names a chart.
    const readsValues = options !== bundle || Boolean(chart || repo);
    const valuesFiles = readsValues ? (options.helm?.valuesFiles ?? []) : [];
    const charts = joinPath(chart ?? '', 'charts');
    const storedCharts = disableDependencyUpdate && !repo ? listFolder(joinPath(place, charts)) : [];
    return [
      ...valuesFiles.flatMap((file) => named('helm.valuesFiles', file, STOPS_GIT_REPO)),
      ...named('helm.chart', repo ? undefined : chart, STOPS_GIT_REPO),
      ...named('kustomize.dir', options.kustomize?.dir),
      ...storedCharts
        .filter((name) => !name.startsWith('.'))
        .flatMap((name) => named('helm.disableDependencyUpdate', childPath(charts, name))),
    ];
  });
}
