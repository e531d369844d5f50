import { dig, digText } from '../../base/data';
import type { InventoryReader } from '../../model/engine';
import { ARGO_CD, SECRET_TYPE } from './kinds';

/** Reads the Secrets in which Argo CD keeps its clusters. */
export const CLUSTER_SECRETS: InventoryReader = {
  clusterOf({ raw, kind, group }, metadata) {
    if (kind !== 'Secret' || group !== '' || dig(raw, 'metadata', 'labels', SECRET_TYPE) !== 'cluster')
      return undefined;
    const decoded = (key: string): string => Buffer.from(digText(raw, 'data', key) ?? '', 'base64').toString();
    const field = (key: string): string | undefined => digText(raw, 'stringData', key) ?? (decoded(key) || undefined);
    return {
      name: field('name') ?? '',
      server: field('server'),
      project: field('project'),
      namespaces: field('namespaces')
        ?.split(',')
        .map((name) => name.trim()),
      ...metadata(),
      engine: ARGO_CD.id,
    };
  },
};
