import type { Compared } from '../../analysis/diff/changes';
import { at } from '../../base/position';
import { formatCount, formatList } from '../../base/text';
import { changedSet } from '../../engines/samples';
import type { Rule } from '../../model/rule';

const KEEP = {
  Application: 'keep the name, or first merge the removal of its resources finalizer',
  ApplicationSet: 'keep the names, or first merge `preserveResourcesOnDeletion: true`',
  FleetBundle: 'first merge `keepResources: true`',
  GitRepo: 'first merge `keepResources: true`',
  Rollout: 'keep the Rollout and its name',
};

function subjectOf({ change, owner, blind }: Compared, names: readonly string[]): string {
  if (owner.kind === 'FleetBundle')
    return `the bundle ${owner.name} is uninstalled from ${blind ? 'every cluster' : `${formatCount(names.length, 'cluster')} (${formatList(names)})`}`;
  if (owner.kind !== 'ApplicationSet') return `${owner.kind} ${owner.name} is deleted`;
  const which = blind ? 'every Application' : `${formatCount(names.length, 'Application')} (${formatList(names)})`;
  return `ApplicationSet ${owner.name} ${change.status === 'deleted' ? 'is deleted, and with it' : 'deletes'} ${which}`;
}

export const rule: Rule = {
  id: 'change/deletes-workload',
  severity: 'warning',
  summary: 'a removal or rename that takes running resources with it',
  consequence: 'The controller deletes the resources, volume claims included, at once and outside any step.',
  fix: 'if they should live on, keep the name, or first merge `preserveResourcesOnDeletion: true` (a set), no resources finalizer (an Application) or `keepResources: true` (a bundle)',
  details:
    'Only `waves diff` reports it. The old side decides whether a deletion cascades, because that is what runs. A removed Application or Rollout goes when whatever syncs it prunes.',
  upstream: 'argo-cd applicationset/controllers/applicationset_controller.go deleteInCluster',
  examples: () => [changedSet('"web-{{.cluster}}"', '"{{.cluster}}-web"')],
  *compare(item) {
    const { change, owner } = item;
    const moved = item.kept.find(([old, now]) => old.prunedFrom && now.prunedFrom && old.prunedFrom !== now.prunedFrom);
    if (moved)
      yield {
        site: at(owner.document, 'spec'),
        message: `${owner.kind} ${owner.name} goes from the namespace ${moved[0].prunedFrom} to ${moved[1].prunedFrom}, and prunes what it runs in the old one`,
        fix: 'keep the namespace, or deploy to the new one under another name and remove the old afterwards',
      };
    const lost = change.deleted.filter(
      ({ cascades, replacedBy }) =>
        cascades && !(replacedBy && change.status === 'deleted' && owner.kind === 'FleetBundle'),
    );
    if (lost.length === 0) return;
    const successors = lost.flatMap(({ replacedBy }) => (owner.kind === 'FleetBundle' ? [] : (replacedBy ?? [])));
    yield {
      site: at(owner.document, 'metadata', 'name'),
      fix: `if they should live on, ${KEEP[owner.kind]}`,
      message: `${subjectOf(
        item,
        lost.map(({ name }) => name),
      )}, with the running resources${successors.length > 0 ? `; ${formatList(successors, 2)} will start afresh` : ''}`,
    };
  },
};
