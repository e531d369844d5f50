// The files of a Git repository that a source reads, for telling whether a new commit changes it.

import { canonical, digList, digText, stringsIn } from '../../base/data';
import { baseName, childPath, joinPath, type Tree } from '../../base/tree';
import { isKustomization } from '../../kube/kustomize';
import { valuesInFile } from '../../yaml/file-values';
import type { ApplicationSource } from './types/application';

/** The paths that one source names. A glob stands for the folder before its first wildcard. */
function namedPaths(url: string, source: ApplicationSource, sources: readonly ApplicationSource[]): string[] {
  const { path = '', helm, kustomize, directory } = source;
  const isHere = source.repoURL === url && !source.chart;
  const files = [...(helm?.valueFiles ?? []), ...(helm?.fileParameters ?? []).map((file) => file.path ?? '')];
  const ofFiles = files.flatMap((file) => {
    const [, ref, rest] = /^\$([^/]+)\/(.*)/.exec(file) ?? [];
    if (ref !== undefined) return sources.some((other) => other.ref === ref && other.repoURL === url) ? [rest] : [];
    return isHere ? [file.startsWith('/') ? file : joinPath(path, file)] : [];
  });
  const deploysFolder = isHere && (source.path !== undefined || !source.ref);
  const components = (kustomize?.components ?? []).map((component) => joinPath(path, component));
  const own = deploysFolder ? [path, ...components, ...(directory?.jsonnet?.libs ?? [])] : [];
  return [...own, ...ofFiles].map((named) => joinPath(named.replace(/[^/]*[*?[$].*/, '')));
}

/** What the files in a folder lead to. Any text of a kustomization may be a path, and a text that is not does no harm. */
function pathsFrom(folder: string, files: Tree): string[] {
  return (files.list(folder) ?? []).flatMap(({ name, directory, link }) => {
    const path = childPath(folder, name);
    if (link || directory) return [files.real(path)];
    if (!isKustomization(path) && baseName(path) !== 'Chart.yaml') return [];
    const value = valuesInFile(path, files.read(path) ?? '')?.[0];
    const texts = isKustomization(path)
      ? [...stringsIn(value)].map(([text]) => text.replace(/^[^=]*=/, ''))
      : digList(value, 'dependencies').map((one) => digText(one, 'repository')?.replace(/^file:\/\//, '') ?? '');
    return texts.filter((text) => text.startsWith('..')).map((text) => joinPath(folder, text));
  });
}

/** `sourceLists` has the sources of each Application. The result is undefined if a plugin or Jsonnet may read any file. */
export function pathsReadFrom(
  url: string,
  sourceLists: readonly (readonly ApplicationSource[])[],
  files: Tree,
): string[] | undefined {
  const distinct = [...new Map(sourceLists.map((sources) => [canonical(sources), sources])).values()];
  if (distinct.flat().some(({ plugin, repoURL }) => plugin && repoURL === url)) return undefined;
  const paths = new Set(distinct.flatMap((sources) => sources.flatMap((source) => namedPaths(url, source, sources))));
  // The loop also visits the paths that it adds.
  for (const path of paths) {
    if (files.list(path)?.some(({ name }) => name.endsWith('.jsonnet'))) return undefined;
    for (const found of [files.real(path), ...pathsFrom(path, files)]) paths.add(found);
  }
  return [...paths];
}
