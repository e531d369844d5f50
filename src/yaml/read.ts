import { FAILSAFE_SCHEMA, load, Type, YAMLException } from 'js-yaml';
import { withoutQuotedSource } from '../base/credentials';
import { isData } from '../base/data';
import { LIMITS } from '../base/limits';

const WORDS = new Map<string, unknown>(
  (
    [
      [true, 'y yes true on'],
      [false, 'n no false off'],
      [null, '~ null'],
    ] as const
  ).flatMap(([value, words]) =>
    words
      .split(' ')
      .flatMap((word) =>
        [word, word.toUpperCase(), word[0].toUpperCase() + word.slice(1)].map((form): [string, unknown] => [
          form,
          value,
        ]),
      ),
  ),
);
const RADIX = /^([-+]?)(0x[0-9a-f]+|0b[01]+|0o?[0-7]+)$/i;
const DECIMAL = /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i;

/** What the controllers' Go reader makes of an unquoted scalar: YAML 1.1, but dates and `1:30` stay text. */
export function plainScalar(text: string): unknown {
  if (text.length <= 5 && WORDS.has(text)) return WORDS.get(text);
  if (text.charCodeAt(0) > 57 || !/^[-+.\d]/.test(text)) return text;
  const digits = text.replaceAll('_', '');
  const radix = RADIX.exec(digits);
  if (radix) return (radix[1] === '-' ? -1 : 1) * Number(radix[2].replace(/^0(?=\d)/, '0o')) || 0;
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
  // The Go reader passes over tags that it does not know.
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
  readonly message: string;
  readonly line: number;
  readonly column: number;
  /** The text may be valid, but is past one of our limits. */
  readonly limit?: boolean;
}

export type Parsed =
  { readonly value: unknown; readonly fault?: undefined } | { readonly value?: undefined; readonly fault: SyntaxFault };

export function countLines(text: string, end = text.length): number {
  let lines = 0;
  for (let index = text.indexOf('\n'); index >= 0 && index < end; index = text.indexOf('\n', index + 1)) lines++;
  return lines;
}

/** Cuts at each `---` line, as Kubernetes does, so that one broken document leaves the others readable. */
export function splitDocuments(text: string): Chunk[] {
  const chunks: Chunk[] = [];
  let linesAbove = 0;
  for (const part of text.split(/(?<=\n)(?=---(?:\s|$))/)) {
    // Comments and directives above the first `---` are no document.
    if (/^[ \t]*[^\s#%]/m.test(part)) chunks.push({ text: part, linesAbove });
    linesAbove += countLines(part);
  }
  return chunks;
}

/** yq writes `!!merge <<:`, which js-yaml misreads as the first key under an anchor. Blanks keep the positions. */
const TAGGED_MERGE = /(&\S+[ \t]*\r?\n *)!!merge <<(?=:)/g;

/** The value of one document as the controllers read it: merges apply, and of two equal keys the last wins. */
export function parseChunk({ text, linesAbove }: Chunk): Parsed {
  const faultAt = (offset: number, message: string, limit?: boolean): Parsed => ({
    fault: {
      message,
      limit,
      line: linesAbove + countLines(text, offset) + 1,
      column: offset - text.lastIndexOf('\n', offset - 1),
    },
  });
  let value: unknown;
  try {
    const options = { schema: SCHEMA, json: true, maxDepth: LIMITS.nesting + 2, maxTotalMergeKeys: LIMITS.aliasValues };
    value = load(text, options) ?? null;
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const untagged = text.replace(TAGGED_MERGE, '$1<<        ');
    if (untagged !== text) return parseChunk({ text: untagged, linesAbove });
    const offset = Math.min(error.mark?.position ?? 0, text.trimEnd().length);
    if (error.reason.includes('maxDepth')) return faultAt(offset, TOO_DEEP, true);
    return error.reason.includes('maxTotalMergeKeys')
      ? faultAt(offset, TOO_MANY, true)
      : faultAt(offset, withoutQuotedSource(error.reason));
  }
  if (!/\{\s*\{|&\S/.test(text)) return { value };
  const fault = shapeFault(value, text.length + LIMITS.aliasValues);
  if (!fault) return { value };
  const offset = text.search(fault === BARE_BRACES ? /(?<=^|[:-] +|[[,] *)\{\s*\{/m : /\*\S/);
  return faultAt(Math.max(0, offset), fault, fault !== BARE_BRACES);
}

const TOO_DEEP = `it is nested deeper than the limit of ${LIMITS.nesting} levels`;
const TOO_MANY = `its aliases expand to more than the limit of ${LIMITS.aliasValues} values`;
const BARE_BRACES = 'a value that starts with {{ must be quoted, or YAML reads it as a map';

function shapeFault(root: unknown, budget: number): string | undefined {
  let left = budget;
  const visit = (value: unknown, depth: number): string | undefined => {
    if (--left < 0) return TOO_MANY;
    if (typeof value !== 'object' || value === null) return undefined;
    if (depth > LIMITS.nesting) return TOO_DEEP;
    // The key that js-yaml leaves where a map was used as one.
    if (isData(value) && Object.hasOwn(value, '[object Object]')) return BARE_BRACES;
    for (const item of Object.values(value)) {
      const fault = visit(item, depth + 1);
      if (fault) return fault;
    }
    return undefined;
  };
  return visit(root, 0);
}

/** The first document of a text, which is all that Go's `yaml.Unmarshal` reads. */
export function parseFirst(text: string): Parsed {
  const [first] = splitDocuments(text);
  return first ? parseChunk(first) : { value: null };
}
