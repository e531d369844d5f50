// Reads the public API from the built declarations: what lib/index.ts exports, and every type of ours that it reaches.
import { relative, resolve } from 'node:path';
import ts from 'typescript';

const { SymbolFlags, TypeFlags } = ts;

/**
 * @typedef {{ text: string, link?: string }[]} TypeText The members of a union. `link` is the name of an entry.
 * @typedef {{ name: string, type: TypeText, isOptional: boolean, doc: string, default?: string }} Prop
 * @typedef {{ signature: string, doc: string, links: string[] }} Callable
 * @typedef {object} Entry A class, a function or a type.
 * @property {'class' | 'function' | 'type'} kind
 * @property {string} name
 * @property {string} file The source file that declares it.
 * @property {string} doc
 * @property {boolean} isExported
 * @property {boolean} isInput Whether users pass it to waves. Otherwise they only get it back.
 * @property {string} reachedFrom The export through which it was first reached.
 * @property {Prop[]} props The props of inline object types are included, with names such as `retry.limit`.
 * @property {Callable[]} callables
 * @property {TypeText} [definition] For an alias that is not an object type.
 */

const tagOf = (tags, name) => tags.find((tag) => tag.name === name);
const isHidden = (symbolOrSignature) => tagOf(symbolOrSignature.getJsDocTags(), 'hidden') !== undefined;
const oneLine = (text) => text.replace(/\s+/g, ' ').trim();

/** Joins wrapped lines, and keeps paragraphs apart. */
function docText(parts) {
  return ts
    .displayPartsToString(parts)
    .split(/\n\s*\n/)
    .map(oneLine)
    .join('\n\n');
}

class ApiReader {
  /** @type {Map<string, Entry>} */
  entries = new Map();
  /** The symbol of each entry, by its name. */
  symbols = new Map();
  /** The types that are waiting to be read. Inputs go first, so that a type with both uses counts as an input. */
  queues = { input: [], result: [] };

  constructor(entryFile, buildFolder) {
    const program = ts.createProgram([entryFile], { module: ts.ModuleKind.Node16, strict: true, types: [] });
    this.buildFolder = buildFolder;
    this.checker = program.getTypeChecker();
    const module = this.checker.getSymbolAtLocation(program.getSourceFile(entryFile));
    const target = (symbol) => (symbol.flags & SymbolFlags.Alias ? this.checker.getAliasedSymbol(symbol) : symbol);
    this.exportNames = new Map(this.checker.getExportsOfModule(module).map((symbol) => [target(symbol), symbol.name]));
  }

  /** The source file of one of our declarations, or undefined for a declaration of another package. */
  fileOf(symbol) {
    const declared = symbol?.declarations?.[0]?.getSourceFile().fileName;
    const path = declared && relative(this.buildFolder, declared).replaceAll('\\', '/');
    return path && !path.startsWith('..') ? path.replace(/\.d\.ts$/, '.ts') : undefined;
  }

  nameOf(symbol) {
    return this.exportNames.get(symbol) ?? symbol.name;
  }

  docOf(symbolOrSignature) {
    return docText(symbolOrSignature.getDocumentationComment(this.checker));
  }

  /** The symbol that gives a type its name, if it has one. An alias that users cannot import is written out. */
  namedSymbolOf(type) {
    if (this.exportNames.has(type.aliasSymbol)) return type.aliasSymbol;
    const isNamed = type.symbol?.flags & (SymbolFlags.Interface | SymbolFlags.Class);
    return isNamed && !this.checker.isArrayType(type) ? type.symbol : undefined;
  }

