import { canonical, type Path } from '../base/data';
import { type Edit, edited } from '../model/source-editor';
import { yamlLibrary } from '../yaml/library';
import { type Chunk, parseChunk } from '../yaml/read';
import { ordered, writeYaml } from '../yaml/write';

/** With these options every scalar is read as text, so it is written back unchanged. */
const AS_TEXT = { schema: 'failsafe', uniqueKeys: false } as const;

/** Wraps `value` in one map for each key of `path`. */
function nest(path: Path, value: unknown): unknown {
  return path.reduceRight((inner, key) => ({ [key]: inner }), value);
}

/** Edits YAML text and keeps its comments. Returns undefined if the YAML library cannot apply an edit. */
function editInPlace(text: string, edits: readonly Edit[]): string | undefined {
  const { parseDocument } = yamlLibrary();
  const document = parseDocument(text, AS_TEXT);
  try {
    for (const { path, value } of edits) {
      if (value === undefined) {
        document.deleteIn(path);
        continue;
      }
      // The value is set in the deepest parent that exists, wrapped in the parents that are missing.
      const parentDepth = path.findLastIndex((_, depth) => document.hasIn(path.slice(0, depth)));
      const wrapped = nest(path.slice(parentDepth + 1), value);
      const node = parseDocument(writeYaml(ordered(wrapped)), AS_TEXT).contents;
      document.setIn(path.slice(0, parentDepth + 1), node);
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
