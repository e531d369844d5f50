import { canonical } from '../../../base/data';
import { at } from '../../../base/position';
import { formatCount, formatList } from '../../../base/text';
import type { Rule } from '../../../model/rule';
import { changedSet } from '../../samples';
import type { ApplicationTargetSpec } from '../specs';
import { PROGRESSIVE_SYNC } from './upstream';

function isEditedWithoutRevision(before: ApplicationTargetSpec, after: ApplicationTargetSpec): boolean {
  const old = before.syncsOnRevision;
  const now = after.syncsOnRevision;
  if (!old || !now) return false;
  return canonical(old.edit) !== canonical(now.edit) && canonical(old.trigger) === canonical(now.trigger);
}

export const rule: Rule = {
  id: 'change/not-rolled',
  severity: 'warning',
  summary: 'an edit that RollingSync does not sync by itself',
  consequence:
    'From Argo CD 3.3, RollingSync syncs an Application only when its revision changes. These stay OutOfSync until the next revision or the next edit, while the set reports success.',
  fix: 'change `targetRevision` in the same commit, or sync the Applications by hand',
  details:
    'Only `waves diff` reports it. It is silent under `versions: { argocd: "3.2" }` or older, and where the Applications follow a branch of this repository, since the commit itself is then a new revision.',
  upstream: PROGRESSIVE_SYNC,
  examples: () => [changedSet('path: web,', 'path: web-v2,')],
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
