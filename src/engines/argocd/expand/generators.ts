import type { Path } from '../../../base/data';
import { LIMITS } from '../../../base/limits';
import { quote } from '../../../base/text';
import { holds, requirementsOf, selectorFaults } from '../../../kube/selector';
import { textOf } from '../../../template/format';
import { jsonOf } from '../../../template/functions/encoding';
import { mergeInto } from '../../../template/merge';
import { spend } from '../../../template/meter';
import { type Dict, fromData } from '../../../template/values';
import type { Generator, MatrixGenerator, MergeGenerator } from '../types/application-set';
import { clusterParameters } from './clusters';
import { addValues, type Context } from './context';
import { Failure, Unknowable } from './failure';
import { flatten } from './flatten';
import { gitParameters } from './git';
import { listParameters } from './list';
import { compileTree, type Render } from './templater';

const REMOTE = {
  scmProvider: 'asks a Git host',
  pullRequest: 'asks a Git host',
  plugin: 'calls a service',
  clusterDecisionResource: "reads a live resource's status",
};
const TYPES = [
  'list',
  'clusters',
  'git',
  'scmProvider',
  'clusterDecisionResource',
  'pullRequest',
  'matrix',
  'merge',
  'plugin',
] as const;

export type GeneratorType = (typeof TYPES)[number];

export function typesOf(generator: Generator): GeneratorType[] {
  return TYPES.filter((type) => generator[type]);
}

export function refuseMoreThanLimit(amount: number, path: Path): void {
  if (amount > LIMITS.applications)
    throw new Failure(`the set generates more than the limit of ${LIMITS.applications} Applications`, path, 'limit');
}

function sampled(type: keyof typeof REMOTE, generator: Generator, path: Path, context: Context): Dict[] {
  const samples = context.samples[type];
  if (!samples)
    throw new Unknowable({
      reason: `its ${type} generator ${REMOTE[type]}`,
      remedy: `give it sample parameters under \`samples\` in waves.yaml`,
    });
  context.basis.add('samples');
  const sets = samples.map((sample) => fromData(sample) as Dict);
  return addValues(context.templater.go ? sets : sets.map(flatten), generator[type]?.values, path, context);
}

const isCombination = (key: unknown): boolean => key === 'matrix' || key === 'merge';

/** Whether a path inside a generator leads to an entry of its `values`, or of the `values` of a generator in it. */
function isValuesEntry(path: Path): boolean {
  const [type, field] = path;
  if (isCombination(type)) return field === 'generators' && isValuesEntry(path.slice(3));
  return field === 'values' && path.length === 3;
}

/**
 * The second child of a matrix is itself a template, with every generator in it. An entry of `values` that needs
 * a parameter which the first child lacks stays as it is written, and is rendered later.
 */
function compileChild(child: Generator, path: Path, { templater }: Context): Render<unknown> {
  return compileTree(child, undefined, path, (text, at, isKey) => {
    const inside = at.slice(path.length);
    // The controller drops the template of a nested matrix or merge before it renders anything.
    if (isCombination(inside[0]) && inside[1] === 'template') return undefined;
    const isValue = isValuesEntry(inside);
    const render = isValue && isKey ? undefined : templater.text(text, at, isValue ? 'error' : undefined);
    if (!render || !isValue) return render;
    return (parameters) => {
      try {
        return render(parameters);
      } catch (error) {
        if (error instanceof Failure && error.kind === 'missing-key') return text;
        throw error;
      }
    };
  });
}

function childParameters(child: Generator, path: Path, depth: number, context: Context): Dict[] {
  const types = typesOf(child).filter((type) => depth < 2 || !isCombination(type));
  if (types.length === 1) return generate(child, types[0], path, context, depth);
  const nested = types.length === 0 && typesOf(child).length > 0;
  throw new Failure(
    nested
      ? 'a matrix or merge may nest only one level deep'
      : 'a child of a matrix or merge must hold exactly one generator',
    path,
  );
}

