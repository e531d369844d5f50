/** One document of a file, and the number of lines above it. */
export interface Chunk {
  readonly text: string;
  readonly linesAbove: number;
}

export interface SyntaxFault {
  /** Baselines identify a finding by this text, so it must not be reworded. */
  readonly message: string;
  readonly line: number;
  readonly column: number;
  /** The text may be valid, but it exceeds one of the `LIMITS`. */
  readonly limit?: boolean;
  /** A value starts with `{{` and is not quoted. */
  readonly unquotedTemplate?: boolean;
}

export type Parsed =
  { readonly value: unknown; readonly fault?: undefined } | { readonly value?: undefined; readonly fault: SyntaxFault };

/** The number of line breaks before the offset `end`. */
export function countLines(text: string, end = text.length): number {
  let lines = 0;
  for (let index = text.indexOf('\n'); index >= 0 && index < end; index = text.indexOf('\n', index + 1)) lines++;
  return lines;
}
