import { canonical, type Path } from '../base/data';
import { type Edit, edited } from '../model/source-editor';
import { yamlLibrary } from '../yaml/library';
import { type Chunk, parseChunk } from '../yaml/read';
import { ordered, writeYaml } from '../yaml/write';

/** Read as plain text, every scalar is written back as it was. */
const AS_TEXT = { schema: 'failsafe', uniqueKeys: false } as const;

function inPlace(text: string, edits: readonly Edit[]): string | undefined {
  const { parseDocument } = yamlLibrary();
  const document = parseDocument(text, AS_TEXT);
  const nest = (path: Path, value: unknown): unknown => path.reduceRight((inner, key) => ({ [key]: inner }), value);
  try {
    for (const { path, value } of edits) {
      const known = Math.min(path.length, 1 + path.findLastIndex((_, index) => document.hasIn(path.slice(0, index))));
      if (value === undefined) document.deleteIn(path);
      else
        document.setIn(
          path.slice(0, known),
          parseDocument(writeYaml(ordered(nest(path.slice(known), value))), AS_TEXT).contents,
        );
    }
    return document.toString({ lineWidth: 0 });
  } catch {
    return undefined;
  }
}

/** A document with edits made, and its comments kept. Where an edit would go through an anchor, it is written afresh. */
export function rewrite(chunk: Chunk, edits: readonly Edit[], asJson: boolean): string {
  // Later items first, so that deleting one does not move the next.
  const inOrder = [
    ...edits.filter(({ path }) => typeof path.at(-1) !== 'number'),
    ...edits.filter(({ path }) => typeof path.at(-1) === 'number').reverse(),
  ];
  const wanted = inOrder.reduce(edited, parseChunk(chunk).value);
  if (edits.some(({ path }) => path.length === 0)) return '';
  if (asJson) return `${JSON.stringify(wanted, null, 2)}\n`;
  const text = inPlace(chunk.text, inOrder);
  const isRight = text !== undefined && canonical(parseChunk({ text, linesAbove: 0 }).value) === canonical(wanted);
  return isRight ? text : (chunk.text.startsWith('---') ? '---\n' : '') + writeYaml(wanted);
}
