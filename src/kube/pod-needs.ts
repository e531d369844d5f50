import { dig, digList, digText, type Path } from '../base/data';
import type { Document } from './manifest';

/** The built-in kinds whose pods start when the object is applied. */
const WORKLOADS = ['Pod', 'Job', 'Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet'];

/** An object that a pod refers to, and the path of that reference. */
export interface PodNeed {
  readonly kind: string;
  readonly name: string;
  readonly path: Path;
}

/** The fields that refer to a ConfigMap or a Secret in a projected volume, in `envFrom` and in `env`. */
const REFERENCE_FIELDS = [
  { kind: 'ConfigMap', projected: 'configMap', envFrom: 'configMapRef', env: 'configMapKeyRef' },
  { kind: 'Secret', projected: 'secret', envFrom: 'secretRef', env: 'secretKeyRef' },
];

function startsPods({ kind, raw }: Document, customWorkloads: readonly string[]): boolean {
  const isWorkload = WORKLOADS.includes(kind) || customWorkloads.includes(kind);
  if (!isWorkload || (kind !== 'Pod' && dig(raw, 'spec', 'template') === undefined)) return false;
  return dig(raw, 'spec', 'replicas') !== 0 && dig(raw, 'spec', 'suspend') !== true;
}

/**
 * The ServiceAccount, ConfigMaps, Secrets and PersistentVolumeClaims that a workload's pods need in order to start.
 * `customWorkloads` are further kinds that have a pod template, as a Deployment has.
 */
export function podNeeds(document: Document, customWorkloads: readonly string[] = []): PodNeed[] {
  if (!startsPods(document, customWorkloads)) return [];
  const { raw } = document;
  const pod = document.kind === 'Pod' ? ['spec'] : ['spec', 'template', 'spec'];
  const needs: PodNeed[] = [];
  const addNeed = (kind: string, parent: Path, field: string): void => {
    const name = digText(raw, ...parent, field);
    const isOptional = dig(raw, ...parent, 'optional') === true;
    if (name && !isOptional) needs.push({ kind, name, path: [...parent, field] });
  };
  const itemPaths = (parent: Path, field: string): Path[] =>
    digList(raw, ...parent, field).map((_, index) => [...parent, field, index]);

  if (digText(raw, ...pod, 'serviceAccountName') !== 'default') addNeed('ServiceAccount', pod, 'serviceAccountName');

  const volumes = itemPaths(pod, 'volumes');
  for (const volume of volumes) {
    addNeed('ConfigMap', [...volume, 'configMap'], 'name');
    addNeed('Secret', [...volume, 'secret'], 'secretName');
    addNeed('PersistentVolumeClaim', [...volume, 'persistentVolumeClaim'], 'claimName');
  }

  const containers = [...itemPaths(pod, 'initContainers'), ...itemPaths(pod, 'containers')];
  const projectedSources = volumes.flatMap((volume) => itemPaths([...volume, 'projected'], 'sources'));
  const envSources = containers.flatMap((container) => itemPaths(container, 'envFrom'));
  const variables = containers.flatMap((container) => itemPaths(container, 'env'));
  for (const { kind, projected, envFrom, env } of REFERENCE_FIELDS) {
    for (const source of projectedSources) addNeed(kind, [...source, projected], 'name');
    for (const source of envSources) addNeed(kind, [...source, envFrom], 'name');
    for (const variable of variables) addNeed(kind, [...variable, 'valueFrom', env], 'name');
  }
  return needs;
}
