// Renders every string in a tree of maps and lists, such as the template of an Application.
import { type Data, isData, type Path, put, unlessEmpty } from '../../../base/data';
import { childSchema, type Schema } from '../../../kube/schema';
import type { Dict } from '../../../template/values';
import type { Render } from './templater';

/** Compiles one key or value. Returns undefined if the text is not a template. It may keep `path` only if `text` has `{{`. */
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

function compiledFrom(render: Render<unknown>, hasTemplate: boolean): Compiled {
  return hasTemplate ? { constant: undefined, render } : { constant: render(NO_PARAMETERS), render: undefined };
}

/** An entry of a map. It has `renderKey` if its key is a template. */
interface CompiledEntry extends Compiled {
  readonly key: string;
  readonly renderKey?: Render<string>;
}

class TreeCompiler {
  /** The path of the part that is being compiled. */
  private readonly path: (string | number)[];

  constructor(
    path: Path,
    private readonly compileText: CompileText,
  ) {
    this.path = [...path];
  }

  /** Only a text with a template can fail later, so any other needs no copy of the path. */
  private text(text: string, isKey: boolean): Render<string> | undefined {
    return this.compileText(text, text.includes('{{') ? [...this.path] : this.path, isKey);
  }

  private list(list: unknown[], schema: Schema | undefined): Compiled {
    const items = list.map((item, index) => {
      this.path.push(index);
      const compiled = this.value(item, schema?.items);
      this.path.pop();
      return compiled;
    });
    const render: Render<unknown> = (parameters) => items.map((item) => evaluate(item, parameters));
    return compiledFrom(
      render,
      items.some((item) => item.render),
    );
  }

  private map(map: Data, schema: Schema | undefined): Compiled {
    const entries: CompiledEntry[] = [];
    let hasTemplate = false;
    for (const key of Object.keys(map)) {
      this.path.push(key);
      const renderKey = this.text(key, true);
      const { constant, render } = this.value(map[key], childSchema(schema, key));
      this.path.pop();
      if (renderKey || render) hasTemplate = true;
      if (render || !isOmitted(schema, key, constant)) entries.push({ key, renderKey, constant, render });
    }
    const render: Render<unknown> = (parameters) => {
      const result: Data = {};
      for (const entry of entries) {
        const { key, renderKey } = entry;
        const value = entry.render ? entry.render(parameters) : entry.constant;
        if (!entry.render || !isOmitted(schema, key, value))
          put(result, renderKey ? renderKey(parameters) : key, value);
      }
      return result;
    };
    return compiledFrom(render, hasTemplate);
  }

  value(value: unknown, schema: Schema | undefined): Compiled {
    if (typeof value === 'string') return { constant: value, render: this.text(value, false) };
    if (Array.isArray(value)) return this.list(value, schema);
    return isData(value) ? this.map(value, schema) : { constant: value, render: undefined };
  }
}

/** Compiles the strings in `value` with `compileText`. The parts without a template are built once and shared. */
export function compileTree(
  value: unknown,
  schema: Schema | undefined,
  path: Path,
  compileText: CompileText,
): Render<unknown> {
  const root = new TreeCompiler(path, compileText).value(value, schema);
  return (parameters) => evaluate(root, parameters);
}
