import { cached, dig, isData, remember, unlessEmpty } from '../../base/data';
import { nameGlob } from '../../base/glob';
import { hasFile, joinPath, pathFrom, walk } from '../../base/tree';
import { inputsOf, kustomizationIn, patchesOf } from '../../kube/kustomize';
import type { Document } from '../../kube/manifest';
import type { Repository } from '../../model/repository';
import { sourcesOf } from './kinds';
import type { Resource } from './sync-order';
import type { ApplicationSource, ApplicationSpec } from './types/application';

/** What one Application syncs, as far as this repository shows. */
export interface Contents {
  readonly resources: readonly Resource[];
  /** Documents in its files that have no `apiVersion` or no `kind`. */
  readonly untyped?: readonly Document[];
  /** Patches, a chart, a plugin or another repository may add to it or change it. */
  readonly partial: boolean;
}

const UNSEEN: Contents = { resources: [], partial: true };

function joined(parts: readonly Contents[]): Contents {
  return parts.length === 1
    ? parts[0]
    : {
        resources: parts.flatMap(({ resources }) => resources),
        untyped: parts.flatMap(({ untyped = [] }) => untyped),
        partial: parts.some(({ partial }) => partial),
      };
}

function resourcesAmong(documents: readonly Document[]): Omit<Contents, 'partial'> {
  return {
    resources: documents.filter(({ kind }) => kind).map((document) => ({ document })),
    untyped: documents.filter(({ kind }) => !kind),
  };
}

function kustomized(repository: Repository, file: string, seen: Set<string>): Contents {
  const { tree } = repository;
  const [kustomization] = repository.documentsIn(file);
  if (!kustomization || seen.has(file)) return UNSEEN;
  seen.add(file);
  const { resources, untyped, partial } = joined(
    inputsOf(kustomization).map((input) => {
      const inner = kustomizationIn(tree, input);
      if (inner) return kustomized(repository, tree.real(inner), seen);
      const documents = repository.documentsIn(tree.real(input));
      return { ...resourcesAmong(documents), partial: documents.length === 0 };
    }),
  );
  const common = dig(kustomization.raw, 'commonAnnotations');
  const generates = [
    'configMapGenerator',
    'secretGenerator',
    'generators',
    'helmCharts',
    'namePrefix',
    'nameSuffix',
  ].some((key) => dig(kustomization.raw, key));
  return {
    resources: isData(common)
      ? resources.map(({ document, added }) => ({ document, added: { ...(added as object), ...common } }))
      : resources,
    untyped,
    partial: partial || generates || patchesOf(kustomization).length > 0,
  };
}

function plain(
  repository: Repository,
  folder: string,
  { recurse, include, exclude, disableExtensionFilter }: NonNullable<ApplicationSource['directory']>,
): Contents {
  const [included, excluded] = [nameGlob(include || '*'), nameGlob(exclude ?? '')];
  const entries = walk(repository.tree, folder, ({ directory }) => !directory || recurse === true);
  const files = entries
    .filter(
      ({ directory, path }) => !directory && included(pathFrom(folder, path)) && !excluded(pathFrom(folder, path)),
    )
    .map(({ path }) => path);
  const isManifest = (file: string): boolean => /\.(ya?ml|json)$/.test(file);
  const documents = files
    .filter((file) => isManifest(file) && !file.includes('.waves/'))
    .flatMap((file) => repository.documentsIn(repository.tree.real(file)));
  return {
    ...resourcesAmong(documents),
    partial: files.some((file) => file.endsWith('.jsonnet') || (disableExtensionFilter && !isManifest(file))),
  };
}

function contentsAt(repository: Repository, folder: string, source: ApplicationSource): Contents {
  const { tree } = repository;
  const asDirectory = unlessEmpty(source.directory) !== undefined;
  const kustomization = asDirectory ? undefined : kustomizationIn(tree, folder);
  const isChart = !asDirectory && hasFile(tree, folder, 'Chart.yaml');
  if (source.plugin) return UNSEEN;
  if (!kustomization && !isChart) return plain(repository, folder, source.directory ?? {});
  const rendered = repository.rendered(tree.real(folder));
  const overridden = unlessEmpty(source.helm ?? source.kustomize) !== undefined;
  if (rendered) return { resources: rendered.map((document) => ({ document })), partial: overridden };
  return kustomization
    ? joined([kustomized(repository, tree.real(kustomization), new Set()), { resources: [], partial: overridden }])
    : UNSEEN;
}

const known = cached((_: Repository) => new Map<string, Contents>());

export function contentsOf(repository: Repository, spec: ApplicationSpec): Contents {
  const sources = sourcesOf(spec).filter((source) => source.path !== undefined || !source.ref);
  const parts = sources.map((source) => {
    const path = joinPath(source.path ?? '');
    const base = source.chart
      ? undefined
      : repository.folderOf(
          source.repoURL,
          (root) => repository.tree.list(joinPath(root, path)) !== undefined,
          path === '',
        );
    if (base === undefined || !repository.tree.list(joinPath(base, path))) return UNSEEN;
    const key = JSON.stringify([
      base,
      path,
      source.directory,
      Boolean(source.plugin),
      Boolean(unlessEmpty(source.helm ?? source.kustomize)),
    ]);
    return remember(known(repository), key, () => contentsAt(repository, joinPath(base, path), source));
  });
  return joined(parts);
}
