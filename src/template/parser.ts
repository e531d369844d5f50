import { LIMITS } from '../base/limits';
import { syntaxError, TemplateError } from './errors';
import { DOUBLE_BRACES, namesIn, type Token, tokenize } from './lexer';
import { numberOf, unquote } from './literals';
import type { Node, Operand, Pipeline, Template, Term } from './syntax';
import type { FunctionFinder } from './values';

const CONSTANTS = new Map([
  ['true', true],
  ['false', false],
  ['nil', null],
]);
const KEYWORDS = ['if', 'with', 'range', 'else', 'end', 'define', 'block', 'template', 'break', 'continue'];

/** The nodes of a block, and what ends it: an `else`, an `end` or the end of the text. */
interface Block {
  readonly nodes: Node[];
  readonly terminator: Token;
}

function isBlank(nodes: readonly Node[] = []): boolean {
  return nodes.every((node) => node.type === 'text' && node.text.trim() === '');
}

/** Whether the token is a field such as `.name`, and not the dot alone. */
function isNamedField(token: Token | undefined): boolean {
  return token?.type === 'field' && token.text !== '.';
}

/** A `context` parameter names what is being parsed, such as `if` or `an action`, for error messages. */
class Parser {
  private index = 0;
  private depth = 0;
  private loopDepth = 0;
  /** The variables that are in scope. */
  private variables = ['$'];
  readonly named = new Map<string, readonly Node[]>();

  constructor(
    private readonly tokens: readonly Token[],
    private readonly findFunction: FunctionFinder,
  ) {}

  /** After the last token, which is the `end` token, this keeps returning that token. */
  private current(): Token {
    return this.tokens[Math.min(this.index, this.tokens.length - 1)];
  }

  private take(): Token {
    const token = this.current();
    this.index++;
    return token;
  }

  /** Skips spaces, and returns the next token without taking it. */
  private peek(): Token {
    while (this.current().type === 'space') this.index++;
    return this.current();
  }

  private nextIs(type: Token['type'], text?: string): boolean {
    const token = this.peek();
    return token.type === type && (text === undefined || token.text === text);
  }

  /** Takes the next token if it has this type and text. */
  private accept(type: Token['type'], text?: string): Token | undefined {
    return this.nextIs(type, text) ? this.take() : undefined;
  }

  private acceptKeyword(): Token | undefined {
    return this.nextIs('word') && KEYWORDS.includes(this.peek().text) ? this.take() : undefined;
  }

  private unexpectedToken(context: string): TemplateError {
    const token = this.peek();
    return syntaxError(`unexpected ${JSON.stringify(token.text.trim())} in ${context}`, token.offset, namesIn(token));
  }

  private expectClose(context: string): void {
    if (!this.nextIs('close')) throw this.unexpectedToken(context);
    this.take();
  }

  private nested<T>(parse: () => T): T {
    this.depth++;
    if (this.depth > LIMITS.templateDepth) {
      const message = `the template is nested deeper than the limit of ${LIMITS.templateDepth} levels`;
      throw new TemplateError(message, { kind: 'limit', offset: this.peek().offset });
    }
    const result = parse();
    this.depth--;
    return result;
  }

  parseBlock(): Block {
    const nodes: Node[] = [];
    while (true) {
      const token = this.take();
      if (token.type === 'end') return { nodes, terminator: token };
      if (token.type === 'text') {
        nodes.push({ type: 'text', text: token.text, offset: token.offset });
        continue;
      }
      const keyword = this.acceptKeyword();
      if (!keyword) {
        nodes.push({ type: 'action', pipeline: this.parsePipeline('an action'), offset: token.offset });
        continue;
      }
      if (keyword.text === 'end') this.expectClose('end');
      if (keyword.text === 'end' || keyword.text === 'else') return { nodes, terminator: keyword };
      nodes.push(...this.parseControl(keyword));
    }
  }

  /** Parses a block that must end with `{{end}}`. */
  private parseUntilEnd(opener: Token): Node[] {
    const { nodes, terminator } = this.nested(() => this.parseBlock());
    if (terminator.type === 'end') throw syntaxError(`this {{${opener.text}}} has no {{end}}`, opener.offset);
    if (terminator.text === 'else') throw syntaxError('unexpected {{else}}', terminator.offset);
    return nodes;
  }

  /** Parses an action that starts with a keyword. A `define` gives no node, and any other action gives one. */
  private parseControl(keyword: Token): Node[] {
    const { text: type, offset } = keyword;
    if (type === 'if' || type === 'with' || type === 'range') {
      return [this.nested(() => this.parseBranch(type, keyword))];
    }
    if (type === 'break' || type === 'continue') {
      this.expectClose(type);
      if (this.loopDepth === 0) throw syntaxError(`{{${type}}} is outside any {{range}}`, offset);
      return [{ type, offset }];
    }

    // The other keywords are `define`, `template` and `block`, which are followed by the name of a template.
    const quotedName = this.accept('string');
    if (!quotedName) throw syntaxError(`{{${type}}} needs a name in quotes`, offset);
    if (type === 'define' && this.depth > 0) throw syntaxError('{{define}} must be at the top level', offset);
    const name = unquote(quotedName);
    if (type === 'define') {
      this.expectClose(type);
      this.parseDefinition(name, keyword);
      return [];
    }
    if (type === 'template' && this.nextIs('close')) {
      this.take();
      return [{ type, name, offset }];
    }
    const pipeline = this.parsePipeline(type);
    if (type === 'block') this.parseDefinition(name, keyword);
    return [{ type: 'template', name, pipeline, offset }];
  }

