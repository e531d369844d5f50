import type { CreateNodeOptions, DocumentOptions, ScalarTag, SchemaOptions, ToStringOptions } from 'yaml';
import { compareText, type Data, isData, once, put, remember } from '../base/data';
import { unicodeEscape } from '../base/text';
import { yamlLibrary } from './library';

/** Forces quotes on text that only the Go reader reads as a number, such as `0X1f` or `+0o7`, and on `<<`. */
const NUMBER_FOR_GO: ScalarTag = {
  tag: '!look-alike',
  default: true,
  test: /^(<<|[-+]?_*(0_*[xXoObB][\da-fA-F_]+|[\d_.]+([eE]_*[-+]?[\d_]+)?))$/,
  resolve: (text) => text,
};

/** Characters that a YAML 1.1 reader rejects, or reads as the end of a line, unless they are escaped. */
const UNREADABLE = /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/;

/**
 * Text that is written in double quotes, with escapes: text with one of those characters; text that is blank or
 * starts with a tab, which a block scalar does not preserve; and `=`, which has a special meaning in YAML 1.1.
 */
const NEEDS_ESCAPES = new RegExp(`${UNREADABLE.source}|^\\s+$|^\\n*\\t|^=$`);

const ESCAPED: ScalarTag = {
  tag: '!escaped',
  default: true,
  test: NEEDS_ESCAPES,
  identify: (value) => typeof value === 'string' && NEEDS_ESCAPES.test(value),
  resolve: (text) => text,
  stringify: ({ value }) => JSON.stringify(value).replace(new RegExp(UNREADABLE, 'g'), unicodeEscape),
};

const WRITE_OPTIONS: DocumentOptions & SchemaOptions & CreateNodeOptions & ToStringOptions = {
  compat: 'yaml-1.1',
  customTags: [NUMBER_FOR_GO, ESCAPED],
  lineWidth: 0,
  aliasDuplicateObjects: false,
};

/** Keys that a person looks for first. The others follow in code point order. */
const FIRST_KEYS = ['apiVersion', 'kind', 'name', 'namespace', 'metadata', 'type'];

function compareKeys(a: string, b: string): number {
  const rank = (key: string): number => (FIRST_KEYS.includes(key) ? FIRST_KEYS.indexOf(key) : FIRST_KEYS.length);
  return rank(a) - rank(b) || compareText(a, b);
}

/** A copy whose keys are in a fixed order, without those that are `undefined`. */
export function ordered<T>(value: T): T {
  if (Array.isArray(value)) return value.map(ordered) as T;
  if (!isData(value)) return value;
  const result: Data = {};
  const keys = Object.keys(value).sort(compareKeys);
  for (const key of keys) {
    if (value[key] !== undefined) put(result, key, ordered(value[key]));
  }
  return result as T;
}

const STRING_TAG = 'tag:yaml.org,2002:str';

/** How these strings are written depends on their indentation. */
const DEPENDS_ON_INDENTATION = /\n|^(%|---|\.\.\.)/;

/** A copy of the tag for strings that decides only once how to quote each string. That is most of the cost of writing. */
function withCache(tag: ScalarTag): ScalarTag {
  const writtenKeys = new Map<unknown, string>();
  const writtenValues = new Map<unknown, string>();
  const stringify: ScalarTag['stringify'] = (item, context, ...rest) => {
    const write = (): string => tag.stringify?.(item, context, ...rest) ?? '';
    if (DEPENDS_ON_INDENTATION.test(String(item.value))) return write();
    return remember(context.implicitKey ? writtenKeys : writtenValues, item.value, write);
  };
  return { ...tag, stringify };
}

/** All documents use one schema, so that they share the cache. */
const sharedSchema = once(() => {
  const { Document } = yamlLibrary();
  const { schema } = new Document(null, WRITE_OPTIONS);
  schema.tags = schema.tags.map((tag) => (!tag.collection && tag.tag === STRING_TAG ? withCache(tag) : tag));
  return schema;
});

/** Writes YAML that means the same to a YAML 1.1 reader, a YAML 1.2 reader and the controllers. */
export function writeYaml(...documents: unknown[]): string {
  const options = { ...WRITE_OPTIONS, schema: sharedSchema(), directives: false };
  return documents.map((document) => yamlLibrary().stringify(document, options)).join('---\n');
}
