// The small edits to a document's text that the larger ones are made of. New text is written like the text beside it.
import type { Scalar } from 'yaml';
import { deletion, insertion, type Splice } from '../base/splices';
import type { ScalarValue } from './edit';
import { type Entry, type Layout, unsupported } from './layout';
import { yamlLibrary } from './library';
import { plainScalar } from './plain-scalar';

/** Text that needs no quotes, also between brackets, unless it looks like a number or a boolean. */
const PLAIN_TEXT = /^[\w][\w./=%-]*$/;

/** Writes a value with the kind of quotes that the node `like` has. */
export function scalarText(value: ScalarValue, like: unknown): string {
  if (typeof value !== 'string') return String(value);
  const style = (like as Scalar | undefined)?.type;
  if (style !== 'QUOTE_DOUBLE' && PLAIN_TEXT.test(value)) {
    if (style === 'QUOTE_SINGLE') return `'${value}'`;
    if (plainScalar(value) === value) return value;
  }
  return JSON.stringify(value);
}

/** Writes an entry whose key and value have quotes if the key of `neighbour` has, as in JSON. */
export function entryText(key: string, value: ScalarValue, neighbour: Entry): string {
  return `${scalarText(key, neighbour.key)}: ${scalarText(value, neighbour.key)}`;
}

/** Replaces a scalar with what `write` makes of its text. The scalar must be on one line. */
export function rewriteScalar(layout: Layout, node: unknown, write: (text: string) => string): Splice {
  if (!yamlLibrary().isScalar(node)) return unsupported();
  const span = layout.spanOf(node);
  const text = layout.textOf(span);
  return text === '' || text.includes('\n') ? unsupported() : { ...span, text: write(text) };
}

export function quoteScalar(layout: Layout, node: unknown): Splice {
  return rewriteScalar(layout, node, (text) => JSON.stringify(text));
}

/** What stands between an entry and a new one beside it. */
export function separatorAt(layout: Layout, { owner, start }: Entry): string {
  const newLine = `\n${layout.indentationAt(start)}`;
  if (!owner.flow) return newLine;
  return layout.startsLine(start) ? `,${newLine}` : ', ';
}

/** `text` is a whole entry. Its first line has no indentation. */
export function addAfter(layout: Layout, entry: Entry, text: string): Splice {
  if (entry.owner.flow) return insertion(entry.end, separatorAt(layout, entry) + text);
  return insertion(layout.nextLine(entry.end), `${layout.indentationAt(entry.start)}${text}\n`);
}

/** The comments above `entry` stay directly above it. */
export function addBefore(layout: Layout, entry: Entry, text: string): Splice {
  if (entry.owner.flow || !layout.startsLine(entry.start))
    return insertion(entry.start, text + separatorAt(layout, entry));
  return insertion(layout.startOfCommentsAbove(entry.start), `${layout.indentationAt(entry.start)}${text}\n`);
}

/** Entries that follow each other in one map or list. */
export interface Run {
  readonly first: Entry;
  readonly last: Entry;
}

export function runsOf(entries: readonly Entry[]): Run[] {
  const runs: Run[] = [];
  for (const entry of entries.toSorted((a, b) => a.start - b.start)) {
    const run = runs.at(-1);
    if (run?.last.owner === entry.owner && run.last.index + 1 === entry.index)
      runs[runs.length - 1] = { first: run.first, last: entry };
    else runs.push({ first: entry, last: entry });
  }
  return runs;
}

/** Removes entries. The comments in and beside them stay, each on a line of its own. */
export function removeRun(layout: Layout, { first, last }: Run): Splice {
  const siblings = layout.entriesOf(first.owner);
  const next = siblings[last.index + 1];
  if (first.owner.flow) {
    const span = next
      ? { start: first.start, end: next.start }
      : { start: siblings[first.index - 1]?.end ?? first.start, end: last.end };
    return layout.commentsIn(span).length > 0 ? unsupported() : deletion(span);
  }
  const indentation = layout.indentationAt(first.start);
  if (layout.startsLine(first.start)) {
    const lines = { start: layout.lineStart(first.start), end: layout.nextLine(last.end) };
    const comments = layout.commentsIn(lines).map((comment) => `${indentation}${layout.textOf(comment)}\n`);
    return { ...lines, text: comments.join('') };
  }
  // The first entry shares its line with the dash of a list item, so the next entry takes its place.
  const span = { start: first.start, end: (next ?? unsupported()).start };
  const comments = layout.commentsIn(span).map((comment) => `${layout.textOf(comment)}\n${indentation}`);
  return { ...span, text: comments.join('') };
}