function combine(first: Dict, second: Dict, path: Path, { templater }: Context): Dict {
  spend(first.size + second.size);
  if (templater.go) return mergeInto(new Map(second), first, true);
  const result = new Map([...first].map(([key, value]) => [key, textOf(value)]));
  for (const [key, value] of second) {
    if ((result.get(key) ?? textOf(value)) !== textOf(value))
      throw new Failure(`both children of the matrix set ${quote(key)}, to different values`, path);
    result.set(key, textOf(value));
  }
  return result;
}

function matrix({ generators }: MatrixGenerator, path: Path, depth: number, context: Context): Dict[] {
  if (generators.length !== 2)
    throw new Failure(`a matrix takes exactly two generators, and has ${generators.length}`, path);
  const second = [...path, 'generators', 1];
  const sets: Dict[] = [];
  let render: Render<unknown> | undefined;
  for (const row of childParameters(generators[0], [...path, 'generators', 0], depth + 1, context)) {
    if (row.size > 0) render ??= compileChild(generators[1], second, context);
    const child =
      render && row.size > 0 ? { ...(render(row) as Generator), selector: generators[1].selector } : generators[1];
    for (const column of childParameters(child, second, depth + 1, context))
      sets.push(combine(row, column, path, context));
    refuseMoreThanLimit(sets.length, path);
  }
  return sets;
}

function merge({ generators, mergeKeys }: MergeGenerator, path: Path, depth: number, context: Context): Dict[] {
  if (generators.length < 2 || mergeKeys.length === 0)
    throw new Failure('a merge needs at least two generators and one merge key', path);
  const [base, ...overrides] = generators.map((child, index) => {
    const byKey = new Map<string, Dict>();
    for (const parameters of childParameters(child, [...path, 'generators', index], depth + 1, context)) {
      const key = jsonOf(new Map(mergeKeys.map((name) => [name, parameters.get(name)])));
      const hint =
        context.templater.go && mergeKeys.some((name) => name.includes('.'))
          ? '; with goTemplate a merge key cannot be nested'
          : '';
      if (byKey.has(key))
        throw new Failure(`two parameter sets of one child of the merge have the key ${key}${hint}`, [
          ...path,
          'generators',
          index,
        ]);
      byKey.set(key, parameters);
    }
    return byKey;
  });
  for (const [key, override] of overrides.flatMap((sets) => [...sets])) {
    const parameters = base.get(key);
    if (parameters && context.templater.go) mergeInto(parameters, override, true);
    else for (const [name, value] of override) parameters?.set(name, value);
  }
  return [...base.values()];
}

function unfiltered(generator: Generator, type: GeneratorType, path: Path, context: Context, depth: number): Dict[] {
  if (type === 'list') return listParameters(generator.list ?? {}, path, context);
  if (type === 'clusters') return clusterParameters(generator.clusters ?? {}, path, context);
  if (type === 'git') return generator.git ? gitParameters(generator.git, path, context) : [];
  if (type === 'matrix') return generator.matrix ? matrix(generator.matrix, path, depth, context) : [];
  if (type === 'merge') return generator.merge ? merge(generator.merge, path, depth, context) : [];
  return sampled(type, generator, path, context);
}

/** The parameter sets of one generator, after its post selector. */
export function generate(generator: Generator, type: GeneratorType, path: Path, context: Context, depth = 0): Dict[] {
  const [fault] = selectorFaults(generator.selector, 'any');
  if (fault) throw new Failure(`the post selector is invalid: ${fault.message}`, [...path, 'selector', ...fault.path]);
  const sets = unfiltered(generator, type, [...path, type], context, depth);
  const requirements = requirementsOf(generator.selector);
  if (requirements.length === 0) return sets;
  return sets.filter((parameters) => {
    const flat = flatten(parameters);
    return requirements.every((item) => holds(item, flat.get(item.key)));
  });
}
