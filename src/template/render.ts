import { LIMITS } from '../base/limits';
import { type Argument, call } from './call';
import { fail, failOnLimit, TemplateError, VALUE_TOO_LARGE } from './errors';
import { textOf } from './format';
import { spend, spendItems, spendText } from './meter';
import type { Node, Operand, Pipeline, Template, Term } from './syntax';
import { integerOf, isNil, isTrue, SizedInteger, StringMap, Struct, sortedEntries, typeOf, type Value } from './values';

/** What a missing map key gives: no value, the zero of the map's type, or an error. */
export type MissingKey = 'invalid' | 'zero' | 'error';

/** The `{{break}}` or `{{continue}}` that ended a block early, if there was one. */
type Jump = 'break' | 'continue' | undefined;
type Branch = Extract<Node, { type: 'if' | 'with' | 'range' }>;

const NO_ARGUMENTS: readonly Argument[] = [];

interface Variable {
  readonly name: string;
  value: Value;
}

/** The keys and items that `range` visits. An integer n gives 0 to n - 1, unless the loop has two variables. */
function rangeEntries(value: Value, variableCount: number): [Value, Value][] {
  if (isNil(value)) return [];
  if (value instanceof Map) return sortedEntries(value);
  if (Array.isArray(value)) return value.map((item, index) => [BigInt(index), item]);
  const count = integerOf(value);
  if (count === undefined || variableCount > 1) fail(`range cannot iterate over ${typeOf(value)}`);
  spendItems(Number(count));
  return Array.from({ length: Number(count) }, (_, position) => {
    const index = BigInt(position);
    return [index, value instanceof SizedInteger ? new SizedInteger(index, value.type) : index];
  });
}

