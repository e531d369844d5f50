import { LIMITS } from '../base/limits';
import { type Argument, call } from './call';
import { fail, pastLimit, TemplateError } from './errors';
import { textOf } from './format';
import { spend, spendItems, spendText } from './meter';
import type { Node, Operand, Pipeline, Template } from './syntax';
import { integerOf, isNil, isTrue, Sized, StringMap, Struct, sortedEntries, typeOf, type Value } from './values';

/** What a missing map key gives: no value, the zero of the map's type, or an error. */
export type MissingKey = 'invalid' | 'zero' | 'error';

type Jump = 'break' | 'continue' | undefined;
type Branch = Extract<Node, { type: 'if' | 'with' | 'range' }>;

function missing(message: string): never {
  throw new TemplateError(message, 'missing-key');
}

class Renderer {
  output = '';
  /** Of the operand or action that is running. */
  offset = 0;
  private depth = 0;
  private variables: { name: string; value: Value }[];

  constructor(
    private readonly template: Template,
    data: Value,
    private readonly missingKey: MissingKey,
  ) {
    this.variables = [{ name: '$', value: data }];
  }

  run(nodes: readonly Node[], dot: Value): Jump {
    for (const node of nodes) {
      spend(1);
      this.offset = node.offset;
      if (node.type === 'text') this.write(node.text);
      else if (node.type === 'action') {
        const value = this.pipeline(node.pipeline, dot);
        if (node.pipeline.variables.length === 0) this.write(value === undefined ? '<no value>' : textOf(value));
      } else if (node.type === 'template') this.invoke(node.name, node.pipeline && this.pipeline(node.pipeline, dot));
      else {
        const jump = 'body' in node ? this.branch(node, dot) : node.type;
        if (jump) return jump;
      }
    }
    return undefined;
  }

  private write(text: string): void {
    this.output += text;
    spendText(this.output.length > LIMITS.templateText ? this.output.length : text.length);
  }

  private invoke(name: string, dot: Value): void {
    const body =
      this.template.named.get(name) ??
      fail(`no template is named ${JSON.stringify(name)}; a {{define}} is seen only in its own string`);
    if (++this.depth > LIMITS.templateDepth)
      pastLimit(`templates call each other deeper than the limit of ${LIMITS.templateDepth} levels`);
    const outer = this.variables;
    this.variables = [{ name: '$', value: dot }];
    this.run(body, dot);
    this.variables = outer;
    this.depth--;
  }

  private branch(node: Branch, dot: Value): Jump {
    const scope = this.variables.length;
    const value = this.pipeline(node.pipeline, dot);
    let jump: Jump;
    if (node.type === 'range' ? !this.loop(node, value) : !isTrue(value)) jump = this.run(node.otherwise, dot);
    else if (node.type !== 'range') jump = this.run(node.body, node.type === 'with' ? value : dot);
    this.variables.length = scope;
    return jump;
  }

  /** Whether there was anything to range over. */
  private loop({ pipeline: { variables }, body }: Branch, value: Value): boolean {
    const amount = variables.length < 2 ? integerOf(value) : undefined;
    if (amount !== undefined) spendItems(Number(amount));
    else if (!isNil(value) && !Array.isArray(value) && !(value instanceof Map))
      fail(`range cannot iterate over ${typeOf(value)}`);
    const numbered = (_: unknown, index: number): Value =>
      value instanceof Sized ? new Sized(BigInt(index), value.type) : BigInt(index);
    const items = Array.isArray(value) ? value : Array.from({ length: Number(amount ?? 0) }, numbered);
    const entries: [Value, Value][] =
      value instanceof Map ? sortedEntries(value) : items.map((item, index) => [BigInt(index), item]);
    spend(entries.length);
    const scope = this.variables.length;
    for (const [key, item] of entries) {
      if (variables.length > 0) this.slot(variables[0]).value = variables.length === 1 ? item : key;
      if (variables.length > 1) this.slot(variables[1]).value = item;
      const jump = this.run(body, item);
      this.variables.length = scope;
      if (jump === 'break') break;
    }
    return entries.length > 0;
  }

