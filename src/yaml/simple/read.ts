// Reads the YAML that most manifests are written in, several times as fast as a full reader: maps and lists by
// indentation, with each value on one line. It gives up on all other text, and so also on every mistake.
import { type Data, isData, mapValues, remember } from '../../base/data';
import { BLANK, type Line, readLine } from './line';

const DEEPEST = 50;
const DOCUMENT_START = /^---(?: +#[ -~]*| *)$/;

/** For each map and list that is written by indentation, the number of the line of each entry, counted from 0. */
export type EntryLines = Map<unknown, Map<string | number, number>>;

function copyOf(value: unknown): unknown {
  if (typeof value !== 'object') return value;
  if (Array.isArray(value)) return value.map(copyOf);
  return isData(value) ? mapValues(value, copyOf) : value;
}

/** Each method reads from the current line on, and returns undefined if the text is not simple. */
class BlockReader {
  /** It is `BLANK` at the end of the text, and undefined at a line that is not simple. */
  private line: Line | undefined;
  private lineNumber = -1;
  private offset = 0;

  constructor(
    private readonly text: string,
    private readonly entryLines?: EntryLines,
  ) {}

  /** Goes on to the next line that has content. */
  private advance(): void {
    const { text } = this;
    this.line = BLANK;
    while (this.line === BLANK && this.offset < text.length) {
      const lineBreak = text.indexOf('\n', this.offset);
      const end = lineBreak < 0 ? text.length : lineBreak;
      const lineText = text.slice(this.offset, text[lineBreak - 1] === '\r' ? end - 1 : end);
      this.lineNumber++;
      this.offset = end + 1;
      this.line = this.lineNumber === 0 && DOCUMENT_START.test(lineText) ? BLANK : readLine(lineText);
    }
  }

  private noteLine(collection: object, key: string | number): void {
    if (this.entryLines) remember(this.entryLines, collection, () => new Map()).set(key, this.lineNumber);
  }

  document(): object | undefined {
    this.advance();
    const value = this.line && this.line !== BLANK ? this.collection(this.line, 0) : undefined;
    // A line with unexpected indentation ends every collection, and is still the current one.
    return this.line === BLANK ? value : undefined;
  }

  private collection(first: Line, depth: number): object | undefined {
    if (depth > DEEPEST) return undefined;
    return first.isItem ? this.list(first, depth + 1) : this.map(first, depth + 1);
  }

  private list({ indent }: Line, depth: number): unknown[] | undefined {
    const list: unknown[] = [];
    for (let line = this.line; line?.isItem && line.indent === indent; line = this.line) {
      this.noteLine(list, list.length);
      const item = line.key === undefined ? this.valueOn(line) : this.map(line, depth);
      if (item === undefined) return undefined;
      list.push(item);
    }
    // A list that has grown keeps unused memory, and its copy does not.
    return list.slice();
  }

  /** Only the first line of a map may have a dash, which belongs to the list around it. */
  private map(first: Line, depth: number): Data | undefined {
    const map: Data = {};
    let line: Line | undefined = first;
    do {
      const key = line.key as string;
      this.noteLine(map, key);
      const value = line.value === undefined ? this.valueBelow(line, depth) : this.valueOn(line);
      if (value === undefined) return undefined;
      map[key] = value;
      line = this.line;
    } while (line && line !== BLANK && !line.isItem && line.indent === first.start);
    return map;
  }

  private valueOn({ value }: Line): unknown {
    this.advance();
    return copyOf(value);
  }

  private valueBelow({ start }: Line, depth: number): unknown {
    this.advance();
    const next = this.line;
    // A list may have the same indentation as its key.
    const isInside = next && (next.indent > start || (next.isItem && next.indent === start));
    return isInside ? this.collection(next, depth) : null;
  }
}

/** The map or list of a simple document, or undefined for any other text. It fills `entryLines` if that is given. */
export function readSimple(text: string, entryLines?: EntryLines): object | undefined {
  return new BlockReader(text, entryLines).document();
}
