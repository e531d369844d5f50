import { dig, digList, digText, isData } from '../../base/data';
import type { InventoryReader } from '../../model/engine';
import { conformOrThrow } from '../../model/schema-faults';
import { groupOf } from './clusters';
import { CLUSTER_GROUP, FLEET, FLEET_GROUP } from './kinds';

/** Reads Fleet's Clusters and ClusterGroups. */
export const FLEET_CLUSTERS: InventoryReader = {
  clusterKind: 'Cluster',
  clusterOf({ raw, kind, group, name, namespace }, metadata) {
    if (kind !== 'Cluster' || group !== FLEET_GROUP) return undefined;
    const ready = digList(raw, 'status', 'conditions').find((condition) => digText(condition, 'type') === 'Ready');
    const paused = dig(raw, 'spec', 'paused') === true || undefined;
    const offline = /^false$/i.test(String(dig(ready, 'status'))) || undefined;
    const written = dig(raw, 'spec', 'templateValues');
    const templateValues = isData(written) ? written : {};
    return { name, namespace, ...metadata(), templateValues, paused, offline, engine: FLEET.id };
  },
  groupOf(document) {
    if (!CLUSTER_GROUP.has(document)) return undefined;
    conformOrThrow(CLUSTER_GROUP.schema, document.raw, document);
    return groupOf(document);
  },
};
