import { dig, digList, digText, type Path } from '../base/data';
import type { Document } from './manifest';

/** Kinds whose pods start when the object is applied, and whose health a sync waits for. */
const WORKLOADS = ['Pod', 'Job', 'Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet', 'Rollout'];

export interface PodNeed {
  readonly kind: string;
  readonly name: string;
  readonly path: Path;
}

/** The ServiceAccount, ConfigMaps, Secrets and claims without which a workload's pods cannot start. */
export function podNeeds({ kind, raw }: Document): PodNeed[] {
  const pod = kind === 'Pod' ? ['spec'] : ['spec', 'template', 'spec'];
  const needs: PodNeed[] = [];
  const need = (wanted: string, holder: Path, field: string): void => {
    const name = digText(raw, ...holder, field);
    if (name && dig(raw, ...holder, 'optional') !== true) needs.push({ kind: wanted, name, path: [...holder, field] });
  };
  const each = (holder: Path, field: string): Path[] =>
    digList(raw, ...holder, field).map((_, index) => [...holder, field, index]);
  if (!WORKLOADS.includes(kind) || dig(raw, 'spec', 'replicas') === 0 || dig(raw, 'spec', 'suspend') === true)
    return needs;
  if (digText(raw, ...pod, 'serviceAccountName') !== 'default') need('ServiceAccount', pod, 'serviceAccountName');
  for (const volume of each(pod, 'volumes')) {
    need('ConfigMap', [...volume, 'configMap'], 'name');
    need('Secret', [...volume, 'secret'], 'secretName');
    need('PersistentVolumeClaim', [...volume, 'persistentVolumeClaim'], 'claimName');
  }
  const containers = [...each(pod, 'initContainers'), ...each(pod, 'containers')];
  for (const [wanted, prefix] of [
    ['ConfigMap', 'configMap'],
    ['Secret', 'secret'],
  ]) {
    for (const source of each(pod, 'volumes').flatMap((volume) => each([...volume, 'projected'], 'sources')))
      need(wanted, [...source, prefix], 'name');
    for (const source of containers.flatMap((container) => each(container, 'envFrom')))
      need(wanted, [...source, `${prefix}Ref`], 'name');
    for (const variable of containers.flatMap((container) => each(container, 'env')))
      need(wanted, [...variable, 'valueFrom', `${prefix}KeyRef`], 'name');
  }
  return needs;
}
