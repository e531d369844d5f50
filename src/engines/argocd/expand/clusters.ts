import { cached, type Path } from '../../../base/data';
import { matcher, requirementsOf, selectorFaults } from '../../../kube/selector';
import { clustersFor, type Inventory, NO_INVENTORY } from '../../../model/inventory';
import { spend } from '../../../template/meter';
import { type Dict, listOf, StringMap, type Value } from '../../../template/values';
import { IN_CLUSTER, SECRET_TYPE } from '../kinds';
import { normalizeName } from '../parameters';
import type { ClusterGenerator } from '../types/application-set';
import { addValues, type Context } from './context';
import { Failure, Unknowable } from './failure';

const secretsOf = cached((inventory: Inventory) =>
  clustersFor(inventory, 'argocd')?.map(({ name, server = '', project = '', labels: own, annotations = {} }) => {
    const labels = { ...own, [SECRET_TYPE]: 'cluster' };
    const fields = Object.entries({ name, nameNormalized: normalizeName(name), server, project });
    return {
      server,
      labels,
      fields,
      metadata: Object.entries({ labels, annotations })
        .map(([key, map]) => [key, Object.entries(map)] as const)
        .filter(([, entries]) => entries.length > 0),
    };
  }),
);

export function clusterParameters(
  { selector, values, flatList }: ClusterGenerator,
  path: Path,
  context: Context,
): Dict[] {
  const [fault] = selectorFaults(selector);
  if (fault)
    throw new Failure(`the cluster selector is invalid: ${fault.message}`, [...path, 'selector', ...fault.path]);
  const secrets = context.inventory && secretsOf(context.inventory);
  if (!secrets) throw new Unknowable(NO_INVENTORY);
  if (context.inventory?.partial) context.basis.add('partial-inventory');
  const selects = matcher(selector);
  spend(secrets.length / 8);
  const chosen = secrets.filter(({ labels }) => selects(labels));
  const sets = chosen.map(({ fields, metadata }) => {
    const parameters: Dict = new Map(fields);
    if (context.templater.go)
      return parameters.set(
        'metadata',
        new Map<string, Value>(metadata.map(([key, entries]) => [key, new StringMap(entries)])),
      );
    for (const [key, entries] of metadata)
      for (const [name, value] of entries) parameters.set(`metadata.${key}.${name}`, value);
    return parameters;
  });
  if (requirementsOf(selector).length === 0 && !chosen.some(({ server }) => server === IN_CLUSTER)) {
    sets.push(
      new Map(Object.entries({ name: 'in-cluster', nameNormalized: 'in-cluster', server: IN_CLUSTER, project: '' })),
    );
  }
  addValues(sets, values, path, context);
  return flatList
    ? [new Map([['clusters', Object.assign(listOf('[]map[string]interface {}', sets), { nil: sets.length === 0 })]])]
    : sets;
}
