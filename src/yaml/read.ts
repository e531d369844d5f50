import { type Chunk, countLines, type Parsed } from './chunk';
import { parseInFull } from './read-in-full';
import { readSimple } from './simple/read';

/** Splits at each `---` line, as Kubernetes does, so that the other documents can be read when one is broken. */
export function splitDocuments(text: string): Chunk[] {
  const chunks: Chunk[] = [];
  let linesAbove = 0;
  let start = 0;
  const endPartAt = (end: number): string => {
    const part = text.slice(start, end);
    // Comments and directives above the first `---` are not a document.
    if (/^[ \t]*[^\s#%]/m.test(part)) chunks.push({ text: part, linesAbove });
    start = end;
    return part;
  };
  if (text.includes('\n---')) {
    for (const { index } of text.matchAll(/\n(?=---(?:\s|$))/g)) {
      const part = endPartAt(index + 1);
      linesAbove += countLines(part);
    }
  }
  endPartAt(text.length);
  return chunks;
}

/** The value of one document as the controllers read it: merges are applied, and the last of two equal keys is used. */
export function parseChunk(chunk: Chunk): Parsed {
  const value = readSimple(chunk.text);
  return value ? { value } : parseInFull(chunk);
}

/** The first document of a text, which is all that Go's `yaml.Unmarshal` reads. */
export function parseFirst(text: string): Parsed {
  const [first] = splitDocuments(text);
  return first ? parseChunk(first) : { value: null };
}
