// Writes the TypeScript program that `waves import` prints.

import { canonical, isData, remember, sorted } from '../base/data';

/** TypeScript that is printed unchanged, such as the name of a variable. */
export class Code {
  constructor(readonly text: string) {}
}

/** A list or a map that is longer than this gets a line for each entry. */
const MAX_WIDTH = 90;

/** Text with a line break becomes a template literal, and any other text is put in single quotes. */
function stringLiteral(text: string): string {
  const escaped = JSON.stringify(text)
    .slice(1, -1)
    .replace(/[\u2028\u2029]/g, (character) => `\\u${character.charCodeAt(0).toString(16)}`);
  const undoEscapes = (characters: Record<string, string>): string =>
    escaped.replace(/\\./g, (sequence) => characters[sequence] ?? sequence);
  if (text.includes('\n')) {
    const body = undoEscapes({ '\\"': '"', '\\n': '\n' }).replace(/`|\$\{/g, '\\$&');
    return `\`${body}\``;
  }
  const body = undoEscapes({ '\\"': '"' }).replaceAll("'", "\\'");
  return `'${body}'`;
}

function keyLiteral(key: string): string {
  // Without the brackets, this key would set the prototype.
  if (key === '__proto__') return "['__proto__']";
  if (/^[A-Za-z_$][\w$]*$/.test(key)) return key;
  // A template literal cannot be a key.
  return key.includes('\n') ? JSON.stringify(key) : stringLiteral(key);
}

function enclose(brackets: '[]' | '{}', entries: readonly string[], indent: string): string {
  if (entries.length === 0) return brackets;
  const [open, close] = brackets;
  const padding = brackets === '{}' ? ' ' : '';
  const oneLine = `${open}${padding}${entries.join(', ')}${padding}${close}`;
  if (indent.length + oneLine.length <= MAX_WIDTH && !oneLine.includes('\n')) return oneLine;
  const lines = entries.map((entry) => `${indent}  ${entry},\n`);
  return `${open}\n${lines.join('')}${indent}${close}`;
}

/** A value as a TypeScript expression. `indent` is that of the line on which it starts. */
export function literal(value: unknown, indent = ''): string {
  if (value instanceof Code) return value.text;
  if (typeof value === 'string') return stringLiteral(value);
  const innerIndent = `${indent}  `;
  if (Array.isArray(value)) {
    const items = value.map((item) => literal(item, innerIndent));
    return enclose('[]', items, indent);
  }
  if (!isData(value)) return String(value);
  const fields = Object.entries(value)
    .filter(([, item]) => item !== undefined)
    .map(([key, item]) => `${keyLiteral(key)}: ${literal(item, innerIndent)}`);
  return enclose('{}', fields, indent);
}

/** The modules that a program imports from, in order. */
const MODULES = ['node:fs', 'cdk8s', 'cdk8s-waves'];

function moduleOf(name: string): string {
  if (name === 'readFileSync') return 'node:fs';
  return ['ApiObject', 'Chart', 'JsonPatch'].includes(name) ? 'cdk8s' : 'cdk8s-waves';
}

function toVariableName(text: string): string {
  const words = text.toLowerCase().match(/[a-z\d]+/g) ?? ['imported'];
  const camelCase = words.map((word, index) => (index === 0 ? word : word[0].toUpperCase() + word.slice(1))).join('');
  return /^\d/.test(camelCase) ? `_${camelCase}` : camelCase;
}

/**
 * Ids that a construct must not have. `Default` and `Resource` name the default child, and a construct keeps its
 * children in a plain object, which already has keys such as `constructor`.
 */
const RESERVED_IDS = ['', 'Default', 'Resource', ...Object.getOwnPropertyNames(Object.prototype)];

/** A TypeScript program that is being written. */
export class Program {
  /** The ways in which its output would differ from the files that it was imported from. */
  readonly differences: string[] = [];
  private readonly statements: string[] = [];
  private readonly importedNames = new Set(['GitOpsApp']);
  private readonly usedNames = new Map<string, Set<string>>();
  private readonly sharedValues = new Map<string, Code>();

  /** Reserves `wanted` as a name in `space`. It is changed if it is not a valid id, and numbered if it is taken. */
  free(space: string, wanted: string, separator = '-'): string {
    const used = remember(this.usedNames, space, () => new Set(RESERVED_IDS));
    const stem = wanted.replace(/[/\n]/g, '-');
    let name = stem;
    for (let number = 2; used.has(name); number++) name = `${stem}${separator}${number}`;
    used.add(name);
    return name;
  }

  /** Declares a constant, and returns its name. The suffix keeps that name from being a reserved word. */
  constant(hint: string, suffix: string, value: string): Code {
    const name = this.free('', toVariableName(hint) + suffix, '');
    this.add(`const ${name} = ${value}`);
    return new Code(name);
  }

  /** An expression that creates a construct. */
  construct(type: string, scope: Code, id: string, props?: object): string {
    const values = props ? [scope, id, props] : [scope, id];
    return `new ${this.use(type)}(${values.map((value) => literal(value)).join(', ')})`;
  }

  /** Imports a class or a function, and returns its name. */
  use(name: string): string {
    this.importedNames.add(name);
    return name;
  }

  add(statement: string): void {
    this.statements.push(`${statement};`);
  }

  /** Calls `declare` the first time for each value, and returns that same result for any equal value. */
  once(value: unknown, declare: () => Code): Code {
    return remember(this.sharedValues, canonical(value), declare);
  }

  /** The whole program. */
  text(appProps: object): string {
    const imports = MODULES.flatMap((module) => {
      const names = sorted(this.importedNames).filter((name) => moduleOf(name) === module);
      return names.length > 0 ? [`import { ${names.join(', ')} } from '${module}';`] : [];
    });
    const app = `const app = new GitOpsApp(${literal(appProps)});`;
    return `${[imports.join('\n'), app, ...this.statements, 'app.synth();'].join('\n\n')}\n`;
  }
}

export const APP = new Code('app');
