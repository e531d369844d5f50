import type { Path } from '../base/data';
import { groupBy, startsWith } from '../base/data';
import type { Position } from '../base/position';
import { below, positionOf } from '../base/position';
import { type Splice, spliced } from '../base/splices';
import { Document } from '../kube/manifest';
import type { Edit } from '../model/source-editor';
import { edited } from '../model/source-editor';
import type { Chunk } from '../yaml/chunk';
import { rewrite } from './rewrite';

// Applies the compilers' edits to a file of the YAML source: to its text, and to its parsed documents.

/** An edit, and the YAML document of the file that it is in. */
export interface ChunkEdit {
  readonly chunk: Chunk;
  readonly edit: Edit;
}

/** The text of a file after its edits. */
export function editedText(text: string, edits: readonly ChunkEdit[], isJson: boolean): string {
  const lineStarts = [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
  const splices = Array.from(
    groupBy(edits, (item) => item.chunk),
    ([chunk, ofChunk]): Splice => {
      const start = lineStarts[chunk.linesAbove] ?? text.length;
      const rewritten = rewrite(
        chunk,
        ofChunk.map(({ edit }) => edit),
        isJson,
      );
      return { start, end: start + chunk.text.length, text: rewritten };
    },
  );
  return spliced(text, splices);
}

/** A document after its edits, or undefined if they delete it. Its positions are still those of the source. */
export function editedDocument(document: Document, edits: readonly Edit[]): Document | undefined {
  const raw = edits.reduce(edited, document.raw);
  if (raw === undefined) return undefined;
  if (edits.length === 0) return document;
  const locate = (path: Path, part?: 'key'): Position => {
    const moved = edits.find((edit) => edit.origin && startsWith(path, edit.path));
    if (!moved?.origin) return document.locate(path, part);
    return positionOf({ ...below(moved.origin, ...path.slice(moved.path.length)), part });
  };
  return new Document(document.file, raw, locate, document);
}
