import { LIMITS } from '../base/limits';
import { TemplateError } from './errors';
import { syntaxError, type Token, tokenize } from './lexer';
import { numberOf, unquote } from './literals';
import type { Node, Operand, Pipeline, Template, Term } from './syntax';
import type { Functions } from './values';

const CONSTANTS = new Map([
  ['true', true],
  ['false', false],
  ['nil', null],
]);
const KEYWORDS = ['if', 'with', 'range', 'else', 'end', 'define', 'block', 'template', 'break', 'continue'];

class Parser {
  private index = 0;
  private depth = 0;
  private loops = 0;
  private variables = ['$'];
  readonly named = new Map<string, readonly Node[]>();

  constructor(
    private readonly tokens: readonly Token[],
    private readonly functions: Functions,
  ) {}

  private take(): Token {
    return this.tokens[Math.min(this.index++, this.tokens.length - 1)];
  }

  /** The next token that is no space, left in place. */
  private peek(): Token {
    while (this.tokens[this.index]?.type === 'space') this.index++;
    return this.tokens[Math.min(this.index, this.tokens.length - 1)];
  }

  private accept(type: Token['type'], text?: string): Token | undefined {
    const token = this.peek();
    return token.type === type && (text === undefined || token.text === text) ? this.take() : undefined;
  }

  private unexpected(where: string): TemplateError {
    const { text, offset } = this.peek();
    return syntaxError(`unexpected ${JSON.stringify(text.trim())} in ${where}`, offset);
  }

  private close(where: string): void {
    if (!this.accept('close')) throw this.unexpected(where);
  }

  private nested<T>(parse: () => T): T {
    if (++this.depth > LIMITS.templateDepth) {
      throw Object.assign(
        new TemplateError(`the template nests deeper than the limit of ${LIMITS.templateDepth} levels`, 'limit'),
        { offset: this.peek().offset },
      );
    }
    const result = parse();
    this.depth--;
    return result;
  }

  /** Nodes up to an `else`, an `end` or the end of the text, which is returned too. */
  nodes(): [Node[], Token] {
    const nodes: Node[] = [];
    for (;;) {
      const token = this.take();
      if (token.type === 'end') return [nodes, token];
      const keyword =
        token.type === 'open' && this.peek().type === 'word' && KEYWORDS.includes(this.peek().text)
          ? this.take()
          : undefined;
      if (keyword?.text === 'end') this.close('end');
      if (keyword?.text === 'end' || keyword?.text === 'else') return [nodes, keyword];
      if (keyword) nodes.push(...this.control(keyword));
      else
        nodes.push(
          token.type === 'text'
            ? { type: 'text', text: token.text, offset: token.offset }
            : { type: 'action', pipeline: this.pipeline('an action'), offset: token.offset },
        );
    }
  }

  private untilEnd(opener: Token): Node[] {
    const [nodes, stop] = this.nested(() => this.nodes());
    if (stop.text !== 'end')
      throw stop.text
        ? syntaxError('unexpected {{else}}', stop.offset)
        : syntaxError(`this {{${opener.text}}} has no {{end}}`, opener.offset);
    return nodes;
  }

  private control(keyword: Token): Node[] {
    const { text: type, offset } = keyword;
    if (type === 'if' || type === 'with' || type === 'range') return [this.nested(() => this.branch(type, keyword))];
    if (type === 'break' || type === 'continue') {
      this.close(type);
      if (this.loops === 0) throw syntaxError(`{{${type}}} is outside any {{range}}`, offset);
      return [{ type, offset }];
    }
    const quoted = this.accept('string');
    if (!quoted || (type === 'define' && this.depth > 0))
      throw syntaxError(quoted ? '{{define}} must be at the top level' : `{{${type}}} needs a name in quotes`, offset);
    const name = unquote(quoted);
    const bare = type === 'define' || (type === 'template' && this.peek().type === 'close');
    if (bare) this.close(type);
    const pipeline = bare ? undefined : this.pipeline(type);
    if (type !== 'template') this.define(name, keyword);
    return type === 'define' ? [] : [{ type: 'template', name, pipeline, offset }];
  }

  private define(name: string, keyword: Token): void {
    const outer = { variables: this.variables, loops: this.loops };
    Object.assign(this, { variables: ['$'], loops: 0 });
    const body = this.untilEnd(keyword);
    Object.assign(this, outer);
    const isBlank = (nodes: readonly Node[] = []): boolean =>
      nodes.every((node) => node.type === 'text' && node.text.trim() === '');
    if (isBlank(this.named.get(name))) this.named.set(name, body);
    else if (!isBlank(body)) throw syntaxError(`the template ${JSON.stringify(name)} is defined twice`, keyword.offset);
  }

