import type { Path } from './data';

/** A place in a file. Lines and columns count from 1. */
export interface Position {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  /** How many characters of the line it covers. */
  readonly length?: number;
}

/** Something that a user wrote: a YAML document, or the call that declared a construct. */
export interface Source {
  /** What it declares, such as `ApplicationSet web`. */
  readonly subject: string;
  /** The file that it stands in, or that it compiles to. */
  readonly file: string;
  /** The options that waves adds to upstream's fields here, which an unknown field may be a misspelling of. */
  readonly ownOptions?: readonly string[];
  /** The value at `path`, or the key that holds it. Finding it is slow, so only ask for what will be shown. */
  locate(path: Path, part?: 'key'): Position;
}

/** A position that has not been looked up yet. */
export interface Site {
  readonly source: Source;
  readonly path: Path;
  readonly part?: 'key';
}

export function at(source: Source, ...path: Path): Site {
  return { source, path };
}

export function below(site: Site, ...path: Path): Site {
  return { source: site.source, path: [...site.path, ...path] };
}

export function keyOf(site: Site): Site {
  return { ...site, part: 'key' };
}

export function positionOf(site: Site): Position {
  return site.source.locate(site.path, site.part);
}

export function positionText({ file, line, column }: Position): string {
  return `${file}:${line}:${column}`;
}
