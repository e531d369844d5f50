// An approval edits no resource in Git. What it changes is the difference from the release that last passed its gate.
import { groupBy, sorted } from '../../base/data';
import type { UnitChange, UnitPair } from '../../model/change';
import type { Unit } from '../../model/unit';
import type { History, Sides } from '../../repository/sides';
import { unitGraphOf } from '../units';
import { compareUnit } from './compare-unit';
import { contextOf } from './context';
import { openedGates, versionTexts } from './gates';
import { pairOf } from './pairs';
import { radiusOfChange } from './radius';
import { ResourceComparer, type TargetOutcome } from './resources';

/** A change, and what is known about the resources of its targets. */
export interface Compared {
  readonly change: UnitChange;
  readonly outcomes: readonly TargetOutcome[];
}

/** The newest commit, up to the base, in which a gate was open. */
function lastCommitOpening(unit: Unit, step: string, history: History): string | undefined {
  const { hasOpenGate } = unit.definition();
  for (const { text, lastCommit } of history.versionsOf(unit.file)) if (hasOpenGate?.(text, step)) return lastCommit;
  return undefined;
}

/** Compares some targets of a unit with what an earlier commit gave them. */
function compareSince(sides: Sides, { id }: Unit, targets: readonly string[]): Compared | undefined {
  const [before, after] = [sides.before, sides.after].map((side) => unitGraphOf(side).find(id));
  if (!before || !after) return undefined;
  const whole = pairOf(after, before, after);
  const names = new Set(targets);
  const kept = whole.kept.filter(([, { name }]) => whole.hasUnknownTargets || names.has(name));
  const pair: UnitPair = { ...whole, kept, created: [], removed: [] };
  const comparer = new ResourceComparer(sides);
  const outcomes = comparer.compare(comparer.targetsOf(pair));
  return { change: compareUnit(pair, contextOf(sides, [pair], outcomes, comparer)), outcomes };
}

function merged({ change }: Compared, parts: readonly Compared[], sides: Sides): Compared {
  const all = <T>(listOf: (part: UnitChange) => Iterable<T>): T[] => parts.flatMap((part) => [...listOf(part.change)]);
  const changed = sorted(all((part) => part.changed));
  const versions = all((part) => part.versions);
  const radius = radiusOfChange(change.unit, unitGraphOf(sides.after), new Set(changed));
  return {
    outcomes: parts.flatMap(({ outcomes }) => outcomes),
    change: {
      ...change,
      changed,
      versions,
      kept: all((part) => part.kept),
      compared: new Set(all((part) => part.compared)),
      resources: all((part) => part.resources),
      order: all((part) => part.order),
      fields: [...change.fields, ...all((part) => part.fields.filter(({ targets }) => targets.length > 0))],
      blastRadius: { ...change.blastRadius, change: radius },
      gate: change.gate && { ...change.gate, versions: versionTexts(versions), isOldReleaseKnown: true },
    },
  };
}

/** For a change that only approves gates: the same change, with what it releases if Git's history shows that. */
export function withApprovedRelease(compared: Compared, sides: Sides): Compared {
  const { change } = compared;
  const { history } = sides;
  if (!history || !change.before || !change.gate?.approved.length || change.gate.isApprovedAtOnce) return compared;
  const { before } = change;
  const byCommit = groupBy(openedGates(change), ({ name }) => lastCommitOpening(before, name, history));
  const parts = [...byCommit].map(
    ([commit, gates]) =>
      commit &&
      compareSince(
        history.since(commit),
        change.unit,
        gates.flatMap(({ targets }) => targets),
      ),
  );
  const found = parts.flatMap((part) => part || []);
  return found.length === parts.length ? merged(compared, found, sides) : compared;
}
