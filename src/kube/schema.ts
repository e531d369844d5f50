import type { ErrorObject, ValidateFunction } from 'ajv';
import { type Data, dig, isData, type Path, put, remember, toList } from '../base/data';

/** The part of JSON Schema that the files in `schemas/` use. */
export interface Schema {
  readonly $ref?: string;
  readonly type?: string | readonly string[];
  readonly enum?: readonly unknown[];
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly additionalProperties?: Schema | boolean;
  readonly required?: readonly string[];
  readonly items?: Schema;
  readonly definitions?: Readonly<Record<string, Schema>>;
  /** The controller's first release with this field. */
  readonly since?: string;
}

export type SchemaFault = { readonly path: Path } & (
  | {
      readonly kind: 'unknown';
      /** The fields that the map may have. */
      readonly known: readonly string[];
      /** The map that has the unknown field, and its schema. */
      readonly map: Data;
      readonly schema: Schema;
    }
  | { readonly kind: 'missing' }
  | {
      readonly kind: 'type';
      readonly expected: string;
      readonly found: unknown;
      /** The schema of the field. */
      readonly schema: Schema;
      /** The value is text, as it should be, but it is not one of the allowed values. */
      readonly isUnlisted: boolean;
    }
);

const schemas = new Map<string, Schema>();
const validators = new Map<string, ValidateFunction>();

/** Every map in `node` that has a `$ref`. Inner maps come first. */
function findReferences(node: unknown, found: Data[] = []): Data[] {
  if (!isData(node)) return found;
  for (const child of Object.values(node)) findReferences(child, found);
  if (typeof node.$ref === 'string') found.push(node);
  return found;
}

/** Loads a file of `schemas/`, and replaces each `$ref` with the definition that it names. */
export function schemaNamed(name: string): Schema {
  return remember(schemas, name, () => {
    const root: Schema = JSON.parse(require(`#validators/${name}.schema`));
    for (const reference of findReferences(root)) {
      let target = reference as Schema;
      while (target.$ref) target = root.definitions?.[target.$ref.slice('#/definitions/'.length)] ?? {};
      Object.assign(reference, { ...target, ...reference, $ref: undefined });
    }
    return root;
  });
}

/** The schema of a list's item or a map's entry. */
export function childSchema(schema: Schema | undefined, key: string | number): Schema | undefined {
  if (typeof key === 'number') return schema?.items;
  if (schema?.properties && Object.hasOwn(schema.properties, key)) return schema.properties[key];
  return typeof schema?.additionalProperties === 'object' ? schema.additionalProperties : undefined;
}

function hasType(value: unknown, type: string): boolean {
  if (type === 'integer') return Number.isInteger(value);
  if (type === 'array') return Array.isArray(value);
  return type === 'object' ? isData(value) : typeof value === type;
}

/** What Go gives a field of this type when it is not set. */
function zeroValue(schema: Schema): unknown {
  const type = toList(schema.type).at(-1) ?? 'object';
  if (type === 'object') return typed({}, schema);
  const zeroValues: Data = { array: [], string: '', boolean: false, integer: 0 };
  return zeroValues[type];
}

/**
 * Converts `value` as decoding it into a Go struct would. Unknown fields and values of the wrong type are removed,
 * and a required field that is missing gets its zero value.
 */
export function typed(value: unknown, schema: Schema | undefined): unknown {
  if (!schema?.type) return value;
  if (!toList(schema.type).some((type) => hasType(value, type))) return undefined;
  if (Array.isArray(value)) {
    const { items } = schema;
    if (!items?.type) return [...value];
    return value.map((item) => typed(item, items) ?? zeroValue(items));
  }
  if (!isData(value)) return value;
  const result: Data = {};
  for (const [key, item] of Object.entries(value)) {
    const child = childSchema(schema, key);
    if (!child && schema.additionalProperties === false) continue;
    const converted = typed(item, child);
    if (converted !== undefined) put(result, key, converted);
  }
  for (const key of schema.required ?? []) result[key] ??= zeroValue(schema.properties?.[key] ?? {});
  return result;
}