/** A `dot` parameter is the value of `.`, and `piped` is the result of the command before a `|`, if there is one. */
class Renderer {
  output = '';
  /** The offset of the operand or action that is running. */
  offset = 0;
  private depth = 0;
  /** The variables that are in scope, the innermost last. */
  private variables: Variable[];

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
      const jump = this.runNode(node, dot);
      if (jump) return jump;
    }
    return undefined;
  }

  private runNode(node: Node, dot: Value): Jump {
    switch (node.type) {
      case 'text':
        this.write(node.text);
        return undefined;
      case 'action': {
        const value = this.evaluatePipeline(node.pipeline, dot);
        const setsVariable = node.pipeline.variables.length > 0;
        if (!setsVariable) this.write(value === undefined ? '<no value>' : textOf(value));
        return undefined;
      }
      case 'template':
        this.runNamedTemplate(node.name, node.pipeline && this.evaluatePipeline(node.pipeline, dot));
        return undefined;
      case 'break':
      case 'continue':
        return node.type;
      default: {
        const outerVariableCount = this.variables.length;
        const jump = this.runBranch(node, dot);
        this.variables.length = outerVariableCount;
        return jump;
      }
    }
  }

  private write(text: string): void {
    this.output += text;
    // The limit on length applies to the whole output, but only the new text counts as work.
    spendText(this.output.length > LIMITS.templateText ? this.output.length : text.length);
  }

  private runNamedTemplate(name: string, dot: Value): void {
    const body = this.template.named.get(name);
    if (!body) {
      const hint = 'a {{define}} can be used only in the string that contains it';
      fail(`no template is named ${JSON.stringify(name)}; ${hint}`, { names: [name] });
    }
    this.depth++;
    if (this.depth > LIMITS.templateDepth) {
      failOnLimit(`templates call each other deeper than the limit of ${LIMITS.templateDepth} levels`);
    }
    const outerVariables = this.variables;
    this.variables = [{ name: '$', value: dot }];
    this.run(body, dot);
    this.variables = outerVariables;
    this.depth--;
  }

  private runBranch(node: Branch, dot: Value): Jump {
    const value = this.evaluatePipeline(node.pipeline, dot);
    if (node.type === 'range') return this.runRange(node, value, dot);
    if (!isTrue(value)) return this.run(node.otherwise, dot);
    return this.run(node.body, node.type === 'with' ? value : dot);
  }

  private runRange({ pipeline, body, otherwise }: Branch, value: Value, dot: Value): Jump {
    const { variables } = pipeline;
    const entries = rangeEntries(value, variables.length);
    spend(entries.length);
    if (entries.length === 0) return this.run(otherwise, dot);
    const outerVariableCount = this.variables.length;
    for (const [key, item] of entries) {
      if (variables.length === 1) {
        this.findVariable(variables[0]).value = item;
      } else if (variables.length === 2) {
        this.findVariable(variables[0]).value = key;
        this.findVariable(variables[1]).value = item;
      }
      const jump = this.run(body, item);
      this.variables.length = outerVariableCount;
      if (jump === 'break') break;
    }
    return undefined;
  }

  private findVariable(name: string): Variable {
    spend(this.variables.length / 16);
    const found = this.variables.findLast((variable) => variable.name === name);
    return found ?? fail(`the variable ${name} is not defined here`, { names: [name] });
  }

  private evaluatePipeline({ variables, assigns, commands }: Pipeline, dot: Value): Value {
    let value: Value;
    for (let index = 0; index < commands.length; index++) {
      const piped: readonly Argument[] = index > 0 ? [{ value, literal: false }] : NO_ARGUMENTS;
      // After each command Go unwraps a nil interface, which leaves no value at all.
      value = this.evaluateCommand(commands[index], dot, piped) ?? undefined;
    }
    if (variables.length === 0) return value;
    for (const name of variables) {
      if (assigns) this.findVariable(name).value = value;
      else this.variables.push({ name, value });
    }
    return value;
  }

  private evaluateCommand(operands: readonly Operand[], dot: Value, piped: readonly Argument[]): Value {
    const { term, fields, offset } = operands[0];
    const hasArguments = operands.length > 1 || piped.length > 0;
    this.offset = offset;
    spend(1 + fields.length);
    if (fields.length > 0) {
      let value = this.evaluateTerm(term, dot);
      for (let index = 0; index < fields.length; index++) {
        // The last field may be a method, which takes the arguments.
        const takesArguments = hasArguments && index === fields.length - 1;
        const args = takesArguments ? this.evaluateArguments(operands, dot, piped) : NO_ARGUMENTS;
        value = this.readField(value, fields[index], args);
      }
      return value;
    }
    if (term.type === 'function') {
      if (term.name === 'and' || term.name === 'or') return this.evaluateAndOr(term.name, operands, dot, piped);
      return call(term.name, term.callable, this.evaluateArguments(operands, dot, piped));
    }
    if (hasArguments) fail('only a function can take arguments');
    if (term.type === 'constant' && term.value === null) fail('nil cannot be printed or called');
    return this.evaluateTerm(term, dot);
  }

  /** The arguments of a command: its operands after the first, and then the piped value. */
  private evaluateArguments(operands: readonly Operand[], dot: Value, piped: readonly Argument[]): readonly Argument[] {
    if (operands.length === 1) {
      this.offset = operands[0].offset;
      return piped;
    }
    const written = operands.slice(1).map((operand) => ({
      value: this.evaluateOperand(operand, dot),
      literal: operand.term.type === 'constant',
    }));
    // An error in the call belongs to the function, and not to its last argument.
    this.offset = operands[0].offset;
    return [...written, ...piped];
  }

  /** `and` and `or` stop at the first argument that decides the result. */
  private evaluateAndOr(
    name: 'and' | 'or',
    operands: readonly Operand[],
    dot: Value,
    piped: readonly Argument[],
  ): Value {
    if (operands.length + piped.length < 2) fail(`${name} takes at least 1 argument, but got 0`, { names: [name] });
    let value: Value;
    for (const operand of operands.slice(1)) {
      value = this.evaluateOperand(operand, dot);
      const decidesResult = name === 'or' ? isTrue(value) : !isTrue(value);
      if (decidesResult) return value;
    }
    return piped.length > 0 ? piped[0].value : value;
  }

  private evaluateOperand(operand: Operand, dot: Value): Value {
    return operand.term.type === 'constant' ? operand.term.value : this.evaluateCommand([operand], dot, []);
  }

  private evaluateTerm(term: Term, dot: Value): Value {
    if (term.type === 'dot') return dot;
    if (term.type === 'variable') return this.findVariable(term.name).value;
    if (term.type === 'group') return this.evaluatePipeline(term.pipeline, dot);
    if (term.type === 'constant') return term.value;
    return call(term.name, term.callable, []);
  }

  /** Reads a key of a map, or calls a method of a struct. */
  private readField(receiver: Value, name: string, args: readonly Argument[]): Value {
    if (receiver === undefined) {
      if (this.missingKey === 'error') fail(`there is no value to read .${name} from`, { names: [name] });
      return undefined;
    }
    if (receiver === null) fail(`cannot read .${name} of null`, { names: [name] });
    const method = receiver instanceof Struct ? receiver.methods.get(name) : undefined;
    if (method) return call(name, method, args);
    if (!(receiver instanceof Map)) {
      fail(`cannot read .${name} of a ${typeOf(receiver)}`, { kind: 'not-a-map', names: [name] });
    }
    if (args.length > 0) fail(`.${name} is not a function, so it takes no arguments`, { names: [name] });
    const value = receiver.get(name);
    if (value !== undefined || this.missingKey === 'invalid') return value;
    if (this.missingKey === 'error') {
      fail(`there is no key "${name}", and missingkey=error is set`, { kind: 'missing-key', names: [name] });
    }
    return receiver instanceof StringMap ? '' : null;
  }
}

/** Returns the rendered text, or throws a `TemplateError` that has an offset. */
export function render(template: Template, data: Value, missingKey: MissingKey): string {
  const renderer = new Renderer(template, data, missingKey);
  try {
    renderer.run(template.body, data);
    return renderer.output;
  } catch (error) {
    // A map that contains itself overflows the stack.
    if (error instanceof RangeError) fail(VALUE_TOO_LARGE, { kind: 'limit', offset: renderer.offset });
    if (error instanceof TemplateError) error.offset ??= renderer.offset;
    throw error;
  }
}
