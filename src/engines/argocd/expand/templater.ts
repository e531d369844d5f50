import { type Data, dig, isData, type Path, put, remember, unlessEmpty } from '../../../base/data';
import { quote } from '../../../base/text';
import { childSchema, type Schema } from '../../../kube/schema';
import { TemplateError } from '../../../template/errors';
import { spend } from '../../../template/meter';
import { parseTemplate } from '../../../template/parser';
import { type MissingKey, render } from '../../../template/render';
import type { Template } from '../../../template/syntax';
import type { Dict } from '../../../template/values';
import { countLines } from '../../../yaml/read';
import type { ApplicationSetSpec } from '../types/application-set';
import { Failure, Unknowable } from './failure';
import { ARGO_FUNCTIONS } from './functions';

export type Render<T> = (parameters: Dict) => T;

/** Sets repeat their templates, so each text is parsed once for all of them. */
const parsed = new Map<string, Template>();

const MISSING_KEY: Record<string, MissingKey> = {
  default: 'invalid',
  invalid: 'invalid',
  zero: 'zero',
  error: 'error',
};

function guarded<T>(text: string, path: Path, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
    if (error.kind === 'unknowable')
      throw new Unknowable({
        reason: `a template cannot be rendered offline: ${error.message}`,
        remedy: 'pass that value in as a parameter',
      });
    throw new Failure(error.message, [...path, countLines(text, error.offset ?? 0)], error.kind);
  }
}

/** The older syntax: a tag is one flat key, and an unknown one stays as it is written. */
function legacy(text: string, path: Path, onLeft: (tag: string, path: Path) => void): Render<string> | undefined {
  if (!text.split('\n').some((line) => line.includes('{{') && line.includes('}}', line.indexOf('{{') + 2)))
    return undefined;
  const parts = text.split(/\{\{(.*?)\}\}/s);
  return (parameters) => {
    if (parts[parts.length - 1].includes('{{')) throw new Failure('a {{ is never closed', path);
    spend(parts.length);
    let result = parts[0];
    for (let index = 1; index < parts.length; index += 2) {
      const value = parameters.get(parts[index].trim());
      if (typeof value !== 'string') onLeft(parts[index].trim(), path);
      result += (typeof value === 'string' ? value : `{{${parts[index]}}}`) + parts[index + 1];
    }
    return result;
  };
}

/** Go leaves an empty field out of an Application, unless it is required or a pointer. */
function isOmitted(schema: Schema | undefined, key: string, value: unknown): boolean {
  if (!schema?.properties || schema.required?.includes(key)) return value === null;
  if (typeof value !== 'object')
    return value === '' || (value === false && !schema.properties.selfHeal) || (value === 0 && key === 'limit');
  const isPointer = key === 'valuesObject' || (key !== 'jsonnet' && childSchema(schema, key)?.properties);
  return value === null || (!isPointer && !unlessEmpty(value));
}

interface Compiled {
  readonly constant?: unknown;
  readonly render?: Render<unknown>;
}

const resultOf = ({ constant, render }: Compiled, parameters: Dict): unknown =>
  render ? render(parameters) : constant;
const NO_PARAMETERS: Dict = new Map();

/** Compiles the strings in `value` with `compileText`. Parts without a template are built once and shared. */
export function compileTree(
  value: unknown,
  schema: Schema | undefined,
  path: Path,
  compileText: (text: string, path: Path, isKey: boolean) => Render<string> | undefined,
): Render<unknown> {
  const compile = (item: unknown, own: Schema | undefined, at: Path): Compiled => {
    if (typeof item === 'string') return { constant: item, render: compileText(item, at, false) };
    if (Array.isArray(item)) {
      const items = item.map((child, index) => compile(child, own?.items, [...at, index]));
      const build: Render<unknown> = (parameters) => items.map((child) => resultOf(child, parameters));
      return items.some((child) => child.render) ? { render: build } : { constant: build(NO_PARAMETERS) };
    }
    if (!isData(item)) return { constant: item };
    const entries = Object.entries(item).map(([key, child]) => ({
      key,
      renderKey: compileText(key, [...at, key], true),
      child: compile(child, childSchema(own, key), [...at, key]),
    }));
    const build: Render<unknown> = (parameters) => {
      const result: Data = {};
      for (const { key, renderKey, child } of entries) {
        const rendered = resultOf(child, parameters);
        if (!isOmitted(own, key, rendered)) put(result, renderKey ? renderKey(parameters) : key, rendered);
      }
      return result;
    };
    return entries.some(({ renderKey, child }) => renderKey ?? child.render)
      ? { render: build }
      : { constant: build(NO_PARAMETERS) };
  };
  const root = compile(value, schema, path);
  return (parameters) => resultOf(root, parameters);
}

/** Renders strings in the syntax, and with the options, of one set. */
export class Templater {
  readonly go: boolean;
  /** Tags of the older syntax that found no parameter, since this was last emptied. */
  left: { tag: string; path: Path }[] = [];
  private readonly missingKey: MissingKey = 'invalid';
  private readonly badOption?: Failure;

  constructor({ goTemplate = false, goTemplateOptions = [] }: ApplicationSetSpec) {
    this.go = goTemplate;
    for (const [index, option] of (goTemplate ? goTemplateOptions : []).entries()) {
      const mode = option.startsWith('missingkey=')
        ? (dig(MISSING_KEY, option.slice('missingkey='.length)) as MissingKey | undefined)
        : undefined;
      this.missingKey = mode ?? this.missingKey;
      if (!mode)
        this.badOption = new Failure(
          `${quote(option)} is no option of Go templates, and crashes the controller; write missingkey=error, zero or invalid`,
          ['spec', 'goTemplateOptions', index],
        );
    }
  }

  /** Undefined if the text is no template. */
  text(text: string, path: Path, missingKey = this.missingKey): Render<string> | undefined {
    if (this.badOption) throw this.badOption;
    if (!text.includes('{{')) return undefined;
    if (!this.go) return legacy(text, path, (tag, at) => this.left.push({ tag, path: at }));
    const template = guarded(text, path, () => remember(parsed, text, () => parseTemplate(text, ARGO_FUNCTIONS)));
    return (parameters) => guarded(text, path, () => render(template, parameters, missingKey));
  }
}
