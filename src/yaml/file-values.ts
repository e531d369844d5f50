import { isUtf8 } from 'node:buffer';
import { parseChunk, splitDocuments } from './read';

/** The values in a YAML or JSON file, if it is one and parses. */
export function valuesInFile(path: string, content: string | Uint8Array): unknown[] | undefined {
  if (!/\.(ya?ml|json)$/.test(path) || !isUtf8(Buffer.from(content))) return undefined;
  const parsed = splitDocuments(Buffer.from(content).toString()).map(parseChunk);
  return parsed.some(({ fault }) => fault)
    ? undefined
    : parsed.map(({ value }) => value).filter((value) => value !== null);
}
