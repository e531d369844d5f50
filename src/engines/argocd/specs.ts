import { cached, canonical, dig, remember } from '../../base/data';
import { at } from '../../base/position';
import { joinPath } from '../../base/tree';
import { inputsOf, kustomizationIn } from '../../kube/kustomize';
import type { Manifest } from '../../kube/manifest';
import type { Repository } from '../../model/repository';
import type { TargetSpec } from '../../model/target';
import type { Definition } from '../../model/unit';
import { RESOURCES_FINALIZER, sourcesOf } from './kinds';
import { isPinned } from './revisions';
import type { ApplicationManifest, ApplicationSource } from './types/application';
import type { ApplicationSetManifest, ApplicationSetSpec } from './types/application-set';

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

/** What one Application runs. */
export interface ApplicationTargetSpec extends TargetSpec {
  /** Set where RollingSync syncs a change to `edit` only together with a change to `trigger`. */
  readonly syncsOnRevision?: { readonly trigger: unknown; readonly edit: unknown };
}

/** `needsRevision` says that only a new revision makes the controller sync it. */
export function applicationSpecOf(
  repository: Repository,
  { metadata = {}, spec }: Application,
  needsRevision = false,
): ApplicationTargetSpec {
  const { name = '', labels, annotations, finalizers } = metadata;
  const sources = sourcesOf(spec);
  const inputs = followedBy(repository, sources);
  const releases = sources.flatMap(({ chart, helm }) => (chart || helm ? (helm?.releaseName ?? name) : []));
  const prunes = spec.syncPolicy?.automated?.prune;
  const revisions = sources.map(({ repoURL, chart, targetRevision }) => [repoURL, chart, targetRevision || 'HEAD']);
  // An Application that follows this repository gets a new revision from the very commit that edits it.
  const waitsForRevision = needsRevision && inputs.length === 0;
  return {
    name,
    value: { metadata: { labels, annotations, finalizers }, spec },
    labels,
    cascades: finalizers?.some((finalizer) => finalizer.startsWith(RESOURCES_FINALIZER)) ?? false,
    identity: canonical([spec.destination, sources.map(({ repoURL, path, chart }) => [repoURL, path, chart])]),
    helmRelease: prunes && releases.length === 1 ? releases[0] : undefined,
    prunedFrom: prunes ? spec.destination?.namespace : undefined,
    inputs,
    syncsOnRevision: waitsForRevision ? { trigger: revisions, edit: [sources, spec.destination] } : undefined,
  };
}

/** What stands for each Application of a set while they are not known. */
export function templateSpecOf(
  repository: Repository,
  { template, syncPolicy }: ApplicationSetSpec,
  needsRevision: boolean,
): ApplicationTargetSpec {
  const spec = applicationSpecOf(repository, template, needsRevision);
  // The controller adds the resources finalizer, unless the template has finalizers of its own.
  if (template.metadata?.finalizers?.length) return spec;
  return { ...spec, cascades: syncPolicy?.preserveResourcesOnDeletion !== true };
}

export function setDefinition({ document, value }: Manifest<ApplicationSetManifest>): Definition {
  const { template, generators, strategy, ...settings } = value.spec;
  const labels = dig(document.raw, 'metadata', 'labels');
  const annotations = dig(document.raw, 'metadata', 'annotations');
  return {
    settings: { metadata: { labels, annotations }, spec: settings },
    targeting: { spec: { generators, strategy } },
    orderFields: ['spec.strategy'],
    strategy: { value: strategy, at: at(document, 'spec', 'strategy') },
    keepsUnlistedTargets: /^create-(only|update)$/.test(settings.syncPolicy?.applicationsSync ?? ''),
  };
}
