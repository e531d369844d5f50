import { dig, digText, type Path } from '../base/data';
import { InputError } from '../base/errors';
import type { Chunk, SyntaxFault } from '../yaml/chunk';
import { locateInYaml } from '../yaml/locate';
import { parseChunk, splitDocuments } from '../yaml/read';
import { Document } from './manifest';

export interface ParsedFile {
  readonly documents: readonly Document[];
  /** For each document: the chunk that contains it, and its path in that chunk if it is an item of a `List`. */
  readonly origins?: readonly { readonly chunk: Chunk; readonly base: Path }[];
  /** The documents that do not parse. */
  readonly broken: readonly (Chunk & { readonly fault: SyntaxFault })[];
  /** Whether the first document of the file parses. Undefined if that document is empty. */
  readonly first?: 'value' | 'broken';
}

/** Parses the documents of a file. Each item of a `List` becomes a document, and empty documents are left out. */
export function parseFile(file: string, text: string): ParsedFile {
  const documents: Document[] = [];
  const broken: (Chunk & { fault: SyntaxFault })[] = [];
  const origins: { chunk: Chunk; base: Path }[] = [];
  let first: ParsedFile['first'];

  const add = (chunk: Chunk, raw: unknown, base: Path): void => {
    if (raw === null) return;
    const items = digText(raw, 'kind')?.endsWith('List') ? dig(raw, 'items') : undefined;
    if (Array.isArray(items)) {
      for (const [index, item] of items.entries()) add(chunk, item, [...base, 'items', index]);
      return;
    }
    documents.push(new Document(file, raw, (path, part) => locateInYaml(chunk, file, [...base, ...path], part)));
    origins.push({ chunk, base });
  };

  // A carriage return alone also ends a line.
  const chunks = splitDocuments(text.replace(/\r(?!\n)/g, '\n'));
  for (const [index, chunk] of chunks.entries()) {
    const { value, fault } = parseChunk(chunk);
    if (index === 0 && value !== null) first = fault ? 'broken' : 'value';
    if (fault) broken.push({ ...chunk, fault });
    else add(chunk, value, []);
  }
  // These lists are kept for the whole run. Their copies take less memory than lists that have grown.
  return { documents: documents.slice(), origins: origins.slice(), broken, first };
}

/** Parses a file that a command needs, and throws if any of its documents does not parse. */
export function parseOrThrow(file: string, text: string): readonly Document[] {
  const { documents, broken } = parseFile(file, text);
  if (broken.length === 0) return documents;
  const { message, line, column } = broken[0].fault;
  throw new InputError(`this is not valid YAML: ${message}`, { file, line, column });
}
