import { baseName, type Files, joinPath, parentPath } from '../../base/tree';
import { valuesInFile } from '../../yaml/file-values';
import { localDependenciesOf, valuesFilesOf } from './references';
import type { FleetYaml } from './types';

/** Reads what Fleet takes into a bundle, beside the files that synth writes for it. */
export interface BundleSurroundings {
  /** What stands at a path from the bundle's folder: a file, under the name `''`, or the files of a folder. */
  readonly read: (path: string) => Files;
  /** The files in the bundle's folder that synth did not write. */
  readonly foreign: () => Files;
}

/** Every file that makes up a release, by its path from the bundle's folder. A path may lead outside that folder. */
export function releaseFiles(bundle: FleetYaml, own: Files, { read, foreign }: BundleSurroundings): Files {
  const files = new Map([...foreign(), ...own]);
  const add = (path: string): void => {
    for (const [inner, content] of read(path))
      if (!files.has(joinPath(path, inner))) files.set(joinPath(path, inner), content);
  };
  for (const file of valuesFilesOf(bundle)) add(joinPath(file));
  // The loop also reaches the charts that it adds.
  for (const [path, content] of files) {
    const [chart] = (baseName(path) === 'Chart.yaml' && valuesInFile(path, content)) || [];
    const folders = localDependenciesOf(chart).map((folder) => joinPath(parentPath(path), folder));
    for (const folder of folders) if (folder.startsWith('..')) add(folder);
  }
  return files;
}
