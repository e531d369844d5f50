import { FAILSAFE_SCHEMA, load, Type, YAMLException } from 'js-yaml';
import { withoutQuotedSource } from '../base/credentials';
import { isData } from '../base/data';
import { LIMITS } from '../base/limits';

/** The words that YAML 1.1 reads as true, false or null. */
const KEYWORDS = new Map<string, boolean | null>();

function addKeywords(words: readonly string[], value: boolean | null): void {
  for (const word of words) {
    KEYWORDS.set(word, value);
    KEYWORDS.set(word.toUpperCase(), value);
    KEYWORDS.set(word[0].toUpperCase() + word.slice(1), value);
  }
}

addKeywords(['y', 'yes', 'true', 'on'], true);
addKeywords(['n', 'no', 'false', 'off'], false);
addKeywords(['~', 'null'], null);

const LONGEST_KEYWORD = 'false'.length;
const CODE_OF_NINE = '9'.charCodeAt(0);
const INTEGER_IN_OTHER_BASE = /^([-+]?)(0x[0-9a-f]+|0b[01]+|0o?[0-7]+)$/i;
const DECIMAL = /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i;

/** The value of an unquoted scalar for the controllers' Go reader. It follows YAML 1.1, but dates and `1:30` stay text. */
export function plainScalar(text: string): unknown {
  // This runs for every scalar, so the length and the first character are checked before the slower tests.
  if (text.length <= LONGEST_KEYWORD && KEYWORDS.has(text)) return KEYWORDS.get(text);
  if (text.charCodeAt(0) > CODE_OF_NINE || !/^[-+.\d]/.test(text)) return text;
  const digits = text.replaceAll('_', '');
  const integer = INTEGER_IN_OTHER_BASE.exec(digits);
  if (integer) {
    const [, sign, unsigned] = integer;
    // A leading 0 means octal.
    const magnitude = Number(unsigned.replace(/^0(?=\d)/, '0o'));
    return sign === '-' && magnitude !== 0 ? -magnitude : magnitude;
  }
  return DECIMAL.test(digits) && Number.isFinite(Number(digits)) ? Number(digits) : text;
}

const CORE_TAG = 'tag:yaml.org,2002:';
const SCHEMA = FAILSAFE_SCHEMA.extend({
  implicit: [
    new Type('!plain', {
      kind: 'scalar',
      resolve: (text) => text === null || plainScalar(text) !== text,
      construct: (text) => (text === null ? null : plainScalar(text)),
    }),
    new Type(`${CORE_TAG}merge`, { kind: 'scalar', resolve: (text) => text === '<<' }),
  ],
  // The Go reader ignores tags that it does not know.
  explicit: [
    ...['int', 'float', 'bool', 'null'].map(
      (name) => new Type(CORE_TAG + name, { kind: 'scalar', construct: (text) => plainScalar(text ?? '~') }),
    ),
    new Type(`${CORE_TAG}binary`, {
      kind: 'scalar',
      construct: (text) => Buffer.from(text ?? '', 'base64').toString(),
    }),
    ...(['scalar', 'sequence', 'mapping'] as const).map((kind) => new Type('', { kind, multi: true })),
  ],
});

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

