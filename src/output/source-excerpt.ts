import { lineHoldsCredential } from '../base/credentials';
import type { Position } from '../base/position';
import { printable } from './terminal';

const MAX_WIDTH = 140;
/** A long line is cut so that at least this much fits after the marked column. */
const MIN_WIDTH_AFTER = 40;
/** How much is kept before the marked column when the start of a line is cut off. */
const WIDTH_BEFORE = 20;

/**
 * Shows the source line of `mark`, and below it an underline with the note. If `lines` does not have that line, or it
 * has a credential, only the note is shown.
 */
export function excerptLines(
  lines: readonly string[],
  mark: Position & { readonly note?: string },
  underline: string,
  paint: (text: string) => string,
): string[] {
  const wholeLine = lines[mark.line - 1]?.replaceAll('\t', ' ');
  if (wholeLine === undefined || lineHoldsCredential(wholeLine))
    return mark.note ? [`    ${printable(mark.note)}`] : [];
  const isTooFarRight = mark.column > MAX_WIDTH - MIN_WIDTH_AFTER && wholeLine.length > MAX_WIDTH;
  const skipped = isTooFarRight ? mark.column - WIDTH_BEFORE : 0;
  const text = wholeLine.slice(skipped, skipped + MAX_WIDTH);

  const start = Math.min(mark.column - 1 - skipped, text.length);
  const length = Math.max(1, Math.min(mark.length ?? text.length, text.trimEnd().length - start));
  const padding = ' '.repeat(printable(text.slice(0, start)).length);
  const pointer = `${underline.repeat(length)} ${printable(mark.note ?? '')}`.trimEnd();
  const lineNumber = String(mark.line).padStart(4);
  return [`${lineNumber} | ${printable(text)}`, `${' '.repeat(lineNumber.length)} | ${padding}${paint(pointer)}`];
}
