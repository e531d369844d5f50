import { canonical, defined, digList, groupBy, unique } from '../../base/data';
import { limitText, type Phase, phasesOf, type Rollout, stepText } from '../../model/rollout';
import { editsBetween } from './fields';
import type { Pair } from './pairs';

/** Targets that go from one step to another. */
export interface Move {
  readonly targets: readonly string[];
  readonly from: string;
  readonly to: string;
  readonly why: string;
}

/** A step, a gate or a limit that came, went or changed, in words. */
export interface ControlChange {
  readonly what: string;
  readonly before?: string;
  readonly after?: string;
}

/** `dependent` waits for `dependency`. */
export interface EdgeChange {
  readonly dependent: string;
  readonly dependency: string;
  readonly added: boolean;
}

/** One step of the very change, with only the targets that it touches. */
export interface Turn {
  readonly step: string;
  readonly targets: readonly string[];
  readonly pace: string;
}

const NO_STEP = 'no step';

function paceOf(phase: Phase<unknown>): string {
  const { gate, pauses, followedBy, canary } = phase;
  if (canary !== undefined) return [`${canary} canary`, ...(followedBy ?? (pauses ? ['pause'] : []))].join(', then ');
  return gate ? 'gate, synced by hand' : (limitText(phase) ?? 'all at once');
}

/** A step that awaits approval is left out of Fleet's partitions, and is a step all the same. */
function stepsOf(rollout: Rollout): Map<string, string> {
  const steps = new Map<string, string>();
  for (const name of rollout.awaitingApproval ?? []) steps.set(name, stepText(rollout, rollout.gate?.step ?? ''));
  for (const name of rollout.unmatched) steps.set(name, NO_STEP);
  for (const phase of phasesOf(rollout).reverse())
    for (const name of phase.targets) steps.set(name, stepText(rollout, phase.name));
  return steps;
}

function needsOf({ name, declared = {}, dependsOn = [] }: Rollout): [string, string][] {
  return [
    ...Object.entries(declared).flatMap(([child, needs]) => needs.map((need): [string, string] => [child, need])),
    ...dependsOn.map(({ text }): [string, string] => [name, text]),
  ];
}

export function edgeChanges(before: Rollout, after: Rollout): EdgeChange[] {
  const only = (side: Rollout, other: Rollout, added: boolean): EdgeChange[] => {
    const known = new Set(needsOf(other).map(canonical));
    return needsOf(side)
      .filter((need) => !known.has(canonical(need)))
      .map(([dependent, dependency]) => ({ dependent, dependency, added }));
  };
  return [...only(after, before, true), ...only(before, after, false)];
}

export function movesOf({ kept }: Pair, before: Rollout, after: Rollout, edges: readonly EdgeChange[]): Move[] {
  const [old, now] = [stepsOf(before), stepsOf(after)];
  const labels = new Map(kept.map(([a, b]) => [b.name, [a.labels, b.labels]]));
  const selectors = [before, after].flatMap(({ steps }) => steps.map(({ selector }) => selector)).join(' ');
  const rewired = new Set(edges.map(({ dependent }) => dependent));
  const whyOf = (target: string): string => {
    if (after.kind === 'AppOfApps') {
      if (rewired.has(target)) return 'its dependencies changed';
      const needs = digList(after.declared, target).map(String);
      return needs.some((need) => old.get(need) !== now.get(need))
        ? 'what it depends on moved'
        : 'its sync wave changed';
    }
    const [was = {}, is = {}] = labels.get(target) ?? [];
    const keys = unique([...Object.keys(was), ...Object.keys(is)]).filter(
      (key) => was[key] !== is[key] && selectors.includes(key),
    );
    const edits = keys.map((key) => {
      const [edit] = editsBetween({ label: was[key] }, { label: is[key] });
      return `label ${key} went from ${edit.before ?? 'unset'} to ${edit.after ?? 'unset'}`;
    });
    return edits.join(', ') || 'the steps changed';
  };
  const moved = [...now].flatMap(([target, to]) => {
    const from = old.get(target) ?? to;
    const isApproval =
      before.awaitingApproval?.includes(target) !== after.awaitingApproval?.includes(target) &&
      from !== NO_STEP &&
      to !== NO_STEP;
    return from === to || (isApproval && before.gate?.step !== after.gate?.step)
      ? []
      : [{ target, from, to, why: whyOf(target) }];
  });
  return [...groupBy(moved, ({ from, to, why }) => canonical([from, to, why])).values()].map((same) => ({
    targets: same.map(({ target }) => target).sort(),
    from: same[0].from,
    to: same[0].to,
    why: same[0].why,
  }));
}

function controlsOf(rollout: Rollout): Record<string, string | undefined> {
  const {
    kind,
    gate,
    paused,
    maxUnavailable,
    maxUnavailablePartitions,
    steps,
    unmatched,
    awaitingApproval = [],
  } = rollout;
  const phases = kind === 'AppOfApps' ? [] : phasesOf(rollout);
  const size = phases.reduce((sum, { targets }) => sum + targets.length, unmatched.length + awaitingApproval.length);
  const entries = phases.map((phase, index) => [
    stepText(rollout, phase.name),
    [phase.selector, paceOf(phase), !phase.barred && index < phases.length - 1 && 'no barrier']
      .filter(Boolean)
      .join('; '),
  ]);
  return {
    ...Object.fromEntries(entries),
    gate: gate && `${stepText(rollout, gate.step)} awaits approval of ${gate.digest}`,
    paused: paused && !gate ? 'yes' : undefined,
    'bundle limit': maxUnavailable !== undefined && maxUnavailable < size ? `${maxUnavailable} at a time` : undefined,
    'unavailable partitions':
      maxUnavailablePartitions && steps.length > 1 ? `${maxUnavailablePartitions} tolerated` : undefined,
  };
}

export function controlChanges(before: Rollout, after: Rollout): ControlChange[] {
  const [old, now] = [controlsOf(before), controlsOf(after)];
  const changes = unique([...Object.keys(now), ...Object.keys(old)])
    .filter((what) => old[what] !== now[what])
    .map((what): ControlChange => defined({ what, before: old[what], after: now[what] }));
  const [was, is] = [
    [old, now],
    [now, old],
  ].map(([side, other]) =>
    Object.keys(side)
      .filter((what) => side[what] && other[what])
      .join(', '),
  );
  return was === is ? changes : [{ what: 'order', before: was, after: is }, ...changes];
}

/** The steps in which `touched` get the change. Undefined stands for every target. */
export function turnsOf(rollout: Rollout, touched?: ReadonlySet<string>): Turn[] {
  const among = (targets: readonly string[] = []): string[] => targets.filter((name) => touched?.has(name));
  const manual = new Set(rollout.manual);
  const turns = [
    ...phasesOf(rollout).map((phase) => ({
      step: stepText(rollout, phase.name),
      targets: among(phase.targets).filter((name) => !manual.has(name)),
      pace: rollout.paused ? 'paused' : paceOf(phase),
    })),
    ...(rollout.gate
      ? [
          {
            step: `from ${stepText(rollout, rollout.gate.step)} on`,
            targets: among(rollout.awaitingApproval),
            pace: `after approval of ${rollout.gate.digest}`,
          },
        ]
      : []),
  ];
  const others = [
    { step: 'by hand', targets: among(rollout.manual), pace: 'only when a person acts' },
    { step: NO_STEP, targets: among(rollout.unmatched), pace: 'never' },
  ];
  const hasTargets = ({ targets }: Turn): boolean => targets.length > 0;
  return [...(touched ? turns.filter(hasTargets) : turns), ...others.filter(hasTargets)];
}
