import type { Callable, Value } from './values';

export type Term =
  | { readonly type: 'constant'; readonly value: Value }
  | { readonly type: 'dot' }
  | { readonly type: 'variable'; readonly name: string }
  | { readonly type: 'function'; readonly name: string; readonly callable: Callable }
  | { readonly type: 'group'; readonly pipeline: Pipeline };

/** A term, and the fields that are read from it. */
export interface Operand {
  readonly term: Term;
  readonly fields: readonly string[];
  readonly offset: number;
}

export interface Pipeline {
  readonly variables: readonly string[];
  /** Whether it assigns to existing variables with `=`, instead of declaring them with `:=`. */
  readonly assigns: boolean;
  /** The parts between the `|` signs. Each is an operand followed by its arguments. */
  readonly commands: readonly (readonly Operand[])[];
}

export type Node = { readonly offset: number } & (
  | { readonly type: 'text'; readonly text: string }
  | { readonly type: 'action'; readonly pipeline: Pipeline }
  | {
      readonly type: 'if' | 'with' | 'range';
      readonly pipeline: Pipeline;
      readonly body: readonly Node[];
      readonly otherwise: readonly Node[];
    }
  | { readonly type: 'template'; readonly name: string; readonly pipeline?: Pipeline }
  | { readonly type: 'break' | 'continue' }
);

export interface Template {
  readonly body: readonly Node[];
  /** The templates that `define` and `block` declare, by name. */
  readonly named: ReadonlyMap<string, readonly Node[]>;
}
