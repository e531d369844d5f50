// Where the entries and the comments of a document are in its text. Every line of that text ends in `\n`.
import type { Document, Node, YAMLMap, YAMLSeq } from 'yaml';
import { cached, type Path } from '../base/data';
import { type Span, type Splice, spliced } from '../base/splices';
import type { Chunk } from './chunk';
import { yamlLibrary } from './library';
import { type Child, findChild, resolveAlias, syntaxTree } from './syntax-tree';

/** An entry of a map from its key, or an item of a list from its dash, to the last character of its value. */
export interface Entry extends Child, Span {
  readonly index: number;
}

/** Thrown for text that is written in a way which an edit does not support. */
export class UnsupportedLayout extends Error {}

export function unsupported(): never {
  throw new UnsupportedLayout();
}

const COMMENT = /(?<!\S)#.*/g;

const mask = (text: string): string => text.replace(/\S/g, '_');

export class Layout {
  readonly text: string;
  private readonly document: Document;
  /** The text with `_` for each character of a scalar, so that a pattern can find only syntax and comments. */
  private readonly masked: string;
  /** The same, with spaces for the comments. */
  readonly syntax: string;

  constructor(chunk: Chunk) {
    this.text = chunk.text;
    this.document = syntaxTree(chunk).document;
    const masks: Splice[] = [];
    yamlLibrary().visit(this.document, {
      Scalar: (_, { range, type }) => {
        const [start, end] = range ?? [0, 0];
        const written = this.text.slice(start, end);
        // The line with the `|` or `>` of a block may end in a comment.
        const [header] = (type?.startsWith('BLOCK') && /^.*/.exec(written)) || [''];
        masks.push({ start, end, text: header.replace(/^\S+/, mask) + mask(written.slice(header.length)) });
      },
    });
    this.masked = spliced(this.text, masks);
    this.syntax = this.masked.replace(COMMENT, (comment) => ' '.repeat(comment.length));
  }

  /** A node without its anchor and its tag, and without the comments and blank lines after it. */
  spanOf(node: unknown): Span {
    const [start, end] = (node as Node | null)?.range ?? unsupported();
    let last = end;
    while (last > 0 && /\s/.test(this.syntax[last - 1])) last--;
    return { start: Math.min(start, last), end: last };
  }

  textOf({ start, end }: Span): string {
    return this.text.slice(start, end);
  }

  /** The node that an alias stands for. Any other node is returned as it is. */
  resolve(node: unknown): unknown {
    return resolveAlias(this.document, node);
  }

  readonly entriesOf = cached((owner: YAMLMap | YAMLSeq): Entry[] => {
    const entries: Entry[] = [];
    for (const [index, item] of owner.items.entries()) {
      const { key, value } = yamlLibrary().isPair(item) ? item : { key: undefined, value: item };
      const hasDash = key === undefined && !owner.flow;
      const start = hasDash
        ? this.syntax.indexOf('-', entries.at(-1)?.end ?? this.spanOf(owner).start)
        : this.spanOf(key ?? value).start;
      entries.push({ owner, key, value, index, start, end: this.spanOf(value ?? key).end });
    }
    return entries;
  });

  private readonly entriesByNode = cached(
    (owner: YAMLMap | YAMLSeq) => new Map(this.entriesOf(owner).map((entry) => [entry.key ?? entry.value, entry])),
  );

  /** The entry with a key or an index. After a merge with `<<`, its owner is another map. */
  entryIn(parent: unknown, step: string | number): Entry | undefined {
    const child = findChild(this.document, this.resolve(parent), step);
    return child && this.entriesByNode(child.owner).get(child.key ?? child.value);
  }

  entryAt(path: Path): Entry | undefined {
    return path.length > 0 ? this.entryIn(this.nodeAt(path.slice(0, -1)), path[path.length - 1]) : undefined;
  }

  nodeAt(path: Path): unknown {
    return path.length > 0 ? this.resolve(this.entryAt(path)?.value) : this.document.contents;
  }

  mapAt(path: Path): YAMLMap {
    const node = this.nodeAt(path);
    return yamlLibrary().isMap(node) ? node : unsupported();
  }

  lineStart(offset: number): number {
    return offset === 0 ? 0 : this.text.lastIndexOf('\n', offset - 1) + 1;
  }

  /** The start of the line after the one that has `offset`. */
  nextLine(offset: number): number {
    return this.text.indexOf('\n', offset) + 1;
  }

  /** As many spaces as there are characters before `offset` on its line. */
  indentationAt(offset: number): string {
    return ' '.repeat(offset - this.lineStart(offset));
  }

  startsLine(offset: number): boolean {
    return this.text.slice(this.lineStart(offset), offset).trim() === '';
  }

  /** The start of the comment lines that are directly above the line of `offset`, or else the start of that line. */
  startOfCommentsAbove(offset: number): number {
    let start = this.lineStart(offset);
    while (start > 0 && /^\s*#/.test(this.masked.slice(this.lineStart(start - 1), start)))
      start = this.lineStart(start - 1);
    return start;
  }

  commentsIn({ start, end }: Span): Span[] {
    const matches = [...this.masked.slice(start, end).matchAll(COMMENT)];
    return matches.map(({ index, 0: comment }) => ({ start: start + index, end: start + index + comment.length }));
  }

  /** The spaces by which this document indents a map below its key. */
  indentationStep(): string {
    return /^( *)_[_ ]*: *\n\1( +)_/m.exec(this.syntax)?.[2] ?? '  ';
  }
}

export const layoutOf = cached((chunk: Chunk): Layout => new Layout(chunk));
