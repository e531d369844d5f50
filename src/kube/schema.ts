import type { ErrorObject, ValidateFunction } from 'ajv';
import { type Data, dig, isData, type Path, put, remember } from '../base/data';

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
      /** It is text, as it should be, but none of the listed choices. */
      readonly isUnlisted: boolean;
    }
);

const schemas = new Map<string, Schema>();
const validators = new Map<string, ValidateFunction>();

/** A file of `schemas/`, with its references followed in place. */
export function schemaNamed(name: string): Schema {
  return remember(schemas, name, () => {
    const root: Schema = structuredClone(require(`#schemas/${name}.schema.json`));
    const link = (node: unknown): void => {
      if (!isData(node)) return;
      for (const child of Object.values(node)) link(child);
      if (typeof node.$ref === 'string') references.push(node);
    };
    const references: Data[] = [];
    link(root);
    for (const node of references) {
      let target = node as Schema;
      while (target.$ref) target = root.definitions?.[target.$ref.slice('#/definitions/'.length)] ?? {};
      Object.assign(node, { ...target, ...node, $ref: undefined });
    }
    return root;
  });
}

export function childSchema(schema: Schema | undefined, key: string | number): Schema | undefined {
  if (typeof key === 'number') return schema?.items;
  const other = schema?.additionalProperties;
  return (dig(schema?.properties, key) as Schema | undefined) ?? (typeof other === 'object' ? other : undefined);
}

function hasType(value: unknown, type: string): boolean {
  if (type === 'integer') return Number.isInteger(value);
  if (type === 'array') return Array.isArray(value);
  return type === 'object' ? isData(value) : typeof value === type;
}

function zeroOf(schema: Schema): unknown {
  const type = [schema.type].flat().at(-1) ?? 'object';
  return type === 'object' ? typed({}, schema) : { array: [], string: '', boolean: false, integer: 0 }[type];
}

/** `value` as a Go struct would hold it: what has the wrong type or is unknown is gone, and what is required is there. */
export function typed(value: unknown, schema: Schema | undefined): unknown {
  if (!schema?.type) return value;
  if (![schema.type].flat().some((type) => hasType(value, type))) return undefined;
  if (Array.isArray(value))
    return value.map((item) => (schema.items?.type ? (typed(item, schema.items) ?? zeroOf(schema.items)) : item));
  if (!isData(value)) return value;
  const result: Data = {};
  for (const [key, item] of Object.entries(value)) {
    const child = childSchema(schema, key);
    const kept = child || schema.additionalProperties !== false ? typed(item, child) : undefined;
    if (kept !== undefined) put(result, key, kept);
  }
  for (const key of schema.required ?? []) result[key] ??= zeroOf(schema.properties?.[key] ?? {});
  return result;
}

/** Where a reader is more forgiving than the schema. */
export interface Leniency {
  /** Field names match in any case, as they do in Go's JSON decoder. */
  readonly ignoreCase?: boolean;
  /** Whether a number or boolean at this path is taken as text. */
  readonly takesAsText?: (path: Path) => boolean;
}

/** Drops nulls, which every controller takes as absent, and applies the reader's leniency. */
function tidy(value: unknown, schema: Schema | undefined, leniency: Leniency, path: Path): unknown {
  if (!schema?.type) return value;
  if (Array.isArray(value)) return value.map((item, index) => tidy(item, schema.items, leniency, [...path, index]));
  if (!isData(value))
    return schema.type === 'string' && value !== null && leniency.takesAsText?.(path) ? String(value) : value;
  const fields = leniency.ignoreCase ? Object.keys(schema.properties ?? {}) : [];
  const result: Data = {};
  for (const [written, item] of Object.entries(value)) {
    const key = fields.find((field) => field.toLowerCase() === written.toLowerCase()) ?? written;
    const child = childSchema(schema, key);
    if (item !== null || !child?.type) put(result, key, tidy(item, child, leniency, [...path, key]));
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
  return [schema?.type ?? []]
    .flat()
    .map((type) => TYPE_NAMES[type] ?? `a ${type}`)
    .join(' or ');
}

function faultOf(error: ErrorObject, value: unknown, raw: unknown, root: Schema): SchemaFault {
  const path: (string | number)[] = [];
  for (const step of error.instancePath.split('/').slice(1)) {
    path.push(Array.isArray(dig(value, ...path)) ? Number(step) : step.replaceAll('~1', '/').replaceAll('~0', '~'));
  }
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
  return { kind: 'type', path, expected, found, isUnlisted: error.keyword === 'enum' && typeof found === 'string' };
}

/** Checks a document against one of our schemas. The value that comes back has its types, whatever the faults. */
export function conform<T>(name: string, raw: unknown, leniency: Leniency = {}): { value: T; faults: SchemaFault[] } {
  const validate = remember(validators, name, (): ValidateFunction => require(`#validators/${name}`));
  if (validate(raw)) return { value: raw as T, faults: [] };
  const schema = schemaNamed(name);
  const value = tidy(raw ?? {}, schema, leniency, []);
  const errors = validate(value) ? [] : (validate.errors ?? []);
  // A value of the wrong type is also outside its enum: say it once.
  const distinct = errors.filter(
    (error, index) => error.keyword !== 'enum' || errors[index - 1]?.instancePath !== error.instancePath,
  );
  return {
    value: (typed(value, schema) ?? typed({}, schema)) as T,
    faults: distinct.map((error) => faultOf(error, value, raw, schema)),
  };
}
