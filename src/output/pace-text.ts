import { limitText } from '../model/limit';
import type { Step } from '../model/step';
import type { UnitOutline } from '../model/unit';

/** How fast a step goes, such as "2 at a time". */
export function paceText({ type, targets, promotion }: UnitOutline, step: Step): string {
  if (step.isGate && promotion) return `gate, then ${limitText(step.limit) ?? type.words.noLimit}`;
  if (step.isGate) return 'gate: a person syncs it';
  if (!targets.unknown && step.targets.length === 0) return 'skipped';
  const text = limitText(step.limit);
  if (text === undefined) return type.words.noLimit;
  return step.limit.value === 0 ? '0 at a time, so no update starts' : text;
}
