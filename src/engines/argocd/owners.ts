import { cached, canonical, dig, digText, remember } from '../../base/data';
import { joinPath } from '../../base/tree';
import { inputsOf, kustomizationIn } from '../../kube/kustomize';
import type { Document } from '../../kube/manifest';
import type { Deployment, Owner } from '../../model/deployment';
import { soleOwner } from '../../model/deployment';
import type { Repository } from '../../model/repository';
import { APPLICATION, RESOURCES_FINALIZER, sourcesOf } from './kinds';
import { rootModels } from './read-roots';
import { losesSpecEdits, type SetModel, setModels } from './read-sets';
import { isPinned } from './revisions';
import type { ApplicationManifest, ApplicationSource } from './types/application';

type Application = Pick<ApplicationManifest, 'spec'> & { readonly metadata?: Partial<ApplicationManifest['metadata']> };

const reaches = cached((_: Repository) => new Map<string, string[]>());

/** A folder, and whatever its kustomization pulls in. */
function reachOf(repository: Repository, folder: string): string[] {
  return remember(reaches(repository), folder, () => {
    const paths = new Set([folder]);
    for (const path of paths) {
      const file = kustomizationIn(repository.tree, path);
      for (const kustomization of file ? repository.documentsIn(file) : [])
        for (const input of inputsOf(kustomization)) paths.add(input);
    }
    return [...paths];
  });
}

/** What the sources that follow a branch of this repository read. */
function followedBy(repository: Repository, sources: readonly ApplicationSource[]): string[] {
  const rootOf = (source: ApplicationSource | undefined, path: string): string | undefined =>
    !source || source.chart || isPinned(source.targetRevision)
      ? undefined
      : repository.folderOf(
          source.repoURL ?? '',
          (root) =>
            (repository.tree.list(joinPath(root, path)) ?? repository.tree.read(joinPath(root, path))) !== undefined,
          path === '',
        );
  return sources.flatMap((source) => {
    const path = joinPath(source.path ?? '');
    const root = source.ref && source.path === undefined ? undefined : rootOf(source, path);
    const values = (source.helm?.valueFiles ?? []).flatMap((file) => {
      const [, ref, rest] = /^\$([^/]+)\/(.*)/.exec(file) ?? [];
      const base = ref
        ? rootOf(
            sources.find((other) => other.ref === ref),
            rest,
          )
        : root;
      return base === undefined ? [] : joinPath(base, ref || file.startsWith('/') ? '' : path, rest ?? file);
    });
    return [...(root === undefined ? [] : reachOf(repository, joinPath(root, path))), ...values];
  });
}

function deploymentOf(repository: Repository, { metadata = {}, spec }: Application, rolls = false): Deployment {
  const { name = '', labels, annotations, finalizers } = metadata;
  const sources = sourcesOf(spec);
  const inputs = followedBy(repository, sources);
  const releases = sources.flatMap(({ chart, helm }) => (chart || helm ? (helm?.releaseName ?? name) : []));
  return {
    name,
    value: { metadata: { labels, annotations, finalizers }, spec },
    labels,
    cascades: finalizers?.some((finalizer) => finalizer.startsWith(RESOURCES_FINALIZER)) ?? false,
    identity: canonical([spec.destination, sources.map(({ repoURL, path, chart }) => [repoURL, path, chart])]),
    release: releases.length === 1 && spec.syncPolicy?.automated?.prune ? releases[0] : undefined,
    prunedFrom: spec.syncPolicy?.automated?.prune ? spec.destination?.namespace : undefined,
    inputs,
    // One that follows this repository gets a new revision from the very commit that edits it.
    lazy:
      rolls && inputs.length === 0
        ? {
            trigger: sources.map(({ repoURL, chart, targetRevision }) => [repoURL, chart, targetRevision || 'HEAD']),
            edit: [sources, spec.destination],
          }
        : undefined,
  };
}

function ofSet(repository: Repository, { document, set, expansion, steps, rollout }: SetModel): Owner {
  const { template, generators, strategy, ...settings } = set.value.spec;
  const rolls = steps.length > 0 && losesSpecEdits(repository);
  const own = deploymentOf(repository, template, rolls);
  const isPreserved = settings.syncPolicy?.preserveResourcesOnDeletion === true;
  return {
    kind: 'ApplicationSet',
    name: document.name,
    namespace: document.namespace,
    document,
    rollout,
    deployments: expansion.error
      ? undefined
      : expansion.generated?.map(({ application }) => deploymentOf(repository, application, rolls)),
    template: { ...own, cascades: template.metadata?.finalizers?.length ? own.cascades : !isPreserved },
    settings: {
      metadata: {
        labels: dig(document.raw, 'metadata', 'labels'),
        annotations: dig(document.raw, 'metadata', 'annotations'),
      },
      spec: settings,
    },
    targeting: { spec: { generators, strategy } },
    strategy,
    keepsStrays: /^create-(only|update)$/.test(digText(settings, 'syncPolicy', 'applicationsSync') ?? ''),
  };
}

export function argoOwners(repository: Repository): Owner[] {
  const roots = rootModels(repository);
  const rollouts = new Map(roots.map(({ document, rollout }) => [document, rollout]));
  const parents = new Map<Document, Owner['parent']>();
  for (const { children, document, partial } of roots)
    for (const child of children) parents.set(child.document, { name: document.name, complete: !partial });
  const applications = repository.objects(APPLICATION).map(({ document, value }) => ({
    ...soleOwner('Application', document, deploymentOf(repository, value)),
    rollout: rollouts.get(document),
  }));
  return [...applications, ...setModels(repository).map((model) => ofSet(repository, model))].map((owner) => ({
    ...owner,
    parent: parents.get(owner.document),
  }));
}
