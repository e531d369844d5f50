// The part of an Application's template that a release freezes.

import { type Data, defined, toList, unique } from '../../base/data';
import { releaseName } from '../../model/release-tracks';
import type { DeclaredSource, Origin } from '../../model/releasing';
import { isFixed } from '../../model/revision';
import type { ApplicationSource } from './types/application';

/** The annotation that says which release an Application has been given. */
export const RELEASE_ANNOTATION = 'cdk8s-waves/release';
/** The label that says which component of a stack an Application is. */
export const COMPONENT_LABEL = 'cdk8s-waves/component';
export const LEVEL_LABEL = 'cdk8s-waves/level';

/** One version of a workload. Its folder never changes, so it is fixed although it is read from a branch. */
export type FrozenWorkload = {
  /** A hash of its files, which names the folder. */
  readonly digest: string;
  /** The tags of its main images, for people. */
  readonly version?: string;
  /** If its steps differ, a template for the subfolder that a target reads. */
  readonly subfolder?: string;
};

/** Every string is a template. It is what `runs` has in releases.yaml. */
export type FrozenSource = {
  readonly source?: ApplicationSource;
  readonly sources?: ApplicationSource[];
  /** In place of a source. */
  readonly workload?: FrozenWorkload;
  /** In a stack, Helm values by the name of a step or of a cluster. */
  readonly valuesByStep?: Readonly<Record<string, Data>>;
  readonly valuesByCluster?: Readonly<Record<string, Data>>;
  /** Those values are merged into the text of `helm.values`. */
  readonly mergeIntoText?: boolean;
};

export function sourcesIn({ source, sources }: FrozenSource): readonly ApplicationSource[] {
  return Array.isArray(sources) && sources.length > 0 ? sources : toList(source);
}

export function mapSources(
  runs: FrozenSource,
  change: (source: ApplicationSource, index: number) => ApplicationSource,
): FrozenSource {
  const changed = sourcesIn(runs).map(change);
  return runs.sources?.length ? { ...runs, sources: changed } : defined({ ...runs, source: changed[0] });
}

export function originsOf(runs: FrozenSource): Origin[] {
  const { workload } = runs;
  if (workload) return [{ url: '', revision: workload.version ?? workload.digest, isMoving: false, isGit: false }];
  return sourcesIn(runs).map((source) => {
    const url = String(source?.repoURL ?? '');
    const revision = String(source?.targetRevision || 'HEAD');
    return { url, revision, isMoving: !isFixed(revision), isGit: !source?.chart && !url.startsWith('oci://') };
  });
}

const LONG_HASH = /^(?:sha256:)?([0-9a-f]{7})[0-9a-f]{33,}$/;

export function nameOfSource(runs: FrozenSource): string {
  const revisions = originsOf(runs).map(({ revision }) =>
    revision.replace(LONG_HASH, '$1').replace(/^refs\/\w+\//, ''),
  );
  return releaseName(unique(revisions).join('+'), runs);
}

export function freeze(runs: FrozenSource, revisions?: readonly string[]): Pick<DeclaredSource, 'name' | 'runs'> {
  const origins = originsOf(runs);
  const frozen = mapSources(runs, (source, index) =>
    revisions && origins[index].isMoving ? { ...source, targetRevision: revisions[index] } : source,
  );
  return { name: nameOfSource(frozen), runs: frozen };
}

/** Only the repositories and revisions of a source. Its values may be long, and may contain a credential. */
export function outlineOf(runs: FrozenSource): FrozenSource {
  const { source, sources } = mapSources(runs, ({ repoURL, chart, targetRevision }) =>
    defined({ repoURL, chart, targetRevision }),
  );
  return defined({ source, sources, workload: runs.workload });
}
