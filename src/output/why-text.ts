import type { Explanation } from '../analysis/why';
import type { Link } from '../analysis/why/links';
import { positionOf, positionText } from '../base/position';
import { formatList } from '../base/text';
import { ageText, nextLines } from './promotion-text';
import type { Palette } from './terminal';
import { hanging, headingText, linesText, printable } from './terminal';

const MAX_LINKS = 30;

/** The target or unit that an explanation is about, with its step and unit. */
export function subjectText({ unit, target, step }: Explanation): string {
  const whole = `${unit.type.kind} ${unit.name}`;
  if (target === undefined || unit.type.stepsHold === 'nothing') return whole;
  return step ? `${target}, in ${unit.type.words.step(step.name)} of ${whole}` : `${target}, in ${whole}`;
}

function linkLines({ message, names, at, since, next }: Link, now = 0): string[] {
  const list = names.length > 0 ? `: ${formatList(names)}` : '';
  const text = `${message}${list}${ageText(since, now)} [${positionText(positionOf(at))}]`;
  return [...hanging('    - ', text), ...nextLines('      ', next)];
}

function sectionLines(title: string, links: readonly Link[], ifNone: string, now?: number): string[] {
  if (links.length === 0) return [`  ${title}: ${ifNone}`];
  const hidden = links.length - MAX_LINKS;
  return [
    `  ${title}:`,
    ...(hidden > 0 ? [`    (${hidden} more are not shown; use --format json to list them)`] : []),
    ...links.slice(-MAX_LINKS).flatMap((link) => linkLines(link, now)),
  ];
}

export function whyText(explanations: readonly Explanation[], palette: Palette): string {
  const blocks = explanations.map((explanation) => {
    const { at, state, blockedBy, waitsFor, awaitedBy, inferred, now } = explanation;
    return linesText([
      headingText(palette, subjectText(explanation), positionText(positionOf(at))),
      ...(state ? [printable(`  now: ${state}`)] : []),
      ...(blockedBy ? sectionLines('blocked now by', blockedBy, 'nothing, according to the status', now) : []),
      ...sectionLines('waits for', waitsFor, 'nothing'),
      ...sectionLines('holds back', awaitedBy, 'nothing'),
      ...(inferred.length > 0 ? sectionLines('inferred from resources', inferred, '') : []),
    ]);
  });
  return blocks.join('\n');
}
