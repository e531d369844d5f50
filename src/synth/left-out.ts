import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Site } from '../base/position';
import { childPath, type Files, joinPath, type Tree } from '../base/tree';
import { documentsOf } from '../engines/fleet/digest';
import { optionSetsOf } from '../engines/fleet/references';
import type { FleetYaml } from '../engines/fleet/types';
import { isKustomization, pathsNamedBy } from '../kube/kustomize';
import type { Problem } from '../model/finding';

/** A path that a file of the output names, relative to the folder that is copied. */
export interface NamedPath {
  readonly path: string;
  /** The file or option that names it. */
  readonly by: string;
  /** Without it `fleet apply` fails, and with that every bundle of the GitRepo. */
  readonly stopsGitRepo?: boolean;
}

export function namedByKustomization(file: string, kustomization: unknown): NamedPath[] {
  return pathsNamedBy(file, kustomization).map((path) => ({ path, by: file }));
}

/** The same for every kustomization among `files`. */
export function namedByKustomizations(files: Files): NamedPath[] {
  return [...files].flatMap(([file, content]) =>
    isKustomization(file) ? namedByKustomization(file, documentsOf('kustomization.yaml', content)?.[0]) : [],
  );
}

/** What the options of a bundle name. `place` is the bundle's folder within `folder`. */
export function namedByBundle(bundle: FleetYaml, folder: string, place = ''): NamedPath[] {
  return optionSetsOf(bundle).flatMap((options): NamedPath[] => {
    const { chart, repo, disableDependencyUpdate } = { ...bundle.helm, ...options.helm };
    const named = (by: string, path: string | undefined, stopsGitRepo = false): NamedPath[] =>
      path ? [{ by, path: joinPath(place, path), stopsGitRepo }] : [];
    // Fleet reads the bundle's own values files only if it names a chart.
    const readsValues = options !== bundle || Boolean(chart || repo);
    const charts = joinPath(chart ?? '', 'charts');
    const hasCharts = disableDependencyUpdate && !repo && existsSync(join(folder, place, charts, '/'));
    return [
      ...(readsValues ? (options.helm?.valuesFiles ?? []) : []).flatMap((file) =>
        named('helm.valuesFiles', file, true),
      ),
      ...named('helm.chart', repo ? undefined : chart, true),
      ...named('kustomize.dir', options.kustomize?.dir),
      ...(hasCharts ? readdirSync(join(folder, place, charts)) : [])
        .filter((name) => !name.startsWith('.'))
        .flatMap((name) => named('helm.disableDependencyUpdate', childPath(charts, name))),
    ];
  });
}

/** Reports the named paths that exist in `folder` but not in its `copy`, so the source works and the output does not. */
export function leftOutProblems(folder: string, copy: Tree, named: readonly NamedPath[], site: Site): Problem[] {
  const { subject } = site.source;
  const isCopied = (path: string): boolean => (copy.list(path) ?? copy.read(path)) !== undefined;
  return named
    .filter(({ path }) => path !== '' && !path.startsWith('..') && !isCopied(path) && existsSync(join(folder, path)))
    .map((item) => ({
      rule: 'synth/invalid',
      severity: item.stopsGitRepo ? 'error' : 'warning',
      site,
      about: item.path,
      message: `${subject} needs ${item.path}${subject.endsWith(item.by) ? '' : ` for ${item.by}`}, but synth does not copy it`,
      consequence: item.stopsGitRepo
        ? 'Fleet would fail to read the bundle, and would then update no bundle of its GitRepo.'
        : 'The output would not build without it.',
      fix: 'if Git ignores it and it holds no credential, add it to Git. If it is in a FleetBundle and its name starts with a dot, rename it',
    }));
}
