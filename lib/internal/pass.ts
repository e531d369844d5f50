import type { IConstruct } from 'constructs';
import { once, remember } from '../../src/base/data';
import type { Source } from '../../src/base/position';
import type { Complain, Problem } from '../../src/model/finding';
import { Declaration } from './declaration';

/** Attaches data that lowering needs to a construct, without adding to the construct's public API. */
export class Role<T> {
  private readonly key: symbol;

  constructor(name: string) {
    this.key = Symbol.for(`cdk8s-waves.${name}`);
  }

  set(owner: object, value: T): T {
    Object.defineProperty(owner, this.key, { value, configurable: true });
    return value;
  }

  of(owner: unknown): T | undefined {
    return (owner as Record<symbol, T> | null | undefined)?.[this.key];
  }

  /** The data of `construct`, or of the nearest scope above it that has this role. */
  nearest(construct: IConstruct | undefined): T | undefined {
    if (!construct) return undefined;
    return this.of(construct) ?? this.nearest(construct.node.scope);
  }
}

const CURRENT_PASS = new Role<{ pass?: Pass }>('pass');

/** An error in lowering means that the manifest is wrong, so `suppress` hides only warnings and info. */
function isSuppressed({ rule, severity = 'error' }: Problem, sources: readonly Source[]): boolean {
  if (severity === 'error') return false;
  return sources.some((source) => source instanceof Declaration && source.suppress?.[rule]);
}

/** One lowering of an app to manifests. Each result is computed on demand, and is kept until the app changes. */
export class Pass {
  readonly problems: Problem[] = [];
  /** Records a problem, unless a construct that it points at suppresses it. */
  readonly report: Complain = (problem) => {
    const relatedSources = (problem.related ?? []).map(({ site }) => site.source);
    if (!isSuppressed(problem, [problem.site.source, ...relatedSources])) this.problems.push(problem);
  };
  readonly constructs = once(() => this.app.node.findAll());
  private readonly valuesByRole = new Map<object, unknown[]>();

  private constructor(readonly app: IConstruct) {}

  /** The current pass of the app that contains `construct`. */
  static of(construct: IConstruct): Pass {
    const { root } = construct.node;
    const current = CURRENT_PASS.of(root) ?? CURRENT_PASS.set(root, {});
    current.pass ??= new Pass(root);
    return current.pass;
  }

  /** Discards the current pass. Call it whenever something that lowering reads has changed. */
  static invalidate(construct: IConstruct): void {
    const current = CURRENT_PASS.of(construct.node.root);
    if (current) current.pass = undefined;
  }

  /** Makes each call of `target[method]` discard the current pass, unless `isChange` refuses its arguments. */
  static invalidateOn<K extends string>(
    construct: IConstruct,
    target: Record<K, (...values: never[]) => unknown>,
    method: K,
    isChange?: (...values: never[]) => boolean,
  ): void {
    const original = target[method];
    target[method] = (...values) => {
      if (!isChange || isChange(...values)) Pass.invalidate(construct);
      return original.apply(target, values);
    };
  }

  /** Like `report`, but the `suppress` of one construct also covers problems that point at its shared strategy. */
  reporterFor(declaration: Declaration): Complain {
    return (problem) => {
      if (!isSuppressed(problem, [declaration])) this.report(problem);
    };
  }

  /** The data of every construct in the app that has `role`. */
  all<T>(role: Role<T>): readonly T[] {
    const collect = (): T[] => {
      const values = this.constructs().map((construct) => role.of(construct));
      return values.filter((value) => value !== undefined && value !== null).flat() as T[];
    };
    return remember(this.valuesByRole, role, collect) as T[];
  }
}

const compiling = new WeakSet<IConstruct>();

/** Marks the app while `work` runs. Compiling makes cdk8s validate the app, which must not start a second compile. */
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
