import { baseName, type Files, joinPath, parentPath } from '../../base/tree';
import { valuesInFile } from '../../yaml/file-values';
import { localDependenciesOf, valuesFilesOf } from './references';
import type { FleetYaml } from './types';

/** Reads the files that Fleet includes in a bundle in addition to those that synth writes for it. */
export interface BundleSurroundings {
  /** Reads a path relative to the bundle's folder. Returns the files of a folder, or a single file under the name `''`. */
  readonly read: (path: string) => Files;
  /** The files in the bundle's folder that synth did not write. */
  readonly foreign: () => Files;
}

/** Every file that makes up a release, by its path relative to the bundle's folder. A path may lead outside that folder. */
export function releaseFiles(bundle: FleetYaml, own: Files, { read, foreign }: BundleSurroundings): Files {
  const files = new Map([...foreign(), ...own]);
  const add = (path: string): void => {
    for (const [name, content] of read(path)) {
      const file = joinPath(path, name);
      if (!files.has(file)) files.set(file, content);
    }
  };
  for (const file of valuesFilesOf(bundle)) add(joinPath(file));
  // The loop also visits the charts that it adds.
  for (const [path, content] of files) {
    if (baseName(path) !== 'Chart.yaml') continue;
    const chart = valuesInFile(path, content)?.[0];
    const folders = localDependenciesOf(chart).map((folder) => joinPath(parentPath(path), folder));
    for (const folder of folders) if (folder.startsWith('..')) add(folder);
  }
  return files;
}
