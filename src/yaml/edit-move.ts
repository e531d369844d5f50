// Moves entries to another map. In a block, their lines only get another indentation, and their comments go with them.
import { type Path, startsWith } from '../base/data';
import { deletion, insertion, type Span, type Splice, spliced } from '../base/splices';
import { emptiesItsMap, type Move } from './edit';
import { addAfter, quoteScalar, type Run, removeRun, runsOf, scalarText } from './edit-entries';
import { type Entry, type Layout, unsupported } from './layout';
import { yamlLibrary } from './library';
import { plainScalar } from './plain-scalar';

/** Where moved entries go. */
interface Place {
  readonly isFlow: boolean;
  /** In a block, the indentation of the entries. */
  readonly indentation: string;
  /** Puts the entries there. In a block they are whole lines, and otherwise they have commas between them. */
  readonly put: (entries: string) => Splice;
}

function reindented(lines: string, from: string, to: string): string {
  return lines.replace(new RegExp(`^ {0,${from.length}}(?=.*\\S)`, 'gm'), to);
}

function afterEntry(layout: Layout, entry: Entry): Place {
  const isFlow = Boolean(entry.owner.flow);
  return {
    isFlow,
    indentation: layout.indentationAt(entry.start),
    put: (entries) => (isFlow ? addAfter(layout, entry, entries) : insertion(layout.nextLine(entry.end), entries)),
  };
}

/** A new map with this key, in `place`. */
function inNewMap(layout: Layout, key: string, { isFlow, indentation, put }: Place): Place {
  return {
    isFlow,
    indentation: indentation + layout.indentationStep(),
    put: (entries) => put(isFlow ? `${key}: { ${entries} }` : `${indentation}${key}:\n${entries}`),
  };
}

/** The place in the map at `path` that is nearest to the map at `from`. */
function placeIn(layout: Layout, path: Path, from: Path): Place {
  const isAbove = path.length < from.length && startsWith(from, path);
  if (isAbove) return afterEntry(layout, layout.entryAt(from.slice(0, path.length + 1)) ?? unsupported());
  const node = layout.nodeAt(path);
  const last = yamlLibrary().isMap(node) ? layout.entriesOf(node).at(-1) : undefined;
  if (last) return afterEntry(layout, last);
  const span = layout.spanOf(node);
  // The value is `{}` or `null`.
  if (span.start < span.end)
    return { isFlow: true, indentation: '', put: (entries) => ({ ...span, text: `{ ${entries} }` }) };
  // The key has no value yet.
  const key = afterEntry(layout, layout.entryAt(path) ?? unsupported());
  return key.isFlow ? unsupported() : { ...key, indentation: key.indentation + layout.indentationStep() };
}

/** The whole lines of some entries of a block, with the comments above them. */
function linesOf(layout: Layout, { first, last }: Run): Span {
  return { start: layout.startOfCommentsAbove(first.start), end: layout.nextLine(last.end) };
}

/** Puts a new key above some entries, where they are. */
function nestInPlace(layout: Layout, run: Run, key: string): Splice {
  const span = { start: run.first.start, end: run.last.end };
  const entries = layout.textOf(span);
  if (run.first.owner.flow) return { ...span, text: `${key}: { ${entries} }` };
  const indentation = layout.indentationAt(span.start);
  const lines = reindented(indentation + entries, indentation, indentation + layout.indentationStep());
  return { ...span, text: `${key}:\n${lines}` };
}

export function moveEntries(layout: Layout, move: Move): Splice[] {
  const { path, keys, to, asText } = move;
  const source = layout.mapAt(path);
  const entries = keys.map((key) => layout.entryIn(source, key) ?? unsupported());
  const runs = runsOf(entries);
  const newKey = layout.nodeAt(to) ? undefined : scalarText(String(to.at(-1)), entries[0].key);
  if (newKey !== undefined && to.length === path.length + 1 && startsWith(to, path))
    return runs.length === 1 ? [nestInPlace(layout, runs[0], newKey)] : unsupported();

  const place =
    newKey === undefined ? placeIn(layout, to, path) : inNewMap(layout, newKey, placeIn(layout, to.slice(0, -1), path));
  const isTyped = ({ value }: Entry): boolean => typeof plainScalar(layout.textOf(layout.spanOf(value))) !== 'string';
  const quotes = asText ? entries.filter(isTyped).map(({ value }) => quoteScalar(layout, value)) : [];
  const textOf = (span: Span): string => {
    const inside = quotes.filter(({ start }) => start >= span.start && start < span.end);
    return spliced(layout.text, inside, span);
  };
  const emptied = emptiesItsMap(move, source.items.length) ? (layout.entryAt(path) ?? unsupported()) : undefined;

  const movesWholeLines = !source.flow && !place.isFlow && runs.every(({ first }) => layout.startsLine(first.start));
  if (movesWholeLines) {
    const from = layout.indentationAt(entries[0].start);
    const spans = runs.map((run) => linesOf(layout, run));
    const put = place.put(spans.map((span) => reindented(textOf(span), from, place.indentation)).join(''));
    // If only blank lines are between the new place and the old one, the entries stay below those.
    const staysInPlace = put.end <= spans[0].start && layout.text.slice(put.end, spans[0].start).trim() === '';
    const moved = staysInPlace ? insertion(spans[0].start, put.text) : put;
    // Only the line with the key of an emptied map is left to remove.
    const keyLine = emptied && { ...emptied, end: layout.spanOf(emptied.key).end };
    return [...spans.map(deletion), moved, ...(keyLine ? [removeRun(layout, { first: keyLine, last: keyLine })] : [])];
  }
  const texts = entries.map(textOf);
  if (!(source.flow && place.isFlow) && texts.some((text) => text.includes('\n'))) return unsupported();
  const moved = place.put(
    place.isFlow ? texts.join(', ') : texts.map((text) => `${place.indentation}${text}\n`).join(''),
  );
  return [...(emptied ? runsOf([emptied]) : runs).map((run) => removeRun(layout, run)), moved];
}
