import { APPLICATION, APPLICATION_SET } from '../argocd/kinds';
import type { KubernetesObject } from '../core/kubernetes';
import type { Kind } from '../core/manifest';
import { CLUSTER_GROUP, GIT_REPO } from '../fleet/kinds';

/** The Kubernetes kinds that have a schema of ours. */
export const KINDS: readonly Kind<KubernetesObject>[] = [APPLICATION, APPLICATION_SET, GIT_REPO, CLUSTER_GROUP];

/** A file without any of these cannot matter by itself, and is parsed only if something refers to it. */
export const RELEVANT = /argoproj\.io|fleet\.cattle\.io|argocd-c|progressive.syncs/i;
