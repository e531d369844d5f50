// Renders every string in a tree of maps and lists, such as the template of an Application.
import { type Data, isData, type Path, put, unlessEmpty } from '../../../base/data';
import { childSchema, type Schema } from '../../../kube/schema';
import type { Dict } from '../../../template/values';
import type { Render } from './templater';

/** Compiles one key or value. Returns undefined if the text is not a template. */
type CompileText = (text: string, path: Path, isKey: boolean) => Render<string> | undefined;

/** Whether a field of an Application's struct is a pointer in Go, which is written even if its map is empty. */
function isPointerField(parent: Schema, key: string): boolean {
  if (key === 'valuesObject') return true;
  if (key === 'jsonnet') return false;
  return childSchema(parent, key)?.properties !== undefined;
}

/** Go leaves an empty field out of an Application, unless the field is required or is a pointer. */
function isOmitted(parent: Schema | undefined, key: string, value: unknown): boolean {
  if (value === null) return true;
  if (!parent?.properties || parent.required?.includes(key)) return false;
  if (value === '') return true;
  // The booleans of `syncPolicy.automated`, which is the struct that has `selfHeal`, are pointers.
  if (value === false) return !parent.properties.selfHeal;
  if (value === 0) return key === 'limit';
  if (typeof value !== 'object') return false;
  return !isPointerField(parent, key) && !unlessEmpty(value);
}

/** A copy of a value without the fields that Go leaves out. */
export function withoutOmitted(value: unknown, schema: Schema | undefined): unknown {
  if (Array.isArray(value)) return value.map((item) => withoutOmitted(item, schema?.items));
  if (!isData(value)) return value;
  const result: Data = {};
  for (const key of Object.keys(value)) {
    const child = withoutOmitted(value[key], childSchema(schema, key));
    if (!isOmitted(schema, key, child)) put(result, key, child);
  }
  return result;
}

/** A part of the tree. It has `render` if it contains a template, and is otherwise a `constant`. */
interface Compiled {
  readonly constant?: unknown;
  readonly render?: Render<unknown>;
}

const NO_PARAMETERS: Dict = new Map();

function evaluate({ constant, render }: Compiled, parameters: Dict): unknown {
  return render ? render(parameters) : constant;
}

function compileList(list: unknown[], schema: Schema | undefined, path: Path, compileText: CompileText): Compiled {
  const items = list.map((item, index) => compileValue(item, schema?.items, [...path, index], compileText));
  const render: Render<unknown> = (parameters) => items.map((item) => evaluate(item, parameters));
  const hasTemplate = items.some((item) => item.render);
  return hasTemplate ? { render } : { constant: render(NO_PARAMETERS) };
}

function compileMap(map: Data, schema: Schema | undefined, path: Path, compileText: CompileText): Compiled {
  const entries = Object.entries(map).map(([key, value]) => ({
    key,
    renderKey: compileText(key, [...path, key], true),
    child: compileValue(value, childSchema(schema, key), [...path, key], compileText),
  }));
  const render: Render<unknown> = (parameters) => {
    const result: Data = {};
    for (const { key, renderKey, child } of entries) {
      const value = evaluate(child, parameters);
      if (!isOmitted(schema, key, value)) put(result, renderKey ? renderKey(parameters) : key, value);
    }
    return result;
  };
  const hasTemplate = entries.some(({ renderKey, child }) => renderKey || child.render);
  return hasTemplate ? { render } : { constant: render(NO_PARAMETERS) };
}

function compileValue(value: unknown, schema: Schema | undefined, path: Path, compileText: CompileText): Compiled {
  if (typeof value === 'string') return { constant: value, render: compileText(value, path, false) };
  if (Array.isArray(value)) return compileList(value, schema, path, compileText);
  if (isData(value)) return compileMap(value, schema, path, compileText);
  return { constant: value };
}

/** Compiles the strings in `value` with `compileText`. The parts without a template are built once and shared. */
export function compileTree(
  value: unknown,
  schema: Schema | undefined,
  path: Path,
  compileText: CompileText,
): Render<unknown> {
  const root = compileValue(value, schema, path, compileText);
  return (parameters) => evaluate(root, parameters);
}
