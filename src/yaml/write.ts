import type { CreateNodeOptions, DocumentOptions, ScalarTag, SchemaOptions, ToStringOptions } from 'yaml';
import { compareText, type Data, isData, once, put, remember } from '../base/data';
import { yamlLibrary } from './library';

/** Forces quotes on text that only the Go reader takes for a number, such as `0X1f` or `+0o7`, and on `<<`. */
const GO_LOOK_ALIKE: ScalarTag = {
  tag: '!look-alike',
  default: true,
  test: /^(<<|[-+]?_*(0_*[xXoObB][\da-fA-F_]+|[\d_.]+([eE]_*[-+]?[\d_]+)?))$/,
  resolve: (text) => text,
};

/** Characters that a YAML 1.1 reader refuses, or takes for the end of a line, unless they are escaped. */
const UNREADABLE = /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/;

/** Also text that is blank or begins with a tab, which a block scalar loses or breaks on, and YAML 1.1's `=`. */
const NEEDS_ESCAPES = new RegExp(`${UNREADABLE.source}|^\\s+$|^\\n*\\t|^=$`);

const ESCAPED: ScalarTag = {
  tag: '!escaped',
  default: true,
  test: NEEDS_ESCAPES,
  identify: (value) => typeof value === 'string' && NEEDS_ESCAPES.test(value),
  resolve: (text) => text,
  stringify: ({ value }) =>
    JSON.stringify(value).replace(
      new RegExp(UNREADABLE, 'g'),
      (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
    ),
};

const WRITE_OPTIONS: DocumentOptions & SchemaOptions & CreateNodeOptions & ToStringOptions = {
  compat: 'yaml-1.1',
  customTags: [GO_LOOK_ALIKE, ESCAPED],
  lineWidth: 0,
  aliasDuplicateObjects: false,
};

/** Keys that a reader looks for first. The others follow in code point order. */
const LEADING = ['apiVersion', 'kind', 'name', 'namespace', 'metadata', 'type'];

function compareKeys(a: string, b: string): number {
  const rank = (key: string): number => (LEADING.includes(key) ? LEADING.indexOf(key) : LEADING.length);
  return rank(a) - rank(b) || compareText(a, b);
}

/** A copy whose keys are in a fixed order, without those that are `undefined`. */
export function ordered<T>(value: T): T {
  if (Array.isArray(value)) return value.map(ordered) as T;
  if (!isData(value)) return value;
  const result: Data = {};
  for (const key of Object.keys(value).sort(compareKeys))
    if (value[key] !== undefined) put(result, key, ordered(value[key]));
  return result as T;
}

/** One schema for all documents. It decides once how to quote each one-line text, which is most of the cost of writing. */
const sharedSchema = once(() => {
  const { schema } = new (yamlLibrary().Document)(null, WRITE_OPTIONS);
  const written = [new Map<unknown, string>(), new Map<unknown, string>()];
  schema.tags = schema.tags.map((tag) => {
    if (tag.collection || tag.tag !== 'tag:yaml.org,2002:str') return tag;
    const stringify: ScalarTag['stringify'] = (item, context, ...rest) => {
      const write = (): string => tag.stringify?.(item, context, ...rest) ?? '';
      // These depend on their indentation.
      if (/\n|^(%|---|\.\.\.)/.test(String(item.value))) return write();
      return remember(written[Number(Boolean(context.implicitKey))], item.value, write);
    };
    return { ...tag, stringify };
  });
  return schema;
});

/** YAML that means the same to a YAML 1.1 reader, a YAML 1.2 reader and the controllers. */
export function writeYaml(...documents: unknown[]): string {
  const options = { ...WRITE_OPTIONS, schema: sharedSchema(), directives: false };
  return documents.map((document) => yamlLibrary().stringify(document, options)).join('---\n');
}
