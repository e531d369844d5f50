import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type Data, digList, sorted } from '../../src/base/data';
import { InputError } from '../../src/base/errors';
import { at } from '../../src/base/position';
import { quote } from '../../src/base/text';
import { EMPTY_TREE, type Files, type Modes, overlay, staysInside } from '../../src/base/tree';
import { FLEET_YAML, isFleetYaml } from '../../src/engines/fleet/kinds';
import { namedByBundle } from '../../src/engines/fleet/named-paths';
import type { BundleOptions, FleetYaml } from '../../src/engines/fleet/types';
import { conform } from '../../src/kube/schema';
import { realPath, relativePath } from '../../src/repository/disk';
import type { EntryFilter, SourceFile } from '../../src/repository/source-folder';
import { folderLister, leftOutProblems, namedByKustomizations } from '../../src/synth/left-out';
import { GENERATED } from '../../src/synth/output-folder';
import { writeYaml } from '../../src/yaml/write';
import { objectsIn } from '../internal/layout';
import type { Pass } from '../internal/pass';
import type { Folder } from '../internal/roles';
import { destinationOfApp, readerOf } from '../internal/surroundings';

/** What goes into a bundle's folder, beside the cdk8s objects inside the bundle. */
export interface BundleContent {
  /** A folder to copy in, such as a kustomization or a local chart; relative to the current folder. */
  readonly directory?: string;
  /** Further files, by their path in the bundle. */
  readonly files?: Readonly<Record<string, string>>;
  /** Written as kustomization.yaml. The objects inside the bundle are added to its `resources`. */
  readonly kustomization?: Readonly<Data>;
}

/** Fleet skips hidden files, and a folder with a fleet.yaml of its own is another bundle. */
export const isPartOfBundle: EntryFilter = ({ name, directory }, inside) => {
  if (name.startsWith('.') && !/^\.(fleet|helm)ignore$/.test(name)) return false;
  return directory ? !inside().some((entry) => isFleetYaml(entry.name)) : !isFleetYaml(name);
};

function copyOf(pass: Pass, directory: string, { declaration, path }: Folder): Map<string, SourceFile> {
  const from = realPath(resolve(directory));
  const way = relativePath(from, join(destinationOfApp(pass).output, path));
  try {
    // A part that starts with a dot either leads out of the folder or is not copied.
    if (!/(^|\/)\./.test(way))
      throw new InputError(
        'the output folder is in it, so synth would copy its own output. Move the content to a folder of its own, or choose another output folder.',
      );
    return readerOf(pass)(from, isPartOfBundle);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(
      `${declaration.subject} cannot copy ${quote(directory)}: ${error.message}`,
      declaration.locate(),
    );
  }
}

/** The files of a bundle, less fleet.yaml and its objects. */
export function bundleFiles(
  pass: Pass,
  folder: Folder,
  { directory, files = {}, kustomization }: BundleContent,
  options: BundleOptions,
): { readonly files: Files; readonly modes: Modes } {
  const { declaration } = folder;
  const invalid = (message: string, fix: string, consequence?: string): void =>
    pass.complain({
      rule: 'synth/invalid',
      site: at(declaration),
      message: `${declaration.subject} ${message}`,
      fix,
      consequence,
    });
  const isFolder = directory !== undefined && statSync(directory, { throwIfNoEntry: false })?.isDirectory();
  if (directory !== undefined && !isFolder)
    invalid(`copies ${quote(directory)}, which is not a folder`, 'give a path from the folder that synth runs in');
  const copies = directory !== undefined && isFolder ? [...copyOf(pass, directory, folder)] : [];
  const result = new Map<string, string | Uint8Array>(copies.map(([path, { bytes }]) => [path, bytes]));
  const objects = sorted(objectsIn(pass, folder).map(([name]) => name));
  const inline: [string, string][] = kustomization
    ? [
        [
          'kustomization.yaml',
          GENERATED + writeYaml({ ...kustomization, resources: [...digList(kustomization, 'resources'), ...objects] }),
        ],
      ]
    : [];
  for (const [path, text] of [...Object.entries(files), ...inline]) {
    if (!staysInside(path) || isFleetYaml(path))
      invalid(
        `has a file named ${quote(path)}`,
        'give a plain path inside the bundle, other than fleet.yaml',
        'It would be written outside the bundle, or as another bundle.',
      );
    else if (result.has(path) || objects.includes(path))
      invalid(`gets the file ${quote(path)} twice`, 'rename or remove one');
    else result.set(path, text);
  }
  if (directory !== undefined && isFolder) {
    const bundle = conform<FleetYaml>(FLEET_YAML.schema, options).value;
    const named = [...namedByBundle(bundle, folderLister(directory)), ...namedByKustomizations(result)];
    const copy = overlay(EMPTY_TREE, result);
    for (const problem of leftOutProblems(directory, copy, named, at(declaration))) pass.complain(problem);
  }
  const hasChart = Boolean(options.helm?.chart || options.helm?.repo);
  const copied = ['kustomization.yaml', 'Chart.yaml'].find((name) => result.has(name));
  if (objects.length > 0 && !kustomization && (hasChart || copied)) {
    invalid(
      `holds both objects and ${hasChart ? 'a Helm chart' : `a ${copied}`}`,
      'put the objects in a second bundle, and let one depend on the other',
      'Fleet would not deploy the objects.',
    );
  }
  if (!hasChart && objects.length + result.size === 0 && directory === undefined) {
    invalid(
      'has nothing to deploy',
      'give it `helm`, `kustomization`, `directory` or `files`, or create objects inside it',
      'Fleet drops a bundle that has no resources.',
    );
  }
  return { files: result, modes: new Map(copies.map(([path, { mode }]) => [path, mode])) };
}
