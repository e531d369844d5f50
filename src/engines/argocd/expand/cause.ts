import { IN_CLUSTER_NAME } from './clusters';
import { identifyingParameter } from './element';
import type { Failure } from './failure';

/** The common reasons why an expansion fails. Each has a fix of its own. */
export type Cause =
  /** The template uses an object of Helm, such as `.Values`, so it was meant for Helm to render. */
  | 'helm-template'
  /** The template reads the metadata of Argo CD's own cluster, which has none unless it has a Secret. */
  | 'in-cluster-has-no-labels'
  /** A key is missing under `missingkey=error`, or that option is not written correctly. */
  | 'missing-key';

const HELM_OBJECTS = ['Release', 'Values', 'Chart', 'Capabilities'];

/** Templates read a cluster's labels from `.metadata`, often with the function `index`. */
const READS_LABELS = /metadata|index/;

export function causeOf({ details }: Failure): Cause | undefined {
  const { kind, names = [], element } = details;
  if (names.some((name) => HELM_OBJECTS.includes(name))) return 'helm-template';
  const isInCluster = element !== undefined && identifyingParameter(element)?.value === IN_CLUSTER_NAME;
  if (isInCluster && names.some((name) => READS_LABELS.test(name))) return 'in-cluster-has-no-labels';
  if (kind === 'missing-key' || kind === 'invalid-option') return 'missing-key';
  return undefined;
}
