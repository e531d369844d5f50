import { objectKindOf } from '../../analysis/diff/pairs';
import { at } from '../../base/position';
import { formatList } from '../../base/text';
import { APPLICATION_SET, changedSet } from '../../engines/samples';
import type { Deletion, UnitChange } from '../../model/change';
import type { Report } from '../../model/finding';
import type { Rule } from '../../model/rule';

const PRESERVING_SET = APPLICATION_SET.replace(
  '  generators:',
  '  syncPolicy: { preserveResourcesOnDeletion: true }\n  generators:',
);

/** Reports a target that moves to another namespace, if its controller then prunes the old one. */
function* namespaceMove({ unit, kept }: UnitChange): Iterable<Report> {
  const moved = kept.find(([old, now]) => old.prunedFrom && now.prunedFrom && old.prunedFrom !== now.prunedFrom);
  if (!moved) return;
  const [old, now] = moved;
  yield {
    site: at(unit.document, 'spec'),
    message: `${objectKindOf(unit)} ${unit.name} moves from the namespace ${old.prunedFrom} to ${now.prunedFrom}, and prunes what it runs in the old one`,
    fix: 'keep the namespace, or deploy to the new one under another name and remove the old one afterwards',
  };
}

function* deletedTargets({ unit, status, deleted, hasUnknownTargets }: UnitChange): Iterable<Report> {
  const { targetsAreClusters, words } = unit.type;
  // If the targets are clusters, the replacement is the same unit with a new name. change/renames-release reports that.
  const isRename = ({ replacedBy }: Deletion): boolean =>
    Boolean(targetsAreClusters && replacedBy && status === 'deleted');
  const lost = deleted.filter((deletion) => deletion.cascades && !isRename(deletion));
  if (lost.length === 0) return;
  const names = hasUnknownTargets ? undefined : lost.map(({ name }) => name);
  const deletion =
    words.deletion?.(unit.name, names, status === 'deleted') ?? `${objectKindOf(unit)} ${unit.name} is deleted`;
  const successors = targetsAreClusters ? [] : lost.flatMap(({ replacedBy }) => replacedBy ?? []);
  const restart = successors.length > 0 ? `; ${formatList(successors, 2)} will be installed from scratch` : '';
  yield {
    site: at(unit.document, 'metadata', 'name'),
    message: `${deletion}, with the running resources${restart}`,
    fix: `to keep the resources, ${words.keepResources}`,
  };
}

export const rule: Rule = {
  id: 'change/deletes-workload',
  severity: 'warning',
  summary: 'a removal or rename that deletes running resources',
  consequence:
    'The controller deletes the resources at once, without following any steps. That includes volume claims.',
  fix: 'to keep the resources, keep the name, or first merge a change that protects them: set `preserveResourcesOnDeletion: true` on a set, remove the resources finalizer from an Application, or set `keepResources: true` on a bundle',
  details:
    'Only `waves diff` reports this. The files before the change decide whether resources are deleted, because those files are what is running. A removed Application or Rollout is deleted when the Application that syncs it prunes.',
  upstream: 'argo-cd applicationset/controllers/applicationset_controller.go deleteInCluster',
  examples: () => [changedSet('"web-{{.cluster}}"', '"{{.cluster}}-web"')],
  nearMisses: () => [
    {
      why: 'The Applications are renamed, but the set already has `preserveResourcesOnDeletion: true`.',
      files: {
        'old/web.yaml': PRESERVING_SET,
        'new/web.yaml': PRESERVING_SET.replace('"web-{{.cluster}}"', '"{{.cluster}}-web"'),
      },
    },
  ],
  provesDeletion: true,
  compare: (change) => [...namespaceMove(change), ...deletedTargets(change)],
};
