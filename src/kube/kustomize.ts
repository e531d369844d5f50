import { dig, digList, digText } from '../base/data';
import { childPath, hasFile, joinPath, parentPath, type Tree } from '../base/tree';
import type { Document } from './manifest';

const NAMES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

export function isKustomization(file: string): boolean {
  return NAMES.includes(file.slice(file.lastIndexOf('/') + 1));
}

export function kustomizationIn(tree: Tree, folder: string): string | undefined {
  const name = NAMES.find((candidate) => hasFile(tree, folder, candidate));
  return name && childPath(folder, name);
}

function pathsOf({ file }: Pick<Document, 'file'>, entries: readonly unknown[]): string[] {
  return entries.flatMap((entry) =>
    typeof entry === 'string' && !entry.includes('\n') ? joinPath(parentPath(file), entry) : [],
  );
}

/** The files and folders that a kustomization takes in. A remote one gives a path that does not exist. */
export function inputsOf(kustomization: Document): string[] {
  return pathsOf(
    kustomization,
    ['resources', 'bases', 'components'].flatMap((key) => digList(kustomization.raw, key)),
  );
}

/** The entries of a kustomization that change some objects and not others. */
export function patchesOf(
  kustomization: Document,
): { readonly file?: string; readonly text?: string; readonly target?: unknown }[] {
  const { raw } = kustomization;
  const entries = ['patches', 'patchesStrategicMerge', 'patchesJson6902', 'transformers'].flatMap((key) =>
    digList(raw, key),
  );
  const patches = entries.map((entry) => ({
    file: pathsOf(kustomization, [digText(entry, 'path') ?? entry]).at(0),
    text: digText(entry, 'patch') ?? (typeof entry === 'string' && entry.includes('\n') ? entry : undefined),
    target: dig(entry, 'target') ?? (digList(raw, 'transformers').includes(entry) ? {} : undefined),
  }));
  const replaced = digList(raw, 'replacements').flatMap((entry) =>
    dig(entry, 'targets') ? digList(entry, 'targets').map((target) => dig(target, 'select')) : [{}],
  );
  return [...patches, ...replaced.map((target) => ({ target: target ?? {} }))];
}

function generatorsOf(kustomization: unknown): unknown[] {
  return ['configMapGenerator', 'secretGenerator'].flatMap((key) => digList(kustomization, key));
}

/** The `files` of a kustomization's generators, from its own folder. An entry may be `KEY=PATH`. */
export function generatorFilesOf(kustomization: unknown): string[] {
  const entries = generatorsOf(kustomization).flatMap((generator) => digList(generator, 'files'));
  return entries.map((entry) => String(entry).replace(/^[^=]*=/, ''));
}

/** Every file and folder that the kustomization in `file` names. A remote one gives a path that does not exist. */
export function pathsNamedBy(file: string, kustomization: unknown): string[] {
  const listed = (...keys: string[]): unknown[] => keys.flatMap((key) => digList(kustomization, key));
  return pathsOf({ file }, [
    ...listed('resources', 'bases', 'components', 'crds', 'configurations', 'generators', 'transformers'),
    ...listed('patchesStrategicMerge'),
    ...listed('patches', 'patchesJson6902', 'replacements').map((entry) => dig(entry, 'path')),
    ...listed('helmCharts').flatMap((chart) => [dig(chart, 'valuesFile'), ...digList(chart, 'additionalValuesFiles')]),
    ...generatorsOf(kustomization).flatMap((generator) => [dig(generator, 'env'), ...digList(generator, 'envs')]),
    ...generatorFilesOf(kustomization),
    dig(kustomization, 'openapi', 'path'),
  ]);
}
