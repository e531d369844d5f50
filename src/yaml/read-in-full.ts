// Reads any YAML document, with js-yaml under the rules of the controllers' Go reader.
import { FAILSAFE_SCHEMA, load, Type, YAMLException } from 'js-yaml';
import { withoutQuotedSource } from '../base/credentials';
import { isData } from '../base/data';
import { LIMITS } from '../base/limits';
import { type Chunk, countLines, type Parsed, type SyntaxFault } from './chunk';
import { plainScalar } from './plain-scalar';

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
const VALUE_WITH_DOUBLE_BRACE = /(?=\{)(?<=^|[:-] +|[[,] *)\{\s*\{/m;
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

export function parseInFull(chunk: Chunk): Parsed {
  const { text, linesAbove } = chunk;
  let value: unknown;
  try {
    value = load(text, LOAD_OPTIONS) ?? null;
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    // Spaces replace the tag, so that the positions stay the same.
    const untagged = text.replace(TAGGED_MERGE, '$1<<        ');
    if (untagged !== text) return parseInFull({ text: untagged, linesAbove });
    const offset = Math.min(error.mark?.position ?? 0, text.trimEnd().length);
    return { fault: faultAt(chunk, offset, problemOf(error)) };
  }
  if (!DOUBLE_BRACE_OR_ANCHOR.test(text)) return { value };
  const problem = findProblem(value, text.length + LIMITS.aliasValues);
  if (!problem) return { value };
  const offset = text.search(problem.unquotedTemplate ? VALUE_WITH_DOUBLE_BRACE : ALIAS);
  return { fault: faultAt(chunk, Math.max(0, offset), problem) };
}