  /**
   * Describes a type, and queues the named types in it. The props of inline object types are added to `use.props`.
   * @returns {TypeText}
   */
  describe(type, use) {
    const { checker } = this;
    const symbol = this.namedSymbolOf(type);
    if (symbol) {
      if (!this.fileOf(symbol)) return [{ text: checker.typeToString(type) }];
      const text = this.nameOf(symbol);
      this.queues[use.isInput ? 'input' : 'result'].push({ symbol, reachedFrom: use.reachedFrom });
      return [{ text, link: text }];
    }
    if (type.isUnion()) return this.describeUnion(type, use);
    if (checker.isArrayType(type)) return this.wrap(checker.getTypeArguments(type)[0], use, listText);
    if (!(type.flags & (TypeFlags.Object | TypeFlags.Intersection))) return [{ text: checker.typeToString(type) }];

    const foreignPart = type.isIntersection() && type.types.find((part) => this.isForeign(part));
    if (foreignPart) return this.describe(foreignPart, use);
    const [signature] = type.getCallSignatures();
    if (signature) {
      const { links } = this.readCallable('', signature, use.reachedFrom);
      return [{ text: checker.typeToString(type), link: links[0] }];
    }
    const valueType = type.getStringIndexType();
    if (valueType) return this.wrap(valueType, use, (texts) => `Record<string, ${texts.join(' | ')}>`);
    this.addProps(type, use);
    return [{ text: 'object' }];
  }

  isForeign(type) {
    const symbol = this.namedSymbolOf(type);
    return symbol !== undefined && !this.fileOf(symbol);
  }

  describeUnion(type, use) {
    // `origin` has the members as they were written, before aliases among them were expanded.
    const members = type.origin?.isUnion() ? type.origin.types : type.types;
    const described = members.flatMap((member) => this.describe(member, use));
    const texts = described.map(({ text }) => text);
    const isBoolean = texts.includes('true') && texts.includes('false');
    const merged = described.map((part) =>
      isBoolean && /^(true|false)$/.test(part.text) ? { text: 'boolean' } : part,
    );
    return [...new Map(merged.map((part) => [part.text, part])).values()];
  }

  /** Describes a list or a map of `inner`. */
  wrap(inner, use, toText) {
    const parts = this.describe(inner, use);
    return [{ text: toText(parts.map(({ text }) => text)), link: parts.find(({ link }) => link)?.link }];
  }

  addProps(type, use) {
    for (const symbol of this.checker.getPropertiesOfType(type)) {
      if (!this.fileOf(symbol) || isHidden(symbol) || symbol.name.startsWith('#')) continue;
      if (symbol.flags & SymbolFlags.Method) continue;
      const [declaration] = symbol.declarations;
      // An inherited tag would be the default of another prop, so only this declaration's own tags count.
      const tagText = (name) => {
        const tag = ts.getJSDocTags(declaration).find(({ tagName }) => tagName.text === name);
        return tag && oneLine(ts.getTextOfJSDocComment(tag.comment) ?? '');
      };
      const prop = {
        name: use.prefix + symbol.name,
        isOptional: Boolean(symbol.flags & SymbolFlags.Optional),
        doc: this.docOf(symbol),
        default: tagText('default'),
        since: tagText('since'),
      };
      use.props.push(prop);
      const declared = declaration.type
        ? this.checker.getTypeFromTypeNode(declaration.type)
        : this.checker.getTypeOfSymbol(symbol);
      prop.type = this.describe(declared, { ...use, prefix: `${prop.name}.` });
    }
  }

  /** @returns {Callable} */
  readCallable(name, signature, reachedFrom, isConstructor = false) {
    const links = new Set();
    const typeText = (type, isInput) => {
      const props = [];
      const parts = this.describe(type, { props, prefix: '', isInput, reachedFrom });
      for (const { link } of [...parts, ...props.flatMap((prop) => prop.type)]) if (link) links.add(link);
      return props.length > 0 ? this.checker.typeToString(type) : parts.map(({ text }) => text).join(' | ');
    };
    const parameters = signature.declaration.parameters.map((node) => {
      const type = typeText(this.checker.getTypeFromTypeNode(node.type), true);
      return `${node.dotDotDotToken ? '...' : ''}${node.name.getText()}${node.questionToken ? '?' : ''}: ${type}`;
    });
    const result = isConstructor ? '' : `: ${typeText(signature.getReturnType(), false)}`;
    return {
      signature: `${name}(${parameters.join(', ')})${result}`,
      doc: this.docOf(signature),
      links: [...links],
      isConstructor,
    };
  }

