// Which steps of a bundle a release may reach: those before its first closed gate.

import { digList, digText } from '../../../base/data';
import type { PendingGate } from '../../../model/intent';
import type { UnitRecord } from '../../../model/release-record';
import type { DeclaredStep } from '../../../model/strategy';

/** What can open a gate: the bundle's own `approved`, and its entry in releases.yaml. */
export interface Approvals {
  readonly approved?: Readonly<Record<string, string>>;
  readonly record?: UnitRecord;
}

/** Whether a release can stop before the step at `index`, for a person or for the soak of the step before it. */
export function hasGate(steps: readonly DeclaredStep[], index: number): boolean {
  return Boolean(steps[index].manual || steps[index - 1]?.soak);
}

/** The first gate that is closed for this digest. A soak comes before the approval of the same step. */
export function pendingGate(
  steps: readonly DeclaredStep[],
  { approved, record }: Approvals,
  digest: string,
): PendingGate | undefined {
  const isRolledBack = record?.rolledBack?.includes(digest);
  const lists = (field: 'approved' | 'soaked', step: string): boolean =>
    digList(record?.[field], step).includes(digest);
  for (const [index, { name, manual }] of steps.entries()) {
    const before = steps.at(index - 1);
    const isSoaking = record && index > 0 && before?.soak && (isRolledBack || !lists('soaked', before.name));
    if (isSoaking) return { step: name, digest, isSoak: true };
    const isApproved = !isRolledBack && (digText(approved, name) === digest || lists('approved', name));
    if (manual && !isApproved) return { step: name, digest };
  }
  return undefined;
}

/** Fleet copies a bundle's labels to its deployments. From this one, a status shows which commit Fleet has read. */
export const RELEASE_LABEL = 'cdk8s-waves/release';

/** Opening a gate changes no digest, so the label also counts the steps that are open. */
export function releaseLabelOf(steps: readonly DeclaredStep[], digest: string, gate: PendingGate | undefined): string {
  const open = gate ? steps.findIndex(({ name }) => name === gate.step) : steps.length;
  return `${digest}.${open}`;
}
