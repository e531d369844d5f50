import { cached, type Path } from '../../../base/data';
import { matcher, requirementsOf, selectorFaults } from '../../../kube/selector';
import type { Labels } from '../../../kube/types';
import { clustersFor, type Inventory, NO_INVENTORY } from '../../../model/inventory';
import { spend } from '../../../template/meter';
import { type Dict, listOf, StringMap } from '../../../template/values';
import { IN_CLUSTER, SECRET_TYPE } from '../kinds';
import { normalizeName } from '../parameters';
import type { ClusterGenerator } from '../types/application-set';
import { addValues, type Context } from './context';
import { Failure, Unknowable } from './failure';

/** The name of the cluster that Argo CD runs in. */
export const IN_CLUSTER_NAME = 'in-cluster';

type Entries = readonly (readonly [string, string])[];

/** What the cluster generator reads from the Secret of one cluster. */
interface ClusterSecret {
  readonly server: string;
  readonly labels: Labels;
  readonly fields: Entries;
  /** Its labels and its annotations, if it has any. */
  readonly metadata: readonly { readonly key: string; readonly entries: Entries }[];
}

const secretsOf = cached((inventory: Inventory) =>
  clustersFor(inventory, 'argocd')?.map((cluster): ClusterSecret => {
    const { name, server = '', project = '' } = cluster;
    const labels = { ...cluster.labels, [SECRET_TYPE]: 'cluster' };
    const fields = Object.entries({ name, nameNormalized: normalizeName(name), server, project });
    const metadata = [{ key: 'labels', entries: Object.entries(labels) }];
    const annotations = Object.entries(cluster.annotations ?? {});
    if (annotations.length > 0) metadata.push({ key: 'annotations', entries: annotations });
    return { server, labels, fields, metadata };
  }),
);

function secretParameters({ fields, metadata }: ClusterSecret, goTemplate: boolean): Dict {
  const parameters: Dict = new Map(fields);
  if (goTemplate) {
    const maps: Dict = new Map(metadata.map(({ key, entries }) => [key, new StringMap(entries)]));
    return parameters.set('metadata', maps);
  }
  for (const { key, entries } of metadata) {
    for (const [name, value] of entries) parameters.set(`metadata.${key}.${name}`, value);
  }
  return parameters;
}

/** The parameters of Argo CD's own cluster when it has no Secret. */
function inClusterParameters(): Dict {
  const fields = { name: IN_CLUSTER_NAME, nameNormalized: IN_CLUSTER_NAME, server: IN_CLUSTER, project: '' };
  return new Map(Object.entries(fields));
}

/** With `flatList` there is one parameter set, which lists all the clusters. */
function flatListParameters(sets: Dict[]): Dict {
  const clusters = listOf('[]map[string]interface {}', sets);
  clusters.nil = sets.length === 0;
  return new Map([['clusters', clusters]]);
}

export function clusterParameters(
  { selector, values, flatList }: ClusterGenerator,
  path: Path,
  context: Context,
): Dict[] {
  const [fault] = selectorFaults(selector);
  if (fault) {
    throw new Failure(`the cluster selector is invalid: ${fault.message}`, [...path, 'selector', ...fault.path]);
  }
  const secrets = context.inventory && secretsOf(context.inventory);
  if (!secrets) throw new Unknowable(NO_INVENTORY);
  if (context.inventory?.partial) context.basis.add('partial-inventory');
  const matches = matcher(selector);
  spend(secrets.length / 8);
  const selected = secrets.filter(({ labels }) => matches(labels));
  const sets = selected.map((secret) => secretParameters(secret, context.templater.goTemplate));
  const selectsAll = requirementsOf(selector).length === 0;
  if (selectsAll && !selected.some(({ server }) => server === IN_CLUSTER)) sets.push(inClusterParameters());
  addValues(sets, values, path, context);
  return flatList ? [flatListParameters(sets)] : sets;
}