/** Splits at each `---` line, as Kubernetes does, so that the other documents can be read when one is broken. */
export function splitDocuments(text: string): Chunk[] {
  const chunks: Chunk[] = [];
  let linesAbove = 0;
  const parts = text.split(/(?<=\n)(?=---(?:\s|$))/);
  for (const part of parts) {
    // Comments and directives above the first `---` are not a document.
    if (/^[ \t]*[^\s#%]/m.test(part)) chunks.push({ text: part, linesAbove });
    linesAbove += countLines(part);
  }
  return chunks;
}

/** A fault without its position. */
type Problem = Omit<SyntaxFault, 'line' | 'column'>;

const TOO_DEEP: Problem = { message: `it is nested deeper than the limit of ${LIMITS.nesting} levels`, limit: true };
const TOO_MANY_VALUES: Problem = {
  message: `its aliases expand to more than the limit of ${LIMITS.aliasValues} values`,
  limit: true,
};
const UNQUOTED_TEMPLATE: Problem = {
  message: 'a value that starts with {{ must be quoted, or YAML reads it as a map',
  unquotedTemplate: true,
};

const LOAD_OPTIONS = {
  schema: SCHEMA,
  json: true,
  maxDepth: LIMITS.nesting + 2,
  maxTotalMergeKeys: LIMITS.aliasValues,
};

/** yq writes `!!merge <<:`, which js-yaml misreads when it is the first key under an anchor. */
const TAGGED_MERGE = /(&\S+[ \t]*\r?\n *)!!merge <<(?=:)/g;
const DOUBLE_BRACE_OR_ANCHOR = /\{\s*\{|&\S/;
const VALUE_WITH_DOUBLE_BRACE = /(?<=^|[:-] +|[[,] *)\{\s*\{/m;
const ALIAS = /\*\S/;

function faultAt({ text, linesAbove }: Chunk, offset: number, problem: Problem): SyntaxFault {
  const line = linesAbove + countLines(text, offset) + 1;
  const column = offset - text.lastIndexOf('\n', offset - 1);
  return { ...problem, line, column };
}

/** The errors of js-yaml have no code. Only the name of the option in their text shows which limit was exceeded. */
function problemOf({ reason }: YAMLException): Problem {
  if (reason.includes('maxDepth')) return TOO_DEEP;
  if (reason.includes('maxTotalMergeKeys')) return TOO_MANY_VALUES;
  return { message: withoutQuotedSource(reason) };
}

/** Finds what js-yaml accepts and waves does not: an unquoted `{{`, or aliases that make a value too large or deep. */
function findProblem(root: unknown, maxValues: number): Problem | undefined {
  let valueCount = 0;
  const visit = (value: unknown, depth: number): Problem | undefined => {
    valueCount++;
    if (valueCount > maxValues) return TOO_MANY_VALUES;
    if (typeof value !== 'object' || value === null) return undefined;
    if (depth > LIMITS.nesting) return TOO_DEEP;
    // In `{{ x }}` the inner map is a key of the outer map, and js-yaml converts that key to this string.
    if (isData(value) && Object.hasOwn(value, '[object Object]')) return UNQUOTED_TEMPLATE;
    for (const item of Object.values(value)) {
      const problem = visit(item, depth + 1);
      if (problem) return problem;
    }
    return undefined;
  };
  return visit(root, 0);
}

/** The value of one document as the controllers read it: merges are applied, and the last of two equal keys is used. */
export function parseChunk(chunk: Chunk): Parsed {
  const { text, linesAbove } = chunk;
  let value: unknown;
  try {
    value = load(text, LOAD_OPTIONS) ?? null;
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    // Spaces replace the tag, so that the positions stay the same.
    const untagged = text.replace(TAGGED_MERGE, '$1<<        ');
    if (untagged !== text) return parseChunk({ text: untagged, linesAbove });
    const offset = Math.min(error.mark?.position ?? 0, text.trimEnd().length);
    return { fault: faultAt(chunk, offset, problemOf(error)) };
  }
  if (!DOUBLE_BRACE_OR_ANCHOR.test(text)) return { value };
  const problem = findProblem(value, text.length + LIMITS.aliasValues);
  if (!problem) return { value };
  const offset = text.search(problem.unquotedTemplate ? VALUE_WITH_DOUBLE_BRACE : ALIAS);
  return { fault: faultAt(chunk, Math.max(0, offset), problem) };
}

/** The first document of a text, which is all that Go's `yaml.Unmarshal` reads. */
export function parseFirst(text: string): Parsed {
  const [first] = splitDocuments(text);
  return first ? parseChunk(first) : { value: null };
}
