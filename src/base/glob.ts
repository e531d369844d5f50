/**
 * The controllers use several dialects of glob, which differ in `*`, `**`, `{}` and negated classes.
 * A general glob library would not match any of them exactly.
 */
interface Dialect {
  /** Whether `*` and `?` match a `/`. */
  readonly crossesFolders: boolean;
  /** What `**` matches, if it is more than `*` does: any text, or, as `**` with a `/`, any number of folders. */
  readonly doubleStar?: 'text' | 'folders';
  /** Whether `{a,b}` lists alternatives. */
  readonly braces: boolean;
  /** The characters that negate a class. */
  readonly negators: string;
}

export type Glob = (text: string) => boolean;

/** A part of a pattern. It matches one character, or any number of characters if it `repeats`. */
interface Token {
  readonly accepts: (character: string) => boolean;
  readonly repeats?: boolean;
}

const ANY_TEXT: Token = { accepts: () => true, repeats: true };
const SLASH: Token = { accepts: (character) => character === '/' };

/** A pattern with more alternatives than this is treated as malformed. */
const MAX_ALTERNATIVES = 4096;
/** So is a pattern whose braces are nested deeper than this. */
const MAX_BRACE_DEPTH = 20;

const SPECIAL_CHARACTER = /[*?[{\\]/;

// Each parse function removes what it reads from the front of `input`, and returns undefined if that is malformed.

/** Reads one character of a class, which may be escaped with a backslash. */
function takeCodePoint(input: string[]): number {
  if (input[0] === '\\') input.shift();
  return input.shift()?.codePointAt(0) ?? 0;
}

/** Parses a class such as `[a-c]`, after its `[`. */
function parseClass(input: string[], dialect: Dialect): Token | undefined {
  const negated = input.length > 0 && dialect.negators.includes(input[0]);
  if (negated) input.shift();
  const ranges: { low: number; high: number }[] = [];
  while (input.length > 0 && input[0] !== ']') {
    const low = takeCodePoint(input);
    const isRange = input[0] === '-' && input[1] !== ']';
    if (isRange) input.shift();
    const high = isRange ? takeCodePoint(input) : low;
    ranges.push({ low, high });
  }
  const closingBracket = input.shift();
  if (closingBracket === undefined || ranges.length === 0) return undefined;
  return {
    accepts: (character) => {
      const code = character.codePointAt(0) ?? 0;
      const isListed = ranges.some(({ low, high }) => low <= code && code <= high);
      return negated ? !isListed : isListed;
    },
  };
}

function parseToken(input: string[], dialect: Dialect): Token | undefined {
  const character = input.shift();
  if (character === '*' && input[0] === '*' && dialect.doubleStar) {
    input.shift();
    if (dialect.doubleStar === 'text' || input.length === 0) return ANY_TEXT;
  }
  if (character === '*' || character === '?') {
    return { accepts: (other) => dialect.crossesFolders || other !== '/', repeats: character === '*' };
  }
  if (character === '[') return parseClass(input, dialect);
  const literal = character === '\\' ? input.shift() : character;
  return literal === undefined ? undefined : { accepts: (other) => other === literal };
}

/** Parses the alternatives of `{a,b}`, after its `{`. */
function parseBraces(input: string[], dialect: Dialect, depth: number): Token[][] | undefined {
  if (depth > MAX_BRACE_DEPTH) return undefined;
  const alternatives: Token[][] = [];
  while (true) {
    const patterns = parsePatterns(input, dialect, depth);
    if (!patterns) return undefined;
    alternatives.push(...patterns);
    const separator = input.shift();
    if (separator === undefined || alternatives.length > MAX_ALTERNATIVES) return undefined;
    if (separator === '}') return alternatives;
  }
}

/** Parses a pattern and expands its braces. Inside braces, it stops before the next `,` or `}`. */
function parsePatterns(input: string[], dialect: Dialect, depth: number): Token[][] | undefined {
  let patterns: Token[][] = [[]];
  while (input.length > 0) {
    if (depth > 0 && ',}'.includes(input[0])) break;
    if (input[0] === '{' && dialect.braces) {
      input.shift();
      const alternatives = parseBraces(input, dialect, depth + 1);
      if (!alternatives || alternatives.length * patterns.length > MAX_ALTERNATIVES) return undefined;
      patterns = patterns.flatMap((head) => alternatives.map((tail) => [...head, ...tail]));
    } else if (dialect.doubleStar === 'folders' && input.slice(0, 3).join('') === '**/') {
      input.splice(0, 3);
      if (patterns.length * 2 > MAX_ALTERNATIVES) return undefined;
      patterns = patterns.flatMap((head) => [head, [...head, ANY_TEXT, SLASH]]);
    } else {
      const token = parseToken(input, dialect);
      if (!token) return undefined;
      for (const pattern of patterns) pattern.push(token);
    }
  }
  return patterns;
}

/** After a mismatch it goes back only to the latest `*`, so the time is at most the product of the two lengths. */
function matches(tokens: readonly Token[], text: readonly string[]): boolean {
  let tokenIndex = 0;
  let textIndex = 0;
  let latestStar = -1;
  // Where the text that the latest `*` matches ends.
  let starEnd = 0;
  while (textIndex < text.length) {
    if (tokens[tokenIndex]?.repeats) {
      latestStar = tokenIndex;
      starEnd = textIndex;
      tokenIndex++;
    } else if (tokens[tokenIndex]?.accepts(text[textIndex])) {
      tokenIndex++;
      textIndex++;
    } else if (latestStar >= 0 && tokens[latestStar].accepts(text[starEnd])) {
      starEnd++;
      tokenIndex = latestStar + 1;
      textIndex = starEnd;
    } else {
      return false;
    }
  }
  return tokens.slice(tokenIndex).every((token) => token.repeats);
}

/** For patterns in which an earlier `**` can match what a later `*` cannot. It tries all positions at once. */
function matchesWithDoubleStar(tokens: readonly Token[], text: readonly string[]): boolean {
  const withSkippedStars = (positions: Set<number>): Set<number> => {
    // The loop also visits the positions that it adds.
    for (const position of positions) if (tokens[position]?.repeats) positions.add(position + 1);
    return positions;
  };
  let positions = withSkippedStars(new Set([0]));
  for (const character of text) {
    const accepted = [...positions].filter((position) => tokens[position]?.accepts(character));
    positions = withSkippedStars(
      new Set(accepted.map((position) => (tokens[position].repeats ? position : position + 1))),
    );
  }
  return positions.has(tokens.length);
}

function compile(pattern: string, dialect: Dialect): Glob {
  if (!isPattern(pattern)) return (text) => text === pattern;
  const patterns = parsePatterns([...pattern], dialect, 0) ?? [];
  const prefix = pattern.slice(0, pattern.search(SPECIAL_CHARACTER));
  const match = dialect.doubleStar ? matchesWithDoubleStar : matches;
  return (text) => text.startsWith(prefix) && patterns.some((tokens) => match(tokens, [...text]));
}

/** Whether the text contains a character that has a special meaning in a glob. */
export function isPattern(text: string): boolean {
  return SPECIAL_CHARACTER.test(text);
}

/** Argo CD's globs for names: `*` matches anything, with `[!a]` and `{a,b}`. A malformed glob matches nothing. */
export function nameGlob(pattern: string): Glob {
  if (pattern === '*') return () => true;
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

/** Argo CD's globs for the URLs of repositories: `*` stays between two slashes, and `**` crosses them. */
export function urlGlob(pattern: string): Glob {
  return compile(pattern, { crossesFolders: false, doubleStar: 'text', braces: true, negators: '!' });
}

/** Argo CD's globs for values files: `*` stays within one folder, and `**` stands for any number of folders. */
export function fileGlob(pattern: string): Glob {
  return compile(pattern, { crossesFolders: false, doubleStar: 'folders', braces: true, negators: '!^' });
}

/** A Git pathspec: `*` crosses folders, and the name of a folder matches everything in it. */
export function pathspec(pattern: string): Glob {
  const glob = compile(pattern, { crossesFolders: true, braces: false, negators: '!^' });
  const folder = pattern.endsWith('/') ? pattern : `${pattern}/`;
  return (path) => pattern === '.' || path === pattern || path.startsWith(folder) || glob(path);
}
