import { once } from '../../base/data';
import { decodeText, encodeLike } from '../../base/decode';
import type { TextEdit } from '../../base/finding';
import { type Splice, smallestSplices, spliced } from '../../base/splices';
import { type ParsedFile, parseFile } from '../../kube/parse-file';
import type { Chunk } from '../../yaml/chunk';

const LINE_END = /\r\n?|\n/g;

function lineStartsOf(text: string): number[] {
  return [0, ...Array.from(text.matchAll(LINE_END), ({ index, 0: end }) => index + end.length)];
}

/** The index of the last of some ascending numbers that is at most `value`. */
export function indexAtOrBelow(numbers: readonly number[], value: number): number {
  let low = 0;
  let high = numbers.length - 1;
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (numbers[middle] <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}

/**
 * A file that fixes may edit. They see a text in which every line ends in `\n`, the last one too. This class takes their
 * splices back to the file's own line ends and encoding.
 */
export class EditableFile {
  readonly text: string;
  private readonly normalized: string;
  private readonly lineStarts: readonly number[];
  private readonly normalizedLineStarts: readonly number[];

  constructor(
    /** Its path from the repository's root, with links followed. */
    readonly path: string,
    readonly bytes: Uint8Array,
  ) {
    this.text = decodeText(bytes);
    this.normalized = this.text.replace(LINE_END, '\n') + (this.endsInLineBreak() ? '' : '\n');
    this.lineStarts = lineStartsOf(this.text);
    this.normalizedLineStarts = lineStartsOf(this.normalized);
  }

  private endsInLineBreak(): boolean {
    return /[\r\n]/.test(this.text.slice(-1));
  }

  /** False if it has bytes that are not valid in its encoding, which writing its text would replace. */
  readonly isLossless = once((): boolean => Buffer.compare(encodeLike(this.bytes, this.text), this.bytes) === 0);

  readonly parsed = once((): ParsedFile => parseFile(this.path, this.normalized));

  /** Turns the splices of one of its chunks into splices of the whole file. */
  inFile(chunk: Chunk, splices: readonly Splice[]): Splice[] {
    const offset = this.normalizedLineStarts[chunk.linesAbove];
    return splices.map(({ start, end, text }) => ({ start: start + offset, end: end + offset, text }));
  }

  /** A splice that reaches past the line break which only the normalized text has must not leave one at the end. */
  private withinText(splice: Splice): Splice {
    const length = this.normalized.length - 1;
    if (this.endsInLineBreak() || splice.end <= length) return splice;
    const start = Math.max(0, splice.start - 1);
    return { start, end: length, text: (this.normalized.slice(start, splice.start) + splice.text).slice(0, -1) };
  }

  private positionAt(offset: number): { line: number; column: number } {
    const index = indexAtOrBelow(this.normalizedLineStarts, offset);
    return { line: index + 1, column: offset - this.normalizedLineStarts[index] + 1 };
  }

  /** The line end of the line above this one, or on the first line that of the line itself. */
  private lineEndNear(line: number): string {
    const start = this.lineStarts[Math.max(1, line - 1)];
    return start === undefined
      ? '\n'
      : (/\r\n?$|\n$/.exec(this.text.slice(Math.max(0, start - 2), start))?.[0] ?? '\n');
  }

  textEdits(splices: readonly Splice[]): TextEdit[] {
    return smallestSplices(this.normalized, splices).map((splice) => {
      const { start, end, text } = this.withinText(splice);
      const { line, column } = this.positionAt(start);
      const { line: endLine, column: endColumn } = this.positionAt(end);
      return { line, column, endLine, endColumn, text: text.replaceAll('\n', this.lineEndNear(line)) };
    });
  }

  offsetOf({ line, column }: { readonly line: number; readonly column: number }): number {
    return this.lineStarts[line - 1] + column - 1;
  }

  bytesAfter(splices: readonly Splice[]): Uint8Array {
    const inText = this.textEdits(splices).map(({ line, column, endLine, endColumn, text }) => ({
      start: this.offsetOf({ line, column }),
      end: this.offsetOf({ line: endLine, column: endColumn }),
      text,
    }));
    return encodeLike(this.bytes, spliced(this.text, inText));
  }
}
