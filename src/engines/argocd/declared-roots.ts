// The `roots` of waves.yaml, as the Applications that they stand for.
import { cached, defined, type Path, remember } from '../../base/data';
import { isWithin, joinPath, parentPath } from '../../base/tree';
import { Document, type Manifest } from '../../kube/manifest';
import type { Repository } from '../../model/repository';
import { argoSettings } from './installation';
import { APPLICATION, ARGO_API, IN_CLUSTER, RESOURCES_FINALIZER } from './kinds';
import type { ApplicationManifest } from './types/application';
import type { DeclaredRoot } from './types/settings';

/** The `repoURL` of a declared root, which is always in this repository. */
export const THIS_REPOSITORY = '.';

/** The path within an entry of `roots` for a path of its Application. */
function pathInEntry(path: Path): Path {
  if (path[1] === 'source') return path.slice(2);
  return path[1] === 'destination' ? ['namespace'] : ['name'];
}

function applicationOf({ name, path, namespace = 'argocd', ...tools }: DeclaredRoot, folder: string): object {
  return {
    apiVersion: ARGO_API,
    kind: APPLICATION.name,
    metadata: { name, finalizers: [RESOURCES_FINALIZER] },
    spec: {
      project: 'default',
      source: defined({
        repoURL: THIS_REPOSITORY,
        path: path.startsWith('/') ? path : joinPath(folder, path) || '.',
        ...tools,
      }),
      destination: { server: IN_CLUSTER, namespace },
      syncPolicy: { automated: { prune: true } },
    },
  };
}

/** The settings are the same object in every round of rendering, so the documents are too. */
const documentsBySettings = new WeakMap<object, Document[]>();

function declaredRoots(repository: Repository): Document[] {
  const { settings, settingsSource: source } = repository;
  const { roots } = argoSettings(repository);
  if (!roots || !source) return [];
  // A waves.yaml above the two folders of a `diff` describes each of them.
  const folder = isWithin(source.file, '..') ? '' : parentPath(source.file);
  return remember(documentsBySettings, settings, () =>
    roots.map(
      (root, index) =>
        new Document(source.file, applicationOf(root, folder), (path, part) =>
          source.locate(['roots', index, ...pathInEntry(path)], part),
        ),
    ),
  );
}

export function isDeclaredRoot(repository: Repository, document: Document): boolean {
  return declaredRoots(repository).includes(document);
}

/** The Applications of a repository, and those that its waves.yaml declares. */
export const applicationsOf = cached((repository: Repository): Manifest<ApplicationManifest>[] => [
  ...repository.objects(APPLICATION),
  ...declaredRoots(repository).map((document) => APPLICATION.read(document)),
]);
