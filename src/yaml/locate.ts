import type { Node } from 'yaml';
import type { Path } from '../base/data';
import type { Position } from '../base/position';
import type { Span } from '../base/splices';
import type { Chunk } from './chunk';
import { yamlLibrary } from './library';
import { narrowTo } from './narrow';
import { locateSimple } from './simple/locate';
import { findChild, resolveAlias, syntaxTree } from './syntax-tree';

function spanOf(node: unknown): Span {
  const [start, end] = (node as Node | null)?.range ?? [0, 0];
  return { start, end };
}

/** If `node` is a `|` block that has this line, the span from the text on that line to the end of the block. */
function spanOfBlockLine(chunk: Chunk, node: unknown, line: number): Span | undefined {
  if (!yamlLibrary().isScalar(node) || node.type !== 'BLOCK_LITERAL') return undefined;
  const { lineCounter } = syntaxTree(chunk);
  const { start, end } = spanOf(node);
  const headerLine = lineCounter.linePos(start).line;
  const lineStart = lineCounter.lineStarts.at(headerLine + line);
  if (lineStart === undefined || lineStart >= end) return undefined;
  const indentation = Math.max(0, chunk.text.slice(lineStart, end).search(/[^ ]/));
  return { start: lineStart + indentation, end };
}

/** `isPartial` says that the path does not exist, and that the span is that of its nearest parent. */
function findSpan(chunk: Chunk, path: Path, part?: 'key'): Span & { readonly isPartial?: boolean } {
  const { document } = syntaxTree(chunk);
  let node: unknown = document.contents;
  let key: unknown;
  for (const step of path) {
    const parent = resolveAlias(document, node);
    const blockLine = typeof step === 'number' ? spanOfBlockLine(chunk, parent, step) : undefined;
    if (blockLine) return blockLine;
    const child = findChild(document, parent, step);
    if (!child) return { ...spanOf(key ?? node), isPartial: true };
    key = child.key;
    node = child.value;
  }
  const valueSpan = spanOf(node);
  const isWrittenScalar = yamlLibrary().isScalar(node) && valueSpan.start !== valueSpan.end;
  return isWrittenScalar && part !== 'key' ? valueSpan : spanOf(key ?? node);
}

/**
 * The position of `path` in a document. If the path does not exist, this is the position of its nearest parent.
 * The position of a map or a list is that of its key.
 * A number after the path of a block of text means a line within that block, counted from 0.
 */
export function locateInYaml(chunk: Chunk, file: string, path: Path, part?: 'key'): Position {
  return locateSimple(chunk, file, path, part) ?? locateInFull(chunk, file, path, part);
}

/** The same for any document, with the `yaml` package. */
export function locateInFull(chunk: Chunk, file: string, path: Path, part?: 'key'): Position {
  const narrowed = narrowTo(chunk, path);
  const span = narrowed && findSpan(narrowed.chunk, narrowed.path, part);
  return span && !span.isPartial
    ? positionOfSpan(narrowed.chunk, file, span)
    : positionOfSpan(chunk, file, findSpan(chunk, path, part));
}

function positionOfSpan(chunk: Chunk, file: string, { start, end }: Span): Position {
  const { line, col } = syntaxTree(chunk).lineCounter.linePos(start);
  const [firstLine] = chunk.text.slice(start, end).split('\n', 1);
  return { file, line: line + chunk.linesAbove, column: col, length: Math.max(1, firstLine.trimEnd().length) };
}
