// Says which resources could not be compared.
import { groupBy, unique } from '../../base/data';
import { formatList } from '../../base/text';
import type { UnitChange } from '../../model/change';
import type { Unknown } from '../../model/finding';
import { placeText } from '../../model/resource-change';
import type { TargetOutcome } from './resources';
import { isLeftRunning } from './resources/targets';

/** The targets of a unit that has many are named by their unit. */
function namesOf(outcomes: readonly TargetOutcome[]): string[] {
  const byUnit = [...groupBy(outcomes, ({ target }) => target.pair)];
  return unique(byUnit.map(([{ unit }, own]) => (own.length > 1 ? unit.name : placeText(own[0].place()))));
}

function vanishedLines(outcomes: readonly TargetOutcome[]): string[] {
  const losing = outcomes.filter(({ vanished }) => vanished.length > 0);
  const groups = groupBy(losing, ({ vanished }) => formatList(unique(vanished.map(({ subject }) => subject))));
  return [...groups].map(
    ([objects, same]) =>
      `whether ${formatList(namesOf(same))} will prune ${objects}, which the change removes from the files`,
  );
}

function unknownOf({ unknown, target: { deployer, before, after } }: TargetOutcome): Unknown | undefined {
  return unknown ?? (before && after && deployer.unseenDeletionsIn?.(before.spec, after.spec));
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
  const causeOf = (outcome: TargetOutcome): string => `${unknownOf(outcome)?.reason}; ${unknownOf(outcome)?.remedy}`;
  const keyOf = (outcome: TargetOutcome): string =>
    [causeOf(outcome), !outcome.target.before, !outcome.target.after, isLeftRunning(outcome.target)].join();
  const groups = [...groupBy(outcomes.filter(unknownOf), keyOf).values()];
  return [...vanishedLines(outcomes), ...groups.map((same) => `${questionAbout(same)}: ${causeOf(same[0])}`)];
}

/** The targets behind a gate still run an older release, which neither side of the change shows. */
export function approvalLines(changes: readonly UnitChange[]): string[] {
  const names = changes.flatMap(({ unit, before, gate }) =>
    before?.closedGate && gate?.approved.length ? unit.name : [],
  );
  if (names.length === 0) return [];
  return [
    `what the approval of ${formatList(names)} changes or deletes behind the gate: the release that runs there is older than the base; to see it, pass the commit of the last approval as --base`,
  ];
}
