import { digText, isData, type Path } from '../base/data';
import { InputError } from '../base/errors';
import { locateInYaml } from '../yaml/locate';
import { type Chunk, parseChunk, type SyntaxFault, splitDocuments } from '../yaml/read';
import { Document } from './manifest';

export interface ParsedFile {
  readonly documents: readonly Document[];
  /** Where each of those stands in the file. */
  readonly origins?: readonly { readonly chunk: Chunk; readonly base: Path }[];
  /** The documents that do not parse. */
  readonly broken: readonly (Chunk & { readonly fault: SyntaxFault })[];
  /** What its first document is, unless that is empty. */
  readonly first?: 'value' | 'broken';
}

/** The documents of a file. A `List` counts as its items, and an empty document as none. */
export function parseFile(file: string, text: string): ParsedFile {
  const documents: Document[] = [];
  const broken: (Chunk & { fault: SyntaxFault })[] = [];
  const origins: { chunk: Chunk; base: Path }[] = [];
  let first: ParsedFile['first'];
  for (const [order, chunk] of splitDocuments(text.replace(/\r(?!\n)/g, '\n')).entries()) {
    const { value, fault } = parseChunk(chunk);
    if (order === 0 && value !== null) first = fault ? 'broken' : 'value';
    const add = (raw: unknown, base: Path): void => {
      const items = isData(raw) && digText(raw, 'kind')?.endsWith('List') ? raw.items : undefined;
      if (Array.isArray(items)) for (const [index, item] of items.entries()) add(item, [...base, 'items', index]);
      else if (raw !== null) {
        documents.push(new Document(file, raw, (path, part) => locateInYaml(chunk, file, [...base, ...path], part)));
        origins.push({ chunk, base });
      }
    };
    if (fault) broken.push({ ...chunk, fault });
    else add(value, []);
  }
  return { documents, origins, broken, first };
}

/** For files that a command cannot do without. */
export function parseOrThrow(file: string, text: string): readonly Document[] {
  const { documents, broken } = parseFile(file, text);
  if (broken.length === 0) return documents;
  throw new InputError(`this is not valid YAML: ${broken[0].fault.message}`, {
    file,
    ...broken[0].fault,
  });
}
