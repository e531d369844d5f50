/**
 * The controllers use three dialects of glob, each with its own idea of `*`, `{}` and a negated class.
 * A general glob library would answer differently from all three.
 */
interface Dialect {
  /** Whether `*` and `?` match a `/`. */
  readonly crossesFolders: boolean;
  readonly braces: boolean;
  /** The characters that negate a class. */
  readonly negators: string;
}

export type Glob = (text: string) => boolean;

/** One character, or any run of them. */
interface Token {
  readonly accepts: (character: string) => boolean;
  readonly repeats?: boolean;
  readonly literal?: string;
}

/** Past this many alternatives a pattern counts as malformed. */
const MOST_ALTERNATIVES = 4096;

function parseClass(input: string[], dialect: Dialect): Token | undefined {
  const negated = input.length > 0 && dialect.negators.includes(input[0]);
  if (negated) input.shift();
  const next = (): number => (input[0] === '\\' ? input.splice(0, 2)[1] : input.shift())?.codePointAt(0) ?? 0;
  const ranges: [number, number][] = [];
  while (input.length > 0 && input[0] !== ']') {
    const low = next();
    const spans = input[0] === '-' && input[1] !== ']' && input.shift();
    ranges.push([low, spans ? next() : low]);
  }
  if (input.shift() !== ']' || ranges.length === 0) return undefined;
  return {
    accepts: (character) =>
      negated !==
      ranges.some(([low, high]) => low <= (character.codePointAt(0) ?? 0) && (character.codePointAt(0) ?? 0) <= high),
  };
}

/** The brace-free patterns that `input` stands for; undefined if it is malformed. */
function parse(input: string[], dialect: Dialect, depth: number): Token[][] | undefined {
  const anything = (character: string): boolean => dialect.crossesFolders || character !== '/';
  let patterns: Token[][] = [[]];
  while (input.length > 0 && !(depth > 0 && ',}'.includes(input[0]))) {
    const character = input.shift();
    if (character === '{' && dialect.braces) {
      const options: Token[][] = [];
      for (let after: string | undefined = ','; after !== '}'; after = input.shift()) {
        const option = after && depth < 20 ? parse(input, dialect, depth + 1) : undefined;
        if (!option || options.push(...option) * patterns.length > MOST_ALTERNATIVES) return undefined;
      }
      patterns = patterns.flatMap((head) => options.map((tail) => [...head, ...tail]));
      continue;
    }
    let token: Token | undefined;
    if (character === '*' || character === '?') token = { accepts: anything, repeats: character === '*' };
    else if (character === '[') token = parseClass(input, dialect);
    else {
      const literal = character === '\\' ? input.shift() : character;
      if (literal !== undefined) token = { accepts: (other) => other === literal, literal };
    }
    if (!token) return undefined;
    for (const pattern of patterns) pattern.push(token);
  }
  return patterns;
}

/** Retries only the latest `*`, so the time is bounded by the product of the two lengths. */
function matches(tokens: readonly Token[], text: readonly string[]): boolean {
  let token = 0;
  let star = -1;
  let resume = 0;
  for (let index = 0; index < text.length; ) {
    if (tokens[token]?.repeats) [star, resume] = [token++, index];
    else if (tokens[token]?.accepts(text[index])) [token, index] = [token + 1, index + 1];
    else if (star >= 0 && tokens[star].accepts(text[resume])) [token, index] = [star + 1, ++resume];
    else return false;
  }
  return tokens.slice(token).every((rest) => rest.repeats);
}

function compile(pattern: string, dialect: Dialect): Glob {
  if (!isPattern(pattern)) return (text) => text === pattern;
  const patterns = parse([...pattern], dialect, 0) ?? [];
  const prefix = pattern.slice(0, pattern.search(SPECIAL));
  return (text) => text.startsWith(prefix) && patterns.some((tokens) => matches(tokens, [...text]));
}

const SPECIAL = /[*?[{\\]/;

export function isPattern(text: string): boolean {
  return SPECIAL.test(text);
}

/** Argo CD's globs for names: `*` matches anything, with `[!a]` and `{a,b}`. A malformed one matches nothing. */
export function nameGlob(pattern: string): Glob {
  return compile(pattern, { crossesFolders: true, braces: true, negators: '!' });
}

/** Whether any of several name globs matches. */
export function anyNameGlob(patterns: readonly string[] = []): Glob {
  const globs = patterns.map(nameGlob);
  return (text) => globs.some((glob) => glob(text));
}

/** Go's `path.Match`: `*` stays within one folder, with `[^a]` and no braces. */
export function goGlob(pattern: string): Glob {
  return compile(pattern, { crossesFolders: false, braces: false, negators: '^' });
}

/** A Git pathspec: `*` crosses folders, and a folder's name takes everything in it. */
export function pathspec(pattern: string): Glob {
  const glob = compile(pattern, { crossesFolders: true, braces: false, negators: '!^' });
  const folder = pattern.endsWith('/') ? pattern : `${pattern}/`;
  return (path) => pattern === '.' || path === pattern || path.startsWith(folder) || glob(path);
}
