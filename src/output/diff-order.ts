// Describes the order in which a change reaches its targets, for `waves diff`.

import { formatList, quote } from '../base/text';
import type { Turn } from '../model/change';
import type { UnitType } from '../model/unit-type';

const MAX_NAMES = 3;

/** Joins names for use in a sentence: "a", "a and b", "a, b and c", or "a, b, c and 5 more". */
export function namesText(names: readonly string[]): string {
  const isShortened = names.length > MAX_NAMES + 1;
  if (names.length < 2 || isShortened) return formatList(names, MAX_NAMES);
  return `${names.slice(0, -1).join(', ')} and ${names.at(-1)}`;
}

function turnText({ step, targets, pace, hold }: Turn, { words, stepsHold }: UnitType): string {
  // A turn has no targets if they are unknown, or if they are pods.
  const names = targets.length > 0 ? namesText(targets) : `its ${words.targets}`;
  const isOne = targets.length === 1;
  switch (hold) {
    case 'manual':
      return `${names} ${isOne ? 'needs' : 'need'} ${words.manual.need}`;
    case 'no-step':
      return `${names} ${isOne ? 'is' : 'are'} in no step, and will never be updated`;
    case 'approval':
      return `${step}, ${names} ${isOne ? 'is' : 'are'} updated only ${pace}`;
    case 'paused':
      return `${step} would update ${names}, but the ${words.unit} is paused`;
    case 'gate':
      return `${step} is a gate, where a person must ${words.manual.verb} ${names}`;
    default:
      return stepsHold === 'progress'
        ? `the ${words.unit} reaches ${quote(step)} (${pace})`
        : `${step} updates ${names}, ${pace}`;
  }
}

/** One sentence for each turn. Those that wait for another step start with "then". */
export function orderLines(order: readonly Turn[], type: UnitType): string[] {
  return order.map((turn, index) => {
    const isOutsideSteps = turn.hold === 'manual' || turn.hold === 'no-step';
    const text = turnText(turn, type);
    if (index === 0 || isOutsideSteps) return text;
    return `${turn.isSimultaneous ? 'at the same time,' : 'then'} ${text}`;
  });
}
