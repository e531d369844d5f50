import type { IConstruct } from 'constructs';
import { once, remember } from '../../src/base/data';
import type { Source } from '../../src/base/position';
import type { Complain, Problem } from '../../src/model/finding';
import { Declaration } from './declaration';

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

/** An error of lowering means that the manifest is wrong, so `suppress` hides only warnings and info. */
function isSuppressed({ rule, severity = 'error' }: Problem, sources: readonly Source[]): boolean {
  return severity !== 'error' && sources.some((source) => source instanceof Declaration && source.suppress?.[rule]);
}

/** One lowering of an app. Everything in it is computed once, on demand, until the app changes. */
export class Pass {
  readonly problems: Problem[] = [];
  readonly complain: Complain = (problem) => {
    const sites = [problem.site, ...(problem.related ?? []).map(({ site }) => site)];
    const sources = sites.map(({ source }) => source);
    if (!isSuppressed(problem, sources)) this.problems.push(problem);
  };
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

  /** Makes each call of `method` count as a change to the app. */
  static invalidateOn<K extends string>(
    construct: IConstruct,
    target: Record<K, (...values: never[]) => unknown>,
    method: K,
    isChange: (...values: never[]) => boolean = () => true,
  ): void {
    const original = target[method];
    target[method] = (...values) => {
      if (isChange(...values)) Pass.invalidate(construct);
      return original.apply(target, values);
    };
  }

  /** For lowering one construct, whose `suppress` also covers what is reported at a strategy that it shares. */
  complainFor(declaration: Declaration): Complain {
    return (problem) => {
      if (!isSuppressed(problem, [declaration])) this.complain(problem);
    };
  }

  all<T>(role: Role<T>): readonly T[] {
    return remember(this.lists, role, () => this.constructs().flatMap((construct) => role.of(construct) ?? [])) as T[];
  }
}

const compiling = new WeakSet<IConstruct>();

/** Compiling makes cdk8s validate the app and ask for its objects, which must not start another check. */
export function whileCompiling<T>(app: IConstruct, work: () => T): T {
  compiling.add(app);
  try {
    return work();
  } finally {
    compiling.delete(app);
  }
}

export function isCompiling(app: IConstruct): boolean {
  return compiling.has(app);
}
