import { canonical, isData, remember, sorted } from '../base/data';

/** TypeScript to be printed as it stands, such as the name of a variable. */
export class Code {
  constructor(readonly text: string) {}
}

function stringLiteral(text: string): string {
  const escaped = JSON.stringify(text)
    .slice(1, -1)
    .replace(/[\u2028\u2029]/g, (character) => `\\u${character.charCodeAt(0).toString(16)}`);
  const unescaped = (keep: Record<string, string>): string =>
    escaped.replace(/\\./g, (sequence) => keep[sequence] ?? sequence);
  return text.includes('\n')
    ? `\`${unescaped({ '\\"': '"', '\\n': '\n' }).replace(/`|\$\{/g, '\\$&')}\``
    : `'${unescaped({ '\\"': '"' }).replaceAll("'", "\\'")}'`;
}

export function literal(value: unknown, indent = ''): string {
  if (value instanceof Code) return value.text;
  if (typeof value === 'string') return stringLiteral(value);
  if (!isData(value) && !Array.isArray(value)) return String(value);
  const inner = `${indent}  `;
  const keyOf = (key: string): string =>
    key === '__proto__'
      ? "['__proto__']"
      : /^[A-Za-z_$][\w$]*$/.test(key)
        ? key
        : key.includes('\n')
          ? JSON.stringify(key)
          : stringLiteral(key);
  const parts = Array.isArray(value)
    ? value.map((item) => literal(item, inner))
    : Object.entries(value).flatMap(([key, item]) =>
        item === undefined ? [] : `${keyOf(key)}: ${literal(item, inner)}`,
      );
  const [open, close, gap] = Array.isArray(value) ? ['[', ']', ''] : ['{', '}', parts.length > 0 ? ' ' : ''];
  const line = open + gap + parts.join(', ') + gap + close;
  return line.length + indent.length <= 90 && !line.includes('\n')
    ? line
    : `${open}\n${parts.map((part) => `${inner}${part},\n`).join('')}${indent}${close}`;
}

const FROM_CDK8S = ['ApiObject', 'Chart', 'JsonPatch'];
const FROM_FS = ['readFileSync'];

/** A construct keeps its children in a plain object, which already has `constructor`. Two ids name the default child. */
const SPECIAL_IDS = ['', 'Default', 'Resource', ...Object.getOwnPropertyNames(Object.prototype)];

/** A TypeScript program that is being put together. */
export class Program {
  /** What synthesizing it would not give back. */
  readonly differences: string[] = [];
  private readonly statements: string[] = [];
  private readonly types = new Set(['GitOpsApp']);
  private readonly taken = new Map<string, Set<string>>();
  private readonly shared = new Map<string, Code>();

  /** `wanted`, or the same with a number, so that it is a legal construct id and is free in `space`. */
  free(space: string, wanted: string, separator = '-'): string {
    const taken = remember(this.taken, space, () => new Set(SPECIAL_IDS));
    const stem = wanted.replace(/[/\n]/g, '-');
    let name = stem;
    for (let number = 2; taken.has(name); number++) name = `${stem}${separator}${number}`;
    taken.add(name);
    return name;
  }

  /** Its suffix keeps a variable clear of every reserved word. */
  constant(hint: string, suffix: string, value: string): Code {
    const words = hint.toLowerCase().match(/[a-z\d]+/g) ?? ['imported'];
    const camel = words.map((word, index) => (index === 0 ? word : word[0].toUpperCase() + word.slice(1))).join('');
    const name = this.free('', `${/^\d/.test(camel) ? '_' : ''}${camel}${suffix}`, '');
    this.statements.push(`const ${name} = ${value};`);
    return new Code(name);
  }

  construct(type: string, scope: Code, id: string, props?: object): string {
    this.types.add(type);
    return `new ${type}(${[scope, id, ...(props ? [props] : [])].map((value) => literal(value)).join(', ')})`;
  }

  use(type: string): string {
    this.types.add(type);
    return type;
  }

  add(statement: string): void {
    this.statements.push(`${statement};`);
  }

  /** What `declare` gave the first time that it was asked for this value. */
  once(value: unknown, declare: () => Code): Code {
    return remember(this.shared, canonical(value), declare);
  }

  text(appProps: object): string {
    const imports = (module: string, names: string[]): string[] =>
      names.length > 0 ? [`import { ${names.join(', ')} } from '${module}';`] : [];
    const used = sorted(this.types);
    const head = [
      ...imports(
        'node:fs',
        used.filter((name) => FROM_FS.includes(name)),
      ),
      ...imports(
        'cdk8s',
        used.filter((name) => FROM_CDK8S.includes(name)),
      ),
      ...imports(
        'cdk8s-waves',
        used.filter((name) => ![...FROM_FS, ...FROM_CDK8S].includes(name)),
      ),
    ].join('\n');
    return `${[head, `const app = new GitOpsApp(${literal(appProps)});`, ...this.statements, 'app.synth();'].join('\n\n')}\n`;
  }
}

export const APP = new Code('app');
