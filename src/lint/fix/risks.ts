// Asks the comparison of `waves diff` whether some edits could rename or delete anything that runs.
import { withChangedParents } from '../../analysis/diff/changed-parents';
import { compareRepositories } from '../../analysis/diff/changes';
import { unique } from '../../base/data';
import { formatList } from '../../base/text';
import type { Document } from '../../kube/manifest';
import type { UnitChange } from '../../model/change';
import type { IndexedRepository } from '../../repository/repository';
import { openSides } from '../../repository/sides';

export interface Risk {
  /** The object that it concerns, if that is known. */
  readonly document?: Document;
  /** It follows "because" in a sentence. */
  readonly reason: string;
  /** Set if nothing shows a loss, and waves cannot see the resources. */
  readonly unseen?: { readonly prunes: boolean };
}

function shownLoss({ unit, status, removed, kept, resources }: UnitChange): string | undefined {
  const { subject } = unit.document;
  if (status === 'deleted') return `it would rename or remove ${subject}`;
  const lost = removed.map(({ name }) => name);
  if (lost.length > 0) return `${subject} would lose the ${unit.type.words.targets} ${formatList(lost, 3)}`;
  const gone = resources.filter(({ change, isLoss }) => isLoss || change === 'pruned' || change === 'left');
  if (gone.length > 0)
    return `${subject} would no longer deploy ${formatList(unique(gone.map(({ kind, name }) => `${kind} ${name}`)), 3)}`;
  if (kept.some(([old, now]) => old.neverPrunes && !now.neverPrunes))
    return `${subject} would start to prune, which deletes whatever has left Git but still runs`;
  if (kept.some(([old, now]) => !old.cascades && now.cascades))
    return `deleting ${subject} would then delete its resources too`;
  if (kept.some(([old, now]) => old.helmRelease !== now.helmRelease))
    return `it would rename the Helm release of ${subject}`;
  return undefined;
}

function riskOf(change: UnitChange): Risk | undefined {
  const { unit, changed, unseen, kept, mayLoseTargets } = change;
  const { document } = unit;
  const reason = shownLoss(change);
  if (reason) return { document, reason };
  if (mayLoseTargets)
    return { document, reason: `waves cannot list the targets of ${document.subject}, and the edit may remove some` };
  const { deploysUnseen } = unit.definition();
  const hidden = kept.filter(([, { name }]) => unseen.has(name) || (deploysUnseen && changed.includes(name)));
  if (hidden.length === 0) return undefined;
  const unknown = unseen.get(hidden[0][1].name);
  const cause = unknown ? `: ${unknown.reason}; ${unknown.remedy}` : '';
  return {
    document,
    reason: `the edit may change which resources ${document.subject} deploys, and waves cannot see those${cause}`,
    unseen: { prunes: hidden.some(([, { neverPrunes }]) => !neverPrunes) },
  };
}

export function risksOf(before: IndexedRepository, after: IndexedRepository): Risk[] {
  // An edit can reach units that the command does not report on.
  const whole = { paths: [''] };
  const sides = withChangedParents(openSides({ ...before.options, ...whole }, { ...after.options, ...whole }));
  const { changes, mayDelete } = compareRepositories(sides, () => true);
  const risks = changes.flatMap((change) => riskOf(change) ?? []);
  return mayDelete && risks.length === 0
    ? [{ reason: '`waves diff` finds that it may delete running resources' }]
    : risks;
}