  private branch(type: 'if' | 'with' | 'range', keyword: Token): Node {
    const scope = this.variables.length;
    const pipeline = this.pipeline(type);
    this.loops += Number(type === 'range');
    const [body, stop] = this.nodes();
    this.loops -= Number(type === 'range');
    if (stop.type === 'end') throw syntaxError(`this {{${type}}} has no {{end}}`, keyword.offset);
    let otherwise: Node[] = [];
    if (stop.text === 'else') {
      const chained = type === 'range' ? undefined : this.accept('word', type);
      if (!chained) this.close('else');
      otherwise = chained ? this.control(chained) : this.untilEnd(keyword);
    }
    this.variables.length = scope;
    return { type, pipeline, body, otherwise, offset: keyword.offset };
  }

  private declaration(where: string): Pick<Pipeline, 'variables' | 'assigns'> {
    const start = this.index;
    const first = this.accept('variable');
    const second = first && where === 'range' && this.accept('symbol', ',') && this.accept('variable');
    const operator = first && (this.accept('symbol', ':=') ?? this.accept('symbol', '='));
    if (!first || !operator) {
      this.index = start;
      return { variables: [], assigns: false };
    }
    const variables = second ? [first.text, second.text] : [first.text];
    this.variables.push(...variables);
    return { variables, assigns: operator.text === '=' };
  }

  private pipeline(where: string, closer?: ')'): Pipeline {
    const declared = this.declaration(where);
    const commands: Operand[][] = [];
    for (;;) {
      const { offset } = this.peek();
      if (closer ? this.accept('symbol', closer) : this.accept('close')) {
        if (commands.length === 0) throw syntaxError(`${where} has no value`, offset);
        return { ...declared, commands };
      }
      const command = this.command(where);
      const [{ term, fields }] = command;
      if (commands.length > 0 && fields.length === 0 && (term.type === 'constant' || term.type === 'dot'))
        throw syntaxError('only a function can follow |', offset);
      commands.push(command);
    }
  }

  private command(where: string): Operand[] {
    const operands = [this.operand(where)];
    for (;;) {
      const spaced = this.tokens[this.index]?.type === 'space';
      const next = this.peek();
      if (this.accept('symbol', '|') || next.type === 'close' || (next.type === 'symbol' && next.text === ')'))
        return operands;
      if (!spaced) throw this.unexpected(where);
      operands.push(this.operand(where));
    }
  }

  private operand(where: string): Operand {
    const token = this.peek();
    const term = token.type === 'field' && token.text !== '.' ? ({ type: 'dot' } as const) : this.term(where);
    const fields: string[] = [];
    while (this.tokens[this.index]?.type === 'field' && this.tokens[this.index].text !== '.')
      fields.push(this.take().text.slice(1));
    if (fields.length > 0 && (term.type === 'constant' || token.text === '.'))
      throw syntaxError(`unexpected . after ${token.text}`, token.offset);
    return { term, fields, offset: token.offset };
  }

  private term(where: string): Term {
    if (this.accept('symbol', '('))
      return { type: 'group', pipeline: this.nested(() => this.pipeline('parentheses', ')')) };
    const token = this.peek();
    const { type, text, offset } = token;
    if (type === 'symbol' || type === 'close' || type === 'end' || KEYWORDS.includes(text))
      throw this.unexpected(where);
    this.take();
    if (type === 'field') return { type: 'dot' };
    if (type === 'variable') {
      if (!this.variables.includes(text)) throw syntaxError(`the variable ${text} is not defined here`, offset);
      return { type: 'variable', name: text };
    }
    if (type !== 'word') return { type: 'constant', value: type === 'string' ? unquote(token) : numberOf(token) };
    if (CONSTANTS.has(text)) return { type: 'constant', value: CONSTANTS.get(text) };
    if (!Object.hasOwn(this.functions, text))
      throw syntaxError(`there is no function "${text}"; a parameter is written .${text}`, offset);
    return { type: 'function', name: text, callable: this.functions[text] };
  }
}

/** Parses Go's text/template. A name that is not in `functions` fails here, even in a branch that never runs. */
export function parseTemplate(source: string, functions: Functions): Template {
  const parser = new Parser(tokenize(source), functions);
  const [body, stop] = parser.nodes();
  if (stop.type !== 'end') throw syntaxError(`unexpected {{${stop.text}}}`, stop.offset);
  return { body, named: parser.named };
}
