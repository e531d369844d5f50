import { posix, resolve } from 'node:path';
import { defined, unlessEmpty } from '../../base/data';
import { quote } from '../../base/text';
import { baseName, isWithin, joinPath, parentPath } from '../../base/tree';
import { inputsOf, isKustomization } from '../../kube/kustomize';
import { Code, literal, type Program } from '../../model/program';
import type { Repository } from '../../model/repository';
import { relativePath } from '../../repository/disk';
import type { Bundle } from './bundles';
import { fleetYamlIn } from './folders';
import { isFleetYaml } from './kinds';
import { localDependenciesOf, optionSetsOf } from './references';
import type { FleetYaml, HelmOptions } from './types';

/** Where values files from outside a bundle go in its new folder. */
const COPIES = 'imported';

/** A path of the repository as the app must write it. */
export function pathFromApp(repository: Repository, path: string): string {
  return relativePath(process.cwd(), resolve(repository.root, path)) || '.';
}

/** Whether synth copies what is at `path`, which starts at the bundle's folder. */
function isCopied(repository: Repository, { folder }: Bundle, path: string): boolean {
  const parts = joinPath(path).split('/').filter(Boolean);
  const isOtherBundle = (depth: number): boolean =>
    fleetYamlIn(repository.tree, joinPath(folder, ...parts.slice(0, depth + 1))) !== undefined;
  // Both `..` and a hidden name start with a dot.
  return parts.every((part, depth) => !part.startsWith('.') && !isOtherBundle(depth));
}

/**
 * Synth moves a bundle to a new folder, where a values file outside the old one is not found.
 * Returns the options with the paths of copies, and the `files` that make those copies.
 */
export function withValuesFiles(
  repository: Repository,
  bundle: Bundle,
  program: Program,
): { options: FleetYaml; files?: Record<string, Code> } {
  const { value, document } = bundle.manifest;
  const files: Record<string, Code> = {};
  const relocate = (written: string): string => {
    if (isCopied(repository, bundle, written)) return written;
    const original = joinPath(bundle.folder, written);
    if (repository.tree.read(original) === undefined) {
      program.differences.push(
        `${document.file}: the values file ${quote(written)} is not in this repository, and its path will start at the bundle's new folder`,
      );
      return written;
    }
    // Fleet treats a values file by its base name too, so that stays.
    const copy = joinPath(COPIES, original);
    files[copy] = new Code(`${program.use('readFileSync')}(${literal(pathFromApp(repository, original))}, 'utf8')`);
    program.differences.push(
      `${document.file}: the values file ${quote(written)} is copied into the bundle at each synth, and is listed as ${quote(copy)}`,
    );
    return copy;
  };
  const relocated = <T extends { helm?: HelmOptions }>(options: T): T =>
    options.helm?.valuesFiles
      ? { ...options, helm: { ...options.helm, valuesFiles: options.helm.valuesFiles.map(relocate) } }
      : options;
  const options = defined({
    ...relocated(value),
    targets: value.targets?.map(relocated),
    targetCustomizations: value.targetCustomizations?.map(relocated),
  });
  return { options, files: unlessEmpty(files) };
}

interface Reference {
  readonly file: string;
  readonly what: string;
  /** From the bundle's folder. */
  readonly path: string;
}

function referencesInOptions({ manifest: { value, document } }: Bundle): Reference[] {
  const { file } = document;
  return optionSetsOf(value).flatMap(({ helm, kustomize }) => {
    const localChart = helm?.repo || helm?.chart?.includes(':') ? undefined : helm?.chart;
    return [
      ...(localChart ? [{ file, what: `the chart ${quote(localChart)}`, path: localChart }] : []),
      ...(kustomize?.dir ? [{ file, what: `the kustomization ${quote(kustomize.dir)}`, path: kustomize.dir }] : []),
    ];
  });
}

/** The `file://` dependencies of a Chart.yaml, and the inputs of a kustomization. */
function referencesInFile(repository: Repository, { folder }: Bundle, file: string): Reference[] {
  const isChart = baseName(file) === 'Chart.yaml';
  const [document] = isChart || isKustomization(file) ? repository.documentsIn(file) : [];
  if (!document) return [];
  const here = posix.relative(`/${folder}`, `/${parentPath(file)}`);
  if (!isChart)
    return inputsOf(document).map((input) => ({
      file,
      what: `the input ${quote(input)}`,
      path: posix.relative(`/${folder}`, `/${input}`),
    }));
  return localDependenciesOf(document.raw).map((dependency) => ({
    file,
    what: `the dependency ${quote(`file://${dependency}`)}`,
    path: joinPath(here, dependency),
  }));
}

/** Says which other paths of a bundle will lead nowhere, and which files will be in it that are not today. */
export function reportLostPaths(repository: Repository, bundle: Bundle, program: Program): void {
  const { folder, manifest } = bundle;
  const references = [
    ...referencesInOptions(bundle),
    ...bundle.files().flatMap((file) => referencesInFile(repository, bundle, file)),
  ];
  for (const { file, what } of references.filter(({ path }) => !isCopied(repository, bundle, path)))
    program.differences.push(
      `${file}: ${what} is not among the files that synth copies to the bundle's new folder, so Fleet will not find it. Move it into ${folder || 'the bundle'}, and correct the path`,
    );
  const note = (text: string): void => {
    program.differences.push(`${manifest.document.file}: ${text}`);
  };
  if (!isFleetYaml(manifest.document.file))
    note('it is copied into the bundle, where Fleet takes it for a manifest. Delete it');
  if (isWithin(relativePath(repository.root, process.cwd()), folder))
    note(
      'its folder also holds the app, whose files would be copied into the bundle. Move the bundle to a folder of its own',
    );
}
