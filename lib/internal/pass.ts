import type { IConstruct } from 'constructs';
import { once, remember } from '../../src/core/data';
import type { Complain, Problem } from '../../src/core/finding';

/** Attaches what lowering needs to a construct, without adding to the construct's API. */
export class Role<T> {
  private readonly key: symbol;

  constructor(name: string) {
    this.key = Symbol.for(`cdk8s-waves.${name}`);
  }

  set(holder: object, value: T): T {
    Object.defineProperty(holder, this.key, { value, configurable: true });
    return value;
  }

  of(holder: unknown): T | undefined {
    return (holder as Record<symbol, T> | null | undefined)?.[this.key];
  }

  /** On the nearest scope, starting from `construct`, that has this role. */
  nearest(construct: IConstruct | undefined): T | undefined {
    return construct && (this.of(construct) ?? this.nearest(construct.node.scope));
  }
}

const CURRENT = new Role<{ pass?: Pass }>('pass');

/** One lowering of an app. Everything in it is computed once, on demand, until the app changes. */
export class Pass {
  readonly problems: Problem[] = [];
  readonly complain: Complain = (problem) => void this.problems.push(problem);
  readonly constructs = once(() => this.app.node.findAll());
  private readonly lists = new Map<object, unknown[]>();

  private constructor(readonly app: IConstruct) {}

  static of(construct: IConstruct): Pass {
    const { root } = construct.node;
    const slot = CURRENT.of(root) ?? CURRENT.set(root, {});
    slot.pass ??= new Pass(root);
    return slot.pass;
  }

  /** Call it whenever something that lowering reads has changed. */
  static invalidate(construct: IConstruct): void {
    const slot = CURRENT.of(construct.node.root);
    if (slot) slot.pass = undefined;
  }

  all<T>(role: Role<T>): readonly T[] {
    return remember(this.lists, role, () => this.constructs().flatMap((construct) => role.of(construct) ?? [])) as T[];
  }
}
