import { cached, dig, isData, remember, unlessEmpty } from '../../base/data';
import { hasFile, joinPath } from '../../base/tree';
import { inputsOf, kustomizationIn, patchesOf } from '../../kube/kustomize';
import type { Document } from '../../kube/manifest';
import { isComplete, type Rendering } from '../../model/rendering';
import type { Repository } from '../../model/repository';
import { sourcesOf } from './kinds';
import { manifestFilesIn } from './render/directory';
import type { ApplicationRenderable } from './render/targets';
import type { Resource } from './sync-order';
import type { ApplicationSource, ApplicationSpec, DirectorySource } from './types/application';

/** What one Application syncs, as far as this repository shows. */
export interface Contents {
  readonly resources: readonly Resource[];
  /** Documents in its files that have no `apiVersion` or no `kind`. */
  readonly untyped?: readonly Document[];
  /** Patches, a chart, a plugin or another repository may add to it or change it. */
  readonly isPartial: boolean;
}

const UNKNOWN_CONTENTS: Contents = { resources: [], isPartial: true };

/** The fields of a kustomization that add resources or rename them. */
const GENERATING_FIELDS = [
  'configMapGenerator',
  'secretGenerator',
  'generators',
  'helmCharts',
  'namePrefix',
  'nameSuffix',
];

function mergeContents(parts: readonly Contents[]): Contents {
  if (parts.length === 1) return parts[0];
  return {
    resources: parts.flatMap(({ resources }) => resources),
    untyped: parts.flatMap(({ untyped = [] }) => untyped),
    isPartial: parts.some(({ isPartial }) => isPartial),
  };
}

function documentContents(documents: readonly Document[], isPartial: boolean): Contents {
  return {
    resources: documents.filter(({ kind }) => kind).map((document) => ({ document })),
    untyped: documents.filter(({ kind }) => !kind),
    isPartial,
  };
}

/** Reads a kustomization without running kustomize. `visited` has the kustomizations that were already read. */
function kustomizationContents(repository: Repository, file: string, visited: Set<string>): Contents {
  const { tree } = repository;
  const [kustomization] = repository.documentsIn(file);
  if (!kustomization || visited.has(file)) return UNKNOWN_CONTENTS;
  visited.add(file);
  const inputs = inputsOf(kustomization).map((input) => {
    const nested = kustomizationIn(tree, input);
    if (nested) return kustomizationContents(repository, tree.real(nested), visited);
    const documents = repository.documentsIn(tree.real(input));
    return documentContents(documents, documents.length === 0);
  });
  const { resources, untyped, isPartial } = mergeContents(inputs);
  const annotations = dig(kustomization.raw, 'commonAnnotations');
  const annotate = ({ document, commonAnnotations }: Resource): Resource => ({
    document,
    commonAnnotations: isData(annotations) ? { ...commonAnnotations, ...annotations } : commonAnnotations,
  });
  const generatesResources = GENERATING_FIELDS.some((field) => dig(kustomization.raw, field));
  return {
    resources: resources.map(annotate),
    untyped,
    isPartial: isPartial || generatesResources || patchesOf(kustomization).length > 0,
  };
}

function isManifestFile(file: string): boolean {
  return /\.(ya?ml|json)$/.test(file);
}

/** Reads a folder of plain manifests. */
function directoryContents(repository: Repository, folder: string, options: DirectorySource): Contents {
  const files = manifestFilesIn(repository.tree, folder, options);
  const documents = files
    .filter((file) => isManifestFile(file) && !file.includes('.waves/'))
    .flatMap((file) => repository.documentsIn(repository.tree.real(file)));
  return documentContents(documents, !files.every(isManifestFile));
}

/** Whether the Application passes its own options to helm or kustomize. */
function hasOverrides({ helm, kustomize }: ApplicationSource): boolean {
  return unlessEmpty(helm ?? kustomize) !== undefined;
}

function folderContents(repository: Repository, folder: string, source: ApplicationSource): Contents {
  if (source.plugin) return UNKNOWN_CONTENTS;
  const { tree } = repository;
  // With `directory` options, Argo CD reads the folder as plain manifests, whatever is in it.
  if (source.directory && unlessEmpty(source.directory)) return directoryContents(repository, folder, source.directory);
  const kustomization = kustomizationIn(tree, folder);
  const isChart = hasFile(tree, folder, 'Chart.yaml');
  if (!kustomization && !isChart) return directoryContents(repository, folder, source.directory ?? {});
  const rendered = repository.rendered(tree.real(folder));
  if (rendered) return { resources: rendered.map((document) => ({ document })), isPartial: hasOverrides(source) };
  if (!kustomization) return UNKNOWN_CONTENTS;
  const contents = kustomizationContents(repository, tree.real(kustomization), new Set());
  return { ...contents, isPartial: contents.isPartial || hasOverrides(source) };
}

const contentsCache = cached((_: Repository) => new Map<string, Contents>());

function sourceContents(repository: Repository, source: ApplicationSource): Contents {
  if (source.chart) return UNKNOWN_CONTENTS;
  const path = joinPath(source.path ?? '');
  const hasPath = (base: string): boolean =>
    repository.tree.list(base === '' ? path : joinPath(base, path)) !== undefined;
  const base = repository.folderOf(source.repoURL, hasPath, path === '');
  if (base === undefined || !hasPath(base)) return UNKNOWN_CONTENTS;
  const key = JSON.stringify([base, path, source.directory, Boolean(source.plugin), hasOverrides(source)]);
  return remember(contentsCache(repository), key, () => folderContents(repository, joinPath(base, path), source));
}

/** What an Application syncs, as its files show it without running any tool. */
export function writtenContentsOf(repository: Repository, spec: ApplicationSpec): Contents {
  if (spec.source && !spec.sources?.length && !spec.source.ref) return sourceContents(repository, spec.source);
  // A source with a `ref` and no `path` only provides values files to other sources.
  const sources = sourcesOf(spec).filter((source) => source.path !== undefined || !source.ref);
  return mergeContents(sources.map((source) => sourceContents(repository, source)));
}

const contentsOfResources = cached((resources: readonly Document[]) => documentContents(resources, false));

/** What an Application syncs. Where its rendering fails or is unknown, its files are read as they are written. */
export function contentsOf(
  repository: Repository,
  renderable: ApplicationRenderable,
  rendering: Rendering | undefined = repository.followed(renderable),
): Contents {
  if (rendering && isComplete(rendering)) return contentsOfResources(rendering.resources);
  // One source may be rendered although another is not.
  const isRendered = rendering?.resources.some((document) => repository.renderedWith(document) || document.renderedBy);
  return rendering && isRendered
    ? documentContents(rendering.resources, true)
    : writtenContentsOf(repository, renderable.application.spec);
}
