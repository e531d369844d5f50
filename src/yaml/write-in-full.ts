import type { CreateNodeOptions, DocumentOptions, ScalarTag, SchemaOptions, ToStringOptions } from 'yaml';
import { once, remember } from '../base/data';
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

const STRING_TAG = 'tag:yaml.org,2002:str';

/** How these strings are written depends on their indentation. */
export const DEPENDS_ON_INDENTATION = /\n|^(%|---|\.\.\.)/;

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

/** Writes any value as one document, with the `yaml` package. */
export function writeInFull(document: unknown): string {
  return yamlLibrary().stringify(document, { schema: sharedSchema(), directives: false, ...WRITE_OPTIONS });
}
