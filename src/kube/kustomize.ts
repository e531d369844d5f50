import { dig, digList, digText } from '../base/data';
import { baseName, childPath, hasFile, joinPath, parentPath, type Tree } from '../base/tree';
import type { Document } from './manifest';

export const KUSTOMIZATION_NAMES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

export function isKustomization(file: string): boolean {
  return KUSTOMIZATION_NAMES.includes(baseName(file));
}

/** The path of the kustomization file in a folder, if there is one. */
export function kustomizationIn(tree: Tree, folder: string): string | undefined {
  const name = KUSTOMIZATION_NAMES.find((candidate) => hasFile(tree, folder, candidate));
  return name && childPath(folder, name);
}

/** The items of the lists under each of the keys. */
function itemsUnder(map: unknown, ...keys: string[]): unknown[] {
  return keys.flatMap((key) => digList(map, key));
}

/** Where kustomize accepts a path or inline YAML, a string with several lines is inline YAML. */
function isPath(entry: unknown): entry is string {
  return typeof entry === 'string' && !entry.includes('\n');
}

/** The entries that are paths, resolved from the folder of the kustomization in `file`. */
function resolvePaths(file: string, entries: readonly unknown[]): string[] {
  return entries.filter(isPath).map((entry) => joinPath(parentPath(file), entry));
}

/** The files and folders that a kustomization includes. A remote one gives a path that does not exist. */
export function inputsOf({ file, raw }: Document): string[] {
  return resolvePaths(file, itemsUnder(raw, 'resources', 'bases', 'components'));
}

/** An entry of a kustomization that changes only some of its objects. */
export interface Patch {
  /** The file that contains the patch. */
  readonly file?: string;
  /** The patch itself, if it is inline. */
  readonly text?: string;
  /** Selects the objects that are changed. `{}` means that any object may be changed. */
  readonly target?: unknown;
}

function patchOf({ file, raw }: Document, entry: unknown): Patch {
  const path = digText(entry, 'path') ?? entry;
  const inlineText = typeof entry === 'string' && entry.includes('\n') ? entry : undefined;
  const defaultTarget = digList(raw, 'transformers').includes(entry) ? {} : undefined;
  return {
    file: resolvePaths(file, [path]).at(0),
    text: digText(entry, 'patch') ?? inlineText,
    target: dig(entry, 'target') ?? defaultTarget,
  };
}

function patchesOfReplacement(replacement: unknown): Patch[] {
  // A replacement without `targets` is in a file of its own.
  if (!dig(replacement, 'targets')) return [{ target: {} }];
  return digList(replacement, 'targets').map((target) => ({ target: dig(target, 'select') ?? {} }));
}

/** The patches, transformers and replacements of a kustomization. */
export function patchesOf(kustomization: Document): Patch[] {
  const { raw } = kustomization;
  const entries = itemsUnder(raw, 'patches', 'patchesStrategicMerge', 'patchesJson6902', 'transformers');
  const patches = entries.map((entry) => patchOf(kustomization, entry));
  const replacements = digList(raw, 'replacements').flatMap(patchesOfReplacement);
  return [...patches, ...replacements];
}

function generatorsOf(kustomization: unknown): unknown[] {
  return itemsUnder(kustomization, 'configMapGenerator', 'secretGenerator');
}

/** The `files` of a kustomization's generators, relative to its folder. An entry `KEY=PATH` gives its path. */
export function generatorFilesOf(kustomization: unknown): string[] {
  const entries = generatorsOf(kustomization).flatMap((generator) => digList(generator, 'files'));
  return entries.map((entry) => String(entry).replace(/^[^=]*=/, ''));
}

/** Every file and folder that the kustomization in `file` names. A remote one gives a path that does not exist. */
export function pathsNamedBy(file: string, kustomization: unknown): string[] {
  const listed = (...keys: string[]): unknown[] => itemsUnder(kustomization, ...keys);
  return resolvePaths(file, [
    ...listed('resources', 'bases', 'components', 'crds', 'configurations', 'generators', 'transformers'),
    ...listed('patchesStrategicMerge'),
    ...listed('patches', 'patchesJson6902', 'replacements').map((entry) => dig(entry, 'path')),
    ...listed('helmCharts').flatMap((chart) => [dig(chart, 'valuesFile'), ...digList(chart, 'additionalValuesFiles')]),
    ...generatorsOf(kustomization).flatMap((generator) => [dig(generator, 'env'), ...digList(generator, 'envs')]),
    ...generatorFilesOf(kustomization),
    dig(kustomization, 'openapi', 'path'),
  ]);
}
