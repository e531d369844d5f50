// Turns an edit into splices of a document's text, and checks that these do what the edit says and nothing else.
import { canonical, type Data, isData, type Path } from '../base/data';
import { type Splice, spliced } from '../base/splices';
import type { Chunk } from './chunk';
import { editedValue, type YamlEdit } from './edit';
import { copyItem } from './edit-copy';
import { addBefore, entryText, quoteScalar, removeRun, rewriteScalar, scalarText } from './edit-entries';
import { moveEntries } from './edit-move';
import { type Layout, layoutOf, UnsupportedLayout, unsupported } from './layout';
import { parseChunk } from './read';

function splicesOf(layout: Layout, edit: YamlEdit): Splice | Splice[] {
  if (edit.type === 'move') return moveEntries(layout, edit);
  if (edit.type === 'copy') return copyItem(layout, edit);
  const { path } = edit;
  const entry = layout.entryAt(path);
  if (!entry) {
    const [first] = layout.entriesOf(layout.mapAt(path.slice(0, -1)));
    if (edit.type !== 'set' || !first) return unsupported();
    return addBefore(layout, first, entryText(String(path.at(-1)), edit.value, first));
  }
  const value = layout.resolve(entry.value);
  switch (edit.type) {
    case 'set':
      return rewriteScalar(layout, value, () => scalarText(edit.value, value));
    case 'quote':
      return quoteScalar(layout, value);
    case 'enlist':
      return rewriteScalar(layout, value, (text) => `[${text}]`);
    case 'rename':
      return rewriteScalar(layout, entry.key, () => scalarText(edit.to, entry.key));
    case 'remove':
      return removeRun(layout, { first: entry, last: entry });
  }
}

/** The splices of a chunk's text that make some edits. Undefined if that text is not written in a way that they support. */
export function splicesFor(chunk: Chunk, edits: readonly YamlEdit[]): Splice[] | undefined {
  try {
    return edits.flatMap((edit) => splicesOf(layoutOf(chunk), edit));
  } catch (error) {
    if (error instanceof UnsupportedLayout) return undefined;
    throw error;
  }
}

/**
 * Whether `splices` change the value of a chunk exactly as `edits` say. They do not if an alias or a merge repeats the
 * edited text in a place that no edit names. A top-level key for which `mayChange` is true is not compared.
 */
export function makesOnly(
  chunk: Chunk,
  splices: readonly Splice[],
  edits: readonly YamlEdit[],
  mayChange: (key: string) => boolean,
): boolean {
  const layout = layoutOf(chunk);
  const typedText = (path: Path): string => layout.textOf(layout.spanOf(layout.nodeAt(path)));
  const compared = (value: unknown): Data =>
    Object.fromEntries(Object.entries(isData(value) ? value : {}).filter(([key]) => !mayChange(key)));
  const { value, fault } = parseChunk({ text: spliced(chunk.text, splices), linesAbove: 0 });
  const expected = editedValue(parseChunk(chunk).value, edits, typedText);
  return !fault && canonical(compared(value)) === canonical(compared(expected));
}
