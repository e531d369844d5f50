import { isUtf8 } from 'node:buffer';
import { parseChunk, splitDocuments } from './read';

/** The values of the documents in a YAML or JSON file. Undefined for any other file, or if it does not parse. */
export function valuesInFile(path: string, content: string | Uint8Array): unknown[] | undefined {
  if (!/\.(ya?ml|json)$/.test(path) || !isUtf8(Buffer.from(content))) return undefined;
  const parsed = splitDocuments(Buffer.from(content).toString()).map(parseChunk);
  if (parsed.some(({ fault }) => fault)) return undefined;
  return parsed.map(({ value }) => value).filter((value) => value !== null);
}
