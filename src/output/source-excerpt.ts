import { fileHoldsCredentials, lineHoldsCredential } from '../base/credentials';
import type { Position } from '../base/position';
import { printable } from './terminal';

const MAX_WIDTH = 140;
/** A long line is cut so that at least this much fits after the marked column. */
const MIN_WIDTH_AFTER = 40;
/** How much is kept before the marked column when the start of a line is cut off. */
const WIDTH_BEFORE = 20;

/** The lines of a file that may be shown. There are none if the file contains credentials. */
export function showableLines(text: string | undefined): string[] {
  return text === undefined || fileHoldsCredentials(text) ? [] : text.split(/\r?\n/);
}

/** The source line of `mark`, and the part to underline. It is undefined if `lines` lacks it, or it has a credential. */
export function excerptOf(
  lines: readonly string[],
  mark: Position,
): { readonly text: string; readonly start: number; readonly length: number } | undefined {
  const wholeLine = lines[mark.line - 1]?.replaceAll('\t', ' ');
  if (wholeLine === undefined || lineHoldsCredential(wholeLine, mark.line - 1, lines)) return undefined;
  const isTooFarRight = mark.column > MAX_WIDTH - MIN_WIDTH_AFTER && wholeLine.length > MAX_WIDTH;
  const skipped = isTooFarRight ? mark.column - WIDTH_BEFORE : 0;
  const text = wholeLine.slice(skipped, skipped + MAX_WIDTH);

  const start = Math.min(mark.column - 1 - skipped, text.length);
  const length = Math.max(1, Math.min(mark.length ?? text.length, text.trimEnd().length - start));
  return { text, start, length };
}

/** Shows the source line of `mark`, and below it an underline with the note. Without such a line, it shows the note. */
export function excerptLines(
  lines: readonly string[],
  mark: Position & { readonly note?: string },
  underline: string,
  paint: (text: string) => string,
): string[] {
  const excerpt = excerptOf(lines, mark);
  if (!excerpt) return mark.note ? [`    ${printable(mark.note)}`] : [];
  const { text, start, length } = excerpt;
  const padding = ' '.repeat(printable(text.slice(0, start)).length);
  const pointer = `${underline.repeat(length)} ${printable(mark.note ?? '')}`.trimEnd();
  const lineNumber = String(mark.line).padStart(4);
  return [`${lineNumber} | ${printable(text)}`, `${' '.repeat(lineNumber.length)} | ${padding}${paint(pointer)}`];
}
