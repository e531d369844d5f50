import { canonical } from '../../../base/data';
import { at } from '../../../base/position';
import { formatCount, formatList } from '../../../base/text';
import type { NearMiss, Rule } from '../../../model/rule';
import { APPLICATION_SET, changedSet } from '../../samples';
import type { ApplicationTargetSpec } from '../specs';
import { editedSet } from './samples';
import { PROGRESSIVE_SYNC } from './upstream';

/** The rule sees the targets of every unit, and only an Application has `syncsOnRevision`. */
type Spec = Pick<ApplicationTargetSpec, 'name' | 'syncsOnRevision'>;

function isEditedWithoutRevision(before: Spec, after: Spec): boolean {
  const previous = before.syncsOnRevision;
  const current = after.syncsOnRevision;
  if (!previous || !current) return false;
  return (
    canonical(previous.edit) !== canonical(current.edit) && canonical(previous.trigger) === canonical(current.trigger)
  );
}

export const rule: Rule = {
  id: 'change/not-rolled',
  severity: 'warning',
  summary: 'an edit that RollingSync does not sync automatically',
  consequence:
    'From Argo CD 3.3, RollingSync syncs an Application only when its revision changes. The edited Applications stay OutOfSync until the next revision or the next edit, while the set reports success.',
  fix: 'change `targetRevision` in the same commit, or sync the Applications manually',
  details:
    'Only `waves diff` reports it. It is not reported with `versions: { argocd: "3.2" }` or older. It is also not reported if the Applications follow a branch of this repository, because the commit itself is then a new revision.',
  upstream: PROGRESSIVE_SYNC,
  examples: () => [changedSet('path: web,', 'path: web-v2,')],
  nearMisses: (): NearMiss[] => [
    {
      why: 'Before Argo CD 3.3, RollingSync syncs every Application that is OutOfSync, with or without a new revision.',
      files: {
        'old/web.yaml': APPLICATION_SET,
        'new/web.yaml': editedSet({ from: 'path: web,', to: 'path: web-v2,' }),
        'waves.yaml': 'versions: { argocd: "3.2" }\n',
      },
    },
    {
      why: 'An edit to a label does not change what an Application deploys, so it needs no sync.',
      files: {
        'old/web.yaml': APPLICATION_SET,
        'new/web.yaml': editedSet({ from: 'labels: {', to: 'labels: { team: web,' }),
      },
    },
  ],
  *compare({ unit, kept, hasUnknownTargets }) {
    const names = kept.filter(([before, after]) => isEditedWithoutRevision(before, after)).map(([, { name }]) => name);
    if (names.length === 0) return;
    const edited = hasUnknownTargets
      ? 'its Applications'
      : `${formatCount(names.length, 'Application')} (${formatList(names)})`;
    yield {
      site: at(unit.document, 'spec', 'template', 'spec'),
      message: `ApplicationSet ${unit.name} edits ${edited} without a new revision, so the edit is not synced until the next change`,
    };
  },
};
