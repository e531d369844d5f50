import { spanText } from '../base/duration';
import { amountText, limitText } from '../model/limit';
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

/** For a step that is not the last: how much of it may be unfinished when the next one starts. */
function overlapText({ targets: known }: UnitOutline, { limit, targets, overlapsNext }: Step): string {
  if (!overlapsNext || (!known.unknown && targets.length === 0)) return '';
  const allowsAll = known.unknown ? limit.written === '100%' : (limit.value ?? 0) >= targets.length;
  if (allowsAll) return '; the next step does not wait';
  return limit.value === 0 ? '' : `; the next step starts with ${amountText(limit)} unfinished`;
}

/** What a step needs, or lets pass, before the next one starts. */
function finishText({ tolerated, soak }: Step): string {
  const parts = [tolerated && `tolerates ${amountText(tolerated)}`, soak && `soaks for ${spanText(soak * 1000)}`];
  return parts.map((part) => (part ? `; ${part}` : '')).join('');
}

/** The pace of a step, and what it needs before the next one starts. */
export function fullPaceText(unit: UnitOutline, step: Step, isLast: boolean): string {
  return paceText(unit, step) + finishText(step) + (isLast ? '' : overlapText(unit, step));
}
