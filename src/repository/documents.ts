import { digText, isData, type Path } from '../core/data';
import { Document } from '../core/manifest';
import { InputError } from '../core/position';
import { locateInYaml } from '../core/yaml-locate';
import { type Chunk, parseChunk, type SyntaxFault, splitDocuments } from '../core/yaml-read';

export interface ParsedFile {
  readonly documents: readonly Document[];
  /** The documents that do not parse. */
  readonly broken: readonly (Chunk & { readonly fault: SyntaxFault })[];
}

/** The documents of a file. A `List` counts as its items, and an empty document as none. */
export function parseFile(file: string, text: string): ParsedFile {
  const documents: Document[] = [];
  const broken: (Chunk & { fault: SyntaxFault })[] = [];
  for (const chunk of splitDocuments(text)) {
    const { value, fault } = parseChunk(chunk);
    const add = (raw: unknown, base: Path): void => {
      const items = isData(raw) && digText(raw, 'kind')?.endsWith('List') ? raw.items : undefined;
      if (Array.isArray(items)) for (const [index, item] of items.entries()) add(item, [...base, 'items', index]);
      else if (raw !== null)
        documents.push(new Document(file, raw, (path, part) => locateInYaml(chunk, file, [...base, ...path], part)));
    };
    if (fault) broken.push({ ...chunk, fault });
    else add(value, []);
  }
  return { documents, broken };
}

/** For files that a command cannot do without. */
export function parseOrThrow(file: string, text: string): readonly Document[] {
  const { documents, broken } = parseFile(file, text);
  if (broken.length === 0) return documents;
  // The reader quotes a stray alias or tag, which here could be a password.
  throw new InputError(`this is not valid YAML: ${broken[0].fault.message.replace(/ [!"].*/, '')}`, {
    file,
    ...broken[0].fault,
  });
}