  readMethods(type, prefix, reachedFrom) {
    const methods = this.checker
      .getPropertiesOfType(type)
      .filter((symbol) => symbol.flags & SymbolFlags.Method && this.fileOf(symbol) && !isHidden(symbol));
    return methods.flatMap((symbol) =>
      this.checker
        .getTypeOfSymbol(symbol)
        .getCallSignatures()
        .map((signature) => this.readCallable(prefix + symbol.name, signature, reachedFrom)),
    );
  }

  readEntry(symbol, isInput, reachedFrom) {
    const name = this.nameOf(symbol);
    const known = this.symbols.get(name);
    if (known === symbol) return;
    if (known)
      throw new Error(`two public types are named ${name}: in ${this.fileOf(known)} and ${this.fileOf(symbol)}`);
    this.symbols.set(name, symbol);
    const isExported = this.exportNames.has(symbol);
    const file = this.fileOf(symbol);
    const entry = {
      kind: 'type',
      name,
      file,
      doc: this.docOf(symbol),
      isExported,
      isInput,
      reachedFrom,
      props: [],
      callables: [],
    };
    this.entries.set(name, entry);
    const valueType = this.checker.getTypeOfSymbol(symbol);
    if (symbol.flags & SymbolFlags.Function) {
      entry.kind = 'function';
      entry.callables = valueType
        .getCallSignatures()
        .map((signature) => this.readCallable(name, signature, reachedFrom));
      return;
    }
    const type = this.checker.getDeclaredTypeOfSymbol(symbol);
    const use = { props: entry.props, prefix: '', isInput, reachedFrom };
    if (symbol.flags & SymbolFlags.TypeAlias) {
      entry.definition = this.describeAlias(type, use);
      return;
    }
    if (symbol.flags & SymbolFlags.Class) {
      entry.kind = 'class';
      entry.base = type.getBaseTypes()[0]?.symbol.name;
      const constructors = valueType.getConstructSignatures().filter((signature) => !isHidden(signature));
      entry.callables.push(
        ...constructors.map((signature) => this.readCallable(`new ${name}`, signature, reachedFrom, true)),
        ...this.readMethods(valueType, `${name}.`, reachedFrom),
      );
    }
    this.addProps(type, use);
    entry.callables.push(...this.readMethods(type, '', reachedFrom));
  }

  /** Describes what an alias stands for, where `describe` would only give its name. */
  describeAlias(type, use) {
    const withoutName = Object.create(type, { aliasSymbol: { value: undefined } });
    return this.describe(withoutName, use);
  }

  readQueued() {
    const { input, result } = this.queues;
    while (input.length + result.length > 0) {
      const isInput = input.length > 0;
      const { symbol, reachedFrom } = (isInput ? input : result).shift();
      this.readEntry(symbol, isInput, reachedFrom);
    }
  }

  read() {
    for (const [symbol, name] of this.exportNames) {
      if (symbol.flags & SymbolFlags.Value) this.readEntry(symbol, false, name);
    }
    this.readQueued();
    // Nothing shows that the remaining types are only results, so they count as inputs.
    for (const [symbol, name] of this.exportNames) this.readEntry(symbol, true, name);
    this.readQueued();
    return [...this.entries.values()].sort((a, b) => a.name.localeCompare(b.name, 'en'));
  }
}

function listText(texts) {
  return texts.length > 1 ? `(${texts.join(' | ')})[]` : `${texts[0]}[]`;
}

/** @returns {Entry[]} */
export function readPublicApi(buildFolder = 'build') {
  const folder = resolve(buildFolder);
  return new ApiReader(resolve(folder, 'lib/index.d.ts'), folder).read();
}
