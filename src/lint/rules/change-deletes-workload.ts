import { objectKindOf } from '../../analysis/diff/pairs';
import { at } from '../../base/position';
import { formatList } from '../../base/text';
import { changedSet } from '../../engines/samples';
import type { Deletion, UnitChange } from '../../model/change';
import type { Report } from '../../model/finding';
import type { Rule } from '../../model/rule';

/** A target that moves to another namespace, and whose controller then prunes the old one. */
function* namespaceMove({ unit, kept }: UnitChange): Iterable<Report> {
  const moved = kept.find(([old, now]) => old.prunedFrom && now.prunedFrom && old.prunedFrom !== now.prunedFrom);
  if (!moved) return;
  const [old, now] = moved;
  yield {
    site: at(unit.document, 'spec'),
    message: `${objectKindOf(unit)} ${unit.name} goes from the namespace ${old.prunedFrom} to ${now.prunedFrom}, and prunes what it runs in the old one`,
    fix: 'keep the namespace, or deploy to the new one under another name and remove the old afterwards',
  };
}

function* deletedTargets({ unit, status, deleted, hasUnknownTargets }: UnitChange): Iterable<Report> {
  const { targetsAreClusters, words } = unit.type;
  // Where targets are clusters, a successor is the same unit with a new name, which change/renames-release reports.
  const isRename = ({ replacedBy }: Deletion): boolean =>
    Boolean(targetsAreClusters && replacedBy && status === 'deleted');
  const lost = deleted.filter((deletion) => deletion.cascades && !isRename(deletion));
  if (lost.length === 0) return;
  const names = hasUnknownTargets ? undefined : lost.map(({ name }) => name);
  const deletion =
    words.deletion?.(unit.name, names, status === 'deleted') ?? `${objectKindOf(unit)} ${unit.name} is deleted`;
  const successors = targetsAreClusters ? [] : lost.flatMap(({ replacedBy }) => replacedBy ?? []);
  const restart = successors.length > 0 ? `; ${formatList(successors, 2)} will start afresh` : '';
  yield {
    site: at(unit.document, 'metadata', 'name'),
    message: `${deletion}, with the running resources${restart}`,
    fix: `if they should live on, ${words.keepResources}`,
  };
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
  provesDeletion: true,
  compare: (change) => [...namespaceMove(change), ...deletedTargets(change)],
};
