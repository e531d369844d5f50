import type { Link } from '../analysis/links';
import type { Explanation } from '../analysis/why';
import { positionText } from '../base/position';
import { formatList } from '../base/text';
import { hanging, linesText, type Palette, printable } from './terminal';

const MOST_LINKS = 30;

function section(title: string, links: readonly Link[], otherwise: string): string[] {
  if (links.length === 0) return [`  ${title}: ${otherwise}`];
  const lines = links
    .slice(-MOST_LINKS)
    .flatMap(({ message, names, at }) =>
      hanging('    - ', `${message}${names.length > 0 ? `: ${formatList(names)}` : ''} [${positionText(at)}]`),
    );
  return [
    `  ${title}:`,
    ...(links.length > MOST_LINKS ? [`    (${links.length - MOST_LINKS} more, which --format json lists)`] : []),
    ...lines,
  ];
}

export function whyText(explanations: readonly Explanation[], palette: Palette): string {
  const blocks = explanations.map(({ subject, at, state, blockedBy, waitsFor, awaitedBy }) =>
    linesText([
      `${palette.bold(printable(subject))} ${palette.dim(printable(`(${positionText(at)})`))}`,
      ...(state ? [printable(`  now: ${state}`)] : []),
      ...(blockedBy ? section('blocked now by', blockedBy, 'nothing that the status shows') : []),
      ...section('waits for', waitsFor, 'nothing'),
      ...section('then these can go', awaitedBy, 'nothing waits for it'),
    ]),
  );
  return blocks.join('\n');
}
