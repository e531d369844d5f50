// What a change does at the gates that synth keeps closed by leaving steps out of a manifest.
import { sorted, unique } from '../../base/data';
import type { GateChange, UnitPair, VersionChange } from '../../model/change';
import type { DeclaredTargets, Unit } from '../../model/unit';

interface Gates {
  /** The declared steps that a release can reach. */
  readonly open: readonly DeclaredTargets[];
  /** The closed gate, and every step after it. */
  readonly closed: readonly DeclaredTargets[];
}

export function gatesOf(unit: Unit): Gates {
  const steps = unit.definition().declaredSteps ?? [];
  const index = steps.findIndex(({ name }) => name === unit.closedGate?.step);
  return index < 0 ? { open: steps, closed: [] } : { open: steps.slice(0, index), closed: steps.slice(index) };
}

const targetsIn = (steps: readonly DeclaredTargets[]): string[] => steps.flatMap(({ targets }) => targets);

/** Each gate that was closed and is open now, with the targets from there up to the next gate. */
export function openedGates({ before, after }: UnitPair): DeclaredTargets[] {
  if (!before || !after) return [];
  const closed = new Set(gatesOf(before).closed.map(({ name }) => name));
  const gates: DeclaredTargets[] = [];
  for (const step of gatesOf(after).open.filter(({ name }) => closed.has(name))) {
    const last = step.isGate ? undefined : gates.pop();
    gates.push(last ? { ...last, targets: [...last.targets, ...step.targets] } : step);
  }
  return gates;
}

export function versionTexts(versions: readonly VersionChange[]): string[] {
  return unique(versions.map(({ name, before, after }) => `${name} ${before} → ${after}`));
}

/**
 * `changed` are the targets that get another version than the old side gives them, and `versionsFor` names what some
 * targets run afterwards.
 */
export function gateChangeOf(
  { before, after }: UnitPair,
  changed: readonly string[],
  versionsFor: (targets: readonly string[]) => string[],
): GateChange | undefined {
  if (!before || !after?.definition().declaredSteps) return undefined;
  const { open, closed } = gatesOf(after);
  const closedBefore = new Set(gatesOf(before).closed.map(({ name }) => name));
  const gatesBefore = new Set(before.definition().declaredSteps?.flatMap(({ name, isGate }) => (isGate ? name : [])));
  const isRelease = changed.length > 0;
  // A release closes every gate, so one that is open afterwards has been approved for that very release.
  const approved = open.filter(
    ({ name, isGate }) => isGate && (closedBefore.has(name) || (isRelease && gatesBefore.has(name))),
  );
  const closesAgain = after.closedGate && after.closedGate.digest !== before.closedGate?.digest;
  if (approved.length === 0 && !isRelease && !closesAgain) return undefined;

  const released = approved.length > 0 ? targetsIn(open.slice(open.indexOf(approved[0]))) : [];
  const waiting = new Set(targetsIn(closed));
  const paused = new Set(after.isPaused ? changed : after.manual);
  const inSteps = new Set(targetsIn(open));
  return {
    updated: sorted(changed.filter((name) => inSteps.has(name) && !paused.has(name))),
    waiting: sorted(isRelease ? changed.filter((name) => waiting.has(name)) : waiting),
    waitsAt: after.closedGate?.step,
    digest: after.closedGate?.digest,
    isSoak: after.closedGate?.isSoak,
    approved: approved.map(({ name }) => name),
    released: sorted(released),
    isApprovedAtOnce: isRelease && approved.length > 0,
    isOldReleaseKnown: !approved.some(({ name }) => closedBefore.has(name)),
    versions: approved.length > 0 ? versionsFor(released) : [],
  };
}
