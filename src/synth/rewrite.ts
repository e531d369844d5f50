import type { Document, Node, Pair } from 'yaml';
import { canonical, type Path } from '../base/data';
import { type Edit, edited } from '../model/source-editor';
import type { Chunk } from '../yaml/chunk';
import { yamlLibrary } from '../yaml/library';
import { ordered } from '../yaml/ordered';
import { parseChunk } from '../yaml/read';
import { writeYaml } from '../yaml/write';

/** With these options every scalar is read as text, so it is written back unchanged. */
const AS_TEXT = { schema: 'failsafe', uniqueKeys: false } as const;

/** Wraps `value` in one map for each key of `path`. */
function nest(path: Path, value: unknown): unknown {
  return path.reduceRight((inner, key) => ({ [key]: inner }), value);
}

/** The entries at the top of a document, in order. */
function topEntries({ contents }: Document): Pair<Node, Node | null>[] {
  return yamlLibrary().isMap(contents) ? (contents.items as Pair<Node, Node | null>[]) : [];
}

function indexOfKey(entries: readonly Pair[], key: unknown): number {
  return entries.findIndex((entry) => String(entry.key) === key);
}

function joinComments(comments: readonly (string | null | undefined)[]): string | undefined {
  return comments.filter(Boolean).join('\n') || undefined;
}

/** Moves the comments above and inside a top-level entry to the entry after it, or to the end of the document. */
function passCommentsOn(document: Document, key: unknown): void {
  const entries = topEntries(document);
  const index = indexOfKey(entries, key);
  if (index < 0) return;
  const comments: Node['comment'][] = [];
  for (const node of [entries[index].key, entries[index].value]) {
    yamlLibrary().visit(node, { Node: (_, { commentBefore, comment }) => void comments.push(commentBefore, comment) });
  }
  const following = entries.at(index + 1);
  if (!following) {
    document.comment = joinComments([...comments, document.comment]) ?? null;
    return;
  }
  // A key that an edit has added is still plain text.
  const next = yamlLibrary().isNode(following.key) ? following.key : document.createNode(following.key);
  following.key = next;
  next.commentBefore = joinComments([...comments, next.commentBefore]);
  next.spaceBefore ||= entries[index].key.spaceBefore;
}

/** Moves the last top-level entry, so that it follows the entry with `key`. */
function moveLastEntry(document: Document, key: string): void {
  const entries = topEntries(document);
  const index = indexOfKey(entries, key);
  if (index >= 0) entries.splice(index + 1, 0, ...entries.splice(-1));
}

/** Edits YAML text and keeps its comments. Returns undefined if the YAML library cannot apply an edit. */
function editInPlace(text: string, edits: readonly Edit[]): string | undefined {
  const { parseDocument } = yamlLibrary();
  const document = parseDocument(text, AS_TEXT);
  try {
    for (const { path, value, after, keepsComments } of edits) {
      if (value === undefined) {
        if (keepsComments) passCommentsOn(document, path[0]);
        document.deleteIn(path);
        continue;
      }
      // The value is set in the deepest parent that exists, wrapped in the parents that are missing.
      const parentDepth = path.findLastIndex((_, depth) => document.hasIn(path.slice(0, depth)));
      const wrapped = nest(path.slice(parentDepth + 1), value);
      const node = parseDocument(writeYaml(ordered(wrapped)), AS_TEXT).contents;
      if (keepsComments && node) node.comment = (document.getIn(path, true) as Node | undefined)?.comment;
      const isNew = !document.has(path[0]);
      document.setIn(path.slice(0, parentDepth + 1), node);
      if (isNew && after !== undefined) moveLastEntry(document, after);
    }
    return document.toString({ lineWidth: 0 });
  } catch {
    return undefined;
  }
}

function parsesTo(text: string, expected: unknown): boolean {
  const { value } = parseChunk({ text, linesAbove: 0 });
  return canonical(value) === canonical(expected);
}

/** Applies edits to a document and keeps its comments. If an edit would go through an anchor, the comments are lost. */
export function rewrite(chunk: Chunk, edits: readonly Edit[], asJson: boolean): string {
  const fieldEdits = edits.filter(({ path }) => typeof path.at(-1) !== 'number');
  const itemEdits = edits.filter(({ path }) => typeof path.at(-1) === 'number');
  // Later list items are edited first, so that deleting one does not move the next.
  const inOrder = [...fieldEdits, ...itemEdits.reverse()];
  const expected = inOrder.reduce(edited, parseChunk(chunk).value);
  const removesDocument = edits.some(({ path }) => path.length === 0);
  if (removesDocument) return '';
  if (asJson) return `${JSON.stringify(expected, null, 2)}\n`;
  const text = editInPlace(chunk.text, inOrder);
  if (text !== undefined && parsesTo(text, expected)) return text;
  const separator = chunk.text.startsWith('---') ? '---\n' : '';
  return separator + writeYaml(expected);
}