/** What a controller accepts although the schema does not. */
export interface Leniency {
  /** Field names match in upper or lower case, as they do in Go's JSON decoder. */
  readonly ignoreCase?: boolean;
  /** Whether a number or boolean at this path is read as text. */
  readonly takesAsText?: (path: Path) => boolean;
}

/** Applies the leniency, and removes null fields, which every controller treats as absent. */
function normalize(value: unknown, schema: Schema | undefined, leniency: Leniency, path: Path): unknown {
  if (!schema?.type) return value;
  if (Array.isArray(value))
    return value.map((item, index) => normalize(item, schema.items, leniency, [...path, index]));
  if (!isData(value)) {
    const isReadAsText = schema.type === 'string' && value !== null && leniency.takesAsText?.(path);
    return isReadAsText ? String(value) : value;
  }
  const fields = leniency.ignoreCase ? Object.keys(schema.properties ?? {}) : [];
  const result: Data = {};
  for (const [writtenKey, item] of Object.entries(value)) {
    const key = fields.find((field) => field.toLowerCase() === writtenKey.toLowerCase()) ?? writtenKey;
    const child = childSchema(schema, key);
    if (item === null && child?.type) continue;
    put(result, key, normalize(item, child, leniency, [...path, key]));
  }
  return result;
}

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  integer: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a map',
};

/** The types that a schema allows, in words. */
export function typeText(schema: Schema | undefined): string {
  return toList(schema?.type)
    .map((type) => TYPE_NAMES[type] ?? `a ${type}`)
    .join(' or ');
}

/** Converts a JSON Pointer into `value` to a path, in which the index of a list item is a number. */
function pathOfPointer(pointer: string, value: unknown): Path {
  const path: (string | number)[] = [];
  const steps = pointer.split('/').slice(1);
  for (const step of steps) {
    if (Array.isArray(dig(value, ...path))) path.push(Number(step));
    else path.push(step.replaceAll('~1', '/').replaceAll('~0', '~'));
  }
  return path;
}

function faultOf(error: ErrorObject, value: unknown, raw: unknown, root: Schema): SchemaFault {
  const path = pathOfPointer(error.instancePath, value);
  const schema = path.reduce(childSchema, root);
  if (error.keyword === 'required') return { kind: 'missing', path: [...path, error.params.missingProperty] };
  if (error.keyword === 'additionalProperties') {
    return {
      kind: 'unknown',
      path: [...path, error.params.additionalProperty],
      known: Object.keys(schema?.properties ?? {}),
      // Only `raw` still has the keys that are null.
      map: Object.assign({}, dig(raw, ...path), dig(value, ...path)),
      schema: schema ?? {},
    };
  }
  const expected = schema?.enum ? `one of ${schema.enum.join(', ')}` : typeText(schema);
  const found = dig(value, ...path);
  return {
    kind: 'type',
    path,
    expected,
    found,
    schema: schema ?? {},
    isUnlisted: error.keyword === 'enum' && typeof found === 'string',
  };
}

/** Checks a document against a file of `schemas/`. The returned value has the schema's types even if there are faults. */
export function conform<T>(name: string, raw: unknown, leniency: Leniency = {}): { value: T; faults: SchemaFault[] } {
  const validate = remember(validators, name, (): ValidateFunction => require(`#validators/${name}`));
  if (validate(raw)) return { value: raw as T, faults: [] };
  const schema = schemaNamed(name);
  const value = normalize(raw ?? {}, schema, leniency, []);
  const errors = validate(value) ? [] : (validate.errors ?? []);
  // A value of the wrong type also fails its enum. Only the first of those errors is kept.
  const distinct = errors.filter(
    (error, index) => error.keyword !== 'enum' || errors[index - 1]?.instancePath !== error.instancePath,
  );
  return {
    value: (typed(value, schema) ?? typed({}, schema)) as T,
    faults: distinct.map((error) => faultOf(error, value, raw, schema)),
  };
}