  private slot(name: string): { value: Value } {
    spend(this.variables.length / 16);
    return (
      this.variables.findLast((variable) => variable.name === name) ?? fail(`the variable ${name} is not defined here`)
    );
  }

  private pipeline({ variables, assigns, commands }: Pipeline, dot: Value): Value {
    let value: Value;
    // Between commands Go unwraps a nil interface, which leaves no value at all.
    for (let index = 0; index < commands.length; index++)
      value = this.command(commands[index], dot, index > 0 ? [{ value, literal: false }] : []) ?? undefined;
    for (const name of variables) {
      if (assigns) this.slot(name).value = value;
      else this.variables.push({ name, value });
    }
    return value;
  }

  private command(operands: readonly Operand[], dot: Value, piped: readonly Argument[]): Value {
    const [{ term, fields, offset }] = operands;
    const given = (): Argument[] => {
      const own = operands
        .slice(1)
        .map((operand) => ({ value: this.argument(operand, dot), literal: operand.term.type === 'constant' }));
      this.offset = offset;
      return [...own, ...piped];
    };
    this.offset = offset;
    spend(1 + fields.length);
    if (fields.length > 0) {
      let value = this.term(operands[0], dot);
      for (const [index, name] of fields.entries())
        value = this.field(
          value,
          name,
          index === fields.length - 1 && operands.length + piped.length > 1 ? given() : [],
        );
      return value;
    }
    if (term.type === 'function')
      return term.name === 'and' || term.name === 'or'
        ? this.logic(term.name, operands, dot, piped)
        : call(term.name, term.callable, given());
    if (operands.length + piped.length > 1) fail('only a function can take arguments');
    return term.type === 'constant' && term.value === null
      ? fail('nil cannot be printed or called')
      : this.term(operands[0], dot);
  }

  /** `and` and `or` evaluate no more than they need. */
  private logic(name: string, operands: readonly Operand[], dot: Value, piped: readonly Argument[]): Value {
    if (operands.length + piped.length < 2) fail(`${name} takes at least 1 argument, and got 0`);
    let value: Value;
    for (const operand of operands.slice(1)) {
      value = this.argument(operand, dot);
      if (isTrue(value) === (name === 'or')) return value;
    }
    return piped.length > 0 ? piped[0].value : value;
  }

  private argument(operand: Operand, dot: Value): Value {
    return operand.term.type === 'constant' ? operand.term.value : this.command([operand], dot, []);
  }

  private term({ term }: Operand, dot: Value): Value {
    if (term.type === 'dot') return dot;
    if (term.type === 'variable') return this.slot(term.name).value;
    if (term.type === 'group') return this.pipeline(term.pipeline, dot);
    return term.type === 'constant' ? term.value : call(term.name, term.callable, []);
  }

  private field(receiver: Value, name: string, given: readonly Argument[]): Value {
    if (receiver === undefined)
      return this.missingKey === 'error' ? fail(`there is no value to read .${name} from`) : undefined;
    if (receiver === null) fail(`cannot read .${name} of null`);
    const method = receiver instanceof Struct ? receiver.methods.get(name) : undefined;
    if (method) return call(name, method, given);
    if (!(receiver instanceof Map)) missing(`cannot read .${name} of a ${typeOf(receiver)}`);
    if (given.length > 0) fail(`.${name} is no function, so it takes no arguments`);
    const value = receiver.get(name);
    if (value !== undefined || this.missingKey === 'invalid') return value;
    if (this.missingKey === 'error') missing(`there is no key "${name}", and missingkey=error is set`);
    return receiver instanceof StringMap ? '' : null;
  }
}

/** Gives a text, or throws a `TemplateError` with an offset. */
export function render(template: Template, data: Value, missingKey: MissingKey): string {
  const renderer = new Renderer(template, data, missingKey);
  try {
    renderer.run(template.body, data);
    return renderer.output;
  } catch (error) {
    // A map that holds itself exhausts the stack.
    const fault =
      error instanceof RangeError ? new TemplateError('a value is past the limit on size or nesting', 'limit') : error;
    if (fault instanceof TemplateError) fault.offset ??= renderer.offset;
    throw fault;
  }
}
