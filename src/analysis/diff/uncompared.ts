// Says which resources could not be compared.
import { groupBy, unique } from '../../base/data';
import { formatList } from '../../base/text';
import type { UnitChange } from '../../model/change';
import { placeText } from '../../model/resource-change';
import type { TargetOutcome } from './resources';
import { isLeftRunning } from './resources/targets';

/** The targets of a unit that has many are named by their unit. */
function namesOf(outcomes: readonly TargetOutcome[]): string[] {
  const byUnit = [...groupBy(outcomes, ({ target }) => target.pair)];
  return unique(byUnit.map(([{ unit }, own]) => (own.length > 1 ? unit.name : placeText(own[0].place))));
}

function riskLines(outcomes: readonly TargetOutcome[]): string[] {
  const namesAtRisk = ({ doubts }: TargetOutcome): string => formatList(unique(doubts.flatMap(({ atRisk }) => atRisk)));
  const groups = groupBy(outcomes.filter(namesAtRisk), namesAtRisk);
  return [...groups].map(
    ([objects, same]) => `whether ${formatList(namesOf(same))} will prune ${objects}, which the change removes`,
  );
}

/** What is not known about some targets, which are all new, all deleted, or all kept. */
function questionAbout(outcomes: readonly TargetOutcome[]): string {
  const [{ target }] = outcomes;
  const names = namesOf(outcomes);
  if (!target.before) return `which resources come with ${formatList(names)}`;
  if (!target.after && !isLeftRunning(target)) return `which resources go with ${formatList(names)}`;
  return `what ${formatList(names)} ${names.length === 1 ? 'creates or deletes' : 'create or delete'}`;
}

export function uncomparedLines(outcomes: readonly TargetOutcome[]): string[] {
  const entries = outcomes.flatMap((outcome) =>
    outcome.doubts.flatMap(({ unknown }) =>
      unknown ? { outcome, cause: `${unknown.reason}; ${unknown.remedy}` } : [],
    ),
  );
  const groups = groupBy(entries, ({ cause, outcome: { target } }) =>
    [cause, !target.before, !target.after, isLeftRunning(target)].join(),
  );
  const lines = [...groups.values()].map(
    (same) => `${questionAbout(same.map(({ outcome }) => outcome))}: ${same[0].cause}`,
  );
  return [...riskLines(outcomes), ...lines];
}

export function approvalLines(changes: readonly UnitChange[]): string[] {
  const names = changes.flatMap(({ unit, gate }) => (gate && !gate.isOldReleaseKnown ? unit.name : []));
  if (names.length === 0) return [];
  return [
    `what the approval of ${formatList(names)} changes or deletes behind the gate: the release that runs there is older than the old side; to see it, compare with the commit of the last approval`,
  ];
}