  /** Parses the body of a named template, which cannot see the variables and loops around it. */
  private parseDefinition(name: string, keyword: Token): void {
    const outerVariables = this.variables;
    const outerLoopDepth = this.loopDepth;
    this.variables = ['$'];
    this.loopDepth = 0;
    const body = this.parseUntilEnd(keyword);
    this.variables = outerVariables;
    this.loopDepth = outerLoopDepth;

    if (isBlank(this.named.get(name))) {
      this.named.set(name, body);
    } else if (!isBlank(body)) {
      throw syntaxError(`the template ${JSON.stringify(name)} is defined twice`, keyword.offset, [name]);
    }
  }

  private parseBranch(type: 'if' | 'with' | 'range', keyword: Token): Node {
    const outerVariableCount = this.variables.length;
    const pipeline = this.parsePipeline(type);
    if (type === 'range') this.loopDepth++;
    const { nodes: body, terminator } = this.parseBlock();
    if (type === 'range') this.loopDepth--;
    if (terminator.type === 'end') throw syntaxError(`this {{${type}}} has no {{end}}`, keyword.offset);
    const otherwise = terminator.text === 'else' ? this.parseElse(keyword) : [];
    this.variables.length = outerVariableCount;
    return { type, pipeline, body, otherwise, offset: keyword.offset };
  }

  /** Parses what follows the word `else`. An `if` may continue with `else if`, and a `with` with `else with`. */
  private parseElse(opener: Token): Node[] {
    if (opener.text !== 'range' && this.nextIs('word', opener.text)) return this.parseControl(this.take());
    this.expectClose('else');
    return this.parseUntilEnd(opener);
  }

  /** Parses the `$x :=`, `$x =` or `$key, $item :=` at the start of a pipeline, if it has one. */
  private parseDeclaration(context: string): Pick<Pipeline, 'variables' | 'assigns'> {
    const start = this.index;
    if (this.nextIs('variable')) {
      const variables = [this.take().text];
      if (context === 'range' && this.nextIs('symbol', ',')) {
        this.take();
        if (this.nextIs('variable')) variables.push(this.take().text);
      }
      const operator = this.accept('symbol', ':=') ?? this.accept('symbol', '=');
      if (operator) {
        this.variables.push(...variables);
        return { variables, assigns: operator.text === '=' };
      }
    }
    this.index = start;
    return { variables: [], assigns: false };
  }

  /** Parses a pipeline up to and including the end of its action, or else its `closer`. */
  private parsePipeline(context: string, closer?: ')'): Pipeline {
    const declaration = this.parseDeclaration(context);
    const commands: Operand[][] = [];
    while (true) {
      const { offset } = this.peek();
      const end = closer ? this.accept('symbol', closer) : this.accept('close');
      if (end && commands.length === 0) throw syntaxError(`${context} has no value`, offset);
      if (end) return { ...declaration, commands };
      const command = this.parseCommand(context);
      const { term, fields } = command[0];
      const isPlainValue = fields.length === 0 && (term.type === 'constant' || term.type === 'dot');
      if (commands.length > 0 && isPlainValue) throw syntaxError('only a function can follow |', offset);
      commands.push(command);
    }
  }

  private parseCommand(context: string): Operand[] {
    const operands = [this.parseOperand(context)];
    while (true) {
      const hasSpace = this.current().type === 'space';
      if (this.nextIs('symbol', '|')) {
        this.take();
        return operands;
      }
      if (this.nextIs('close') || this.nextIs('symbol', ')')) return operands;
      if (!hasSpace) throw this.unexpectedToken(context);
      operands.push(this.parseOperand(context));
    }
  }

  private parseOperand(context: string): Operand {
    const token = this.peek();
    // `.name` reads a field of the dot.
    const term: Term = isNamedField(token) ? { type: 'dot' } : this.parseTerm(context);
    const fields: string[] = [];
    while (isNamedField(this.current())) fields.push(this.take().text.slice(1));
    if (fields.length > 0 && (term.type === 'constant' || token.text === '.')) {
      throw syntaxError(`unexpected . after ${token.text}`, token.offset);
    }
    return { term, fields, offset: token.offset };
  }

  private parseTerm(context: string): Term {
    if (this.nextIs('symbol', '(')) {
      this.take();
      return { type: 'group', pipeline: this.nested(() => this.parsePipeline('parentheses', ')')) };
    }
    const token = this.peek();
    const { type, text, offset } = token;
    if (type === 'symbol' || type === 'close' || type === 'end' || KEYWORDS.includes(text)) {
      throw this.unexpectedToken(context);
    }
    this.take();
    if (type === 'field') return { type: 'dot' };
    if (type === 'variable') {
      if (!this.variables.includes(text)) throw syntaxError(`the variable ${text} is not defined here`, offset, [text]);
      return { type: 'variable', name: text };
    }
    if (type === 'string') return { type: 'constant', value: unquote(token) };
    if (type !== 'word') return { type: 'constant', value: numberOf(token) };
    if (CONSTANTS.has(text)) return { type: 'constant', value: CONSTANTS.get(text) };
    const callable = this.findFunction(text);
    if (!callable) {
      throw syntaxError(`there is no function "${text}"; to read a parameter, write .${text}`, offset, [text]);
    }
    return { type: 'function', name: text, callable };
  }
}

/** Parses Go's text/template. The name of an unknown function fails here, even in a branch that never runs. */
export function parseTemplate(source: string, findFunction: FunctionFinder, delimiters = DOUBLE_BRACES): Template {
  const parser = new Parser(tokenize(source, delimiters), findFunction);
  const { nodes, terminator } = parser.parseBlock();
  if (terminator.type !== 'end') throw syntaxError(`unexpected {{${terminator.text}}}`, terminator.offset);
  return { body: nodes, named: parser.named };
}
