import { once, type Path } from '../../../base/data';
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
import { compileTree } from './template-tree';
import type { Render } from './templater';

/** The generators whose result waves cannot compute, and the reason for each. */
const REMOTE_GENERATORS = {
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

/** The types that one entry of `generators` sets. It usually sets exactly one. */
export function typesOf(generator: Generator): GeneratorType[] {
  return TYPES.filter((type) => generator[type]);
}

export function checkApplicationLimit(amount: number, path: Path): void {
  if (amount > LIMITS.applications)
    throw new Failure(`the set generates more than the limit of ${LIMITS.applications} Applications`, path, {
      kind: 'limit',
    });
}

/** The parameter sets of a remote generator, from the `samples` in waves.yaml. */
function sampleParameters(
  type: keyof typeof REMOTE_GENERATORS,
  generator: Generator,
  path: Path,
  context: Context,
): Dict[] {
  const samples = context.samples[type];
  if (!samples)
    throw new Unknowable({
      reason: `its ${type} generator ${REMOTE_GENERATORS[type]}`,
      remedy: 'give it sample parameters under `samples` in waves.yaml',
    });
  context.basis.add('samples');
  const sets = samples.map((sample) => fromData(sample) as Dict);
  return addValues(context.templater.goTemplate ? sets : sets.map(flatten), generator[type]?.values, path, context);
}

const isMatrixOrMerge = (key: unknown): boolean => key === 'matrix' || key === 'merge';

/** Whether a path inside a generator leads to an entry of its `values`, or of the `values` of a generator in it. */
function isValuesEntry(path: Path): boolean {
  const [type, field] = path;
  if (isMatrixOrMerge(type)) return field === 'generators' && isValuesEntry(path.slice(3));
  return field === 'values' && path.length === 3;
}

/** Returns the text unrendered if it needs a parameter that does not exist. */
function keepingTextIfMissing(render: Render<string>, text: string): Render<string> {
  return (parameters) => {
    try {
      return render(parameters);
    } catch (error) {
      const kind = error instanceof Failure ? error.details.kind : undefined;
      if (kind === 'missing-key' || kind === 'not-a-map') return text;
      throw error;
    }
  };
}

/**
 * The second child of a matrix is itself a template, including every generator in it. An entry of `values` that needs
 * a parameter which the first child does not have stays as it is written, and is rendered later.
 */
function compileSecondChild(child: Generator, childPath: Path, { templater }: Context): Render<unknown> {
  return compileTree(child, undefined, childPath, (text, path, isKey) => {
    const pathInChild = path.slice(childPath.length);
    // The controller removes the template of a nested matrix or merge before it renders anything.
    if (isMatrixOrMerge(pathInChild[0]) && pathInChild[1] === 'template') return undefined;
    if (!isValuesEntry(pathInChild)) return templater.compile(text, path);
    if (isKey) return undefined;
    const render = templater.compile(text, path, 'error');
    return render && keepingTextIfMissing(render, text);
  });
}

/** The parameter sets of a child of a matrix or merge. `depth` is the number of those that are around it. */
function childParameters(child: Generator, path: Path, depth: number, context: Context): Dict[] {
  const types = typesOf(child);
  const allowedTypes = depth < 2 ? types : types.filter((type) => !isMatrixOrMerge(type));
  if (allowedTypes.length === 1) return generate(child, allowedTypes[0], path, context, depth);
  if (allowedTypes.length === 0 && types.length > 0) {
    throw new Failure('a matrix or merge may nest only one level deep', path);
  }
  throw new Failure('a child of a matrix or merge must contain exactly one generator', path);
}

/** Combines a parameter set of a matrix's first child with one of its second child. */
function combine(first: Dict, second: Dict, path: Path, { templater }: Context): Dict {
  spend(first.size + second.size);
  if (templater.goTemplate) return mergeInto(new Map(second), first, true);
  const result = new Map<string, string>();
  for (const [key, value] of first) result.set(key, textOf(value));
  for (const [key, value] of second) {
    const text = textOf(value);
    if (result.has(key) && result.get(key) !== text) {
      throw new Failure(`both children of the matrix set ${quote(key)}, to different values`, path, { names: [key] });
    }
    result.set(key, text);
  }
  return result;
}

function matrixParameters({ generators }: MatrixGenerator, path: Path, depth: number, context: Context): Dict[] {
  if (generators.length !== 2) {
    throw new Failure(`a matrix takes exactly two generators, but this one has ${generators.length}`, path);
  }
  const [first, second] = generators;
  const secondPath = [...path, 'generators', 1];
  const secondTemplate = once(() => compileSecondChild(second, secondPath, context));
  const renderSecond = (row: Dict): Generator => {
    if (row.size === 0) return second;
    const render = secondTemplate();
    // The post selector is used as it is written.
    return { ...(render(row) as Generator), selector: second.selector };
  };

  const sets: Dict[] = [];
  const rows = childParameters(first, [...path, 'generators', 0], depth + 1, context);
  for (const row of rows) {
    const columns = childParameters(renderSecond(row), secondPath, depth + 1, context);
    for (const column of columns) sets.push(combine(row, column, path, context));
    checkApplicationLimit(sets.length, path);
  }
  return sets;
}

/** Indexes the parameter sets of a merge's child, which is at `path`, by their values for the merge keys. */
function indexByMergeKeys(sets: Dict[], mergeKeys: readonly string[], path: Path, context: Context): Map<string, Dict> {
  const byKey = new Map<string, Dict>();
  for (const parameters of sets) {
    const keyValues: Dict = new Map(mergeKeys.map((name) => [name, parameters.get(name)]));
    const key = jsonOf(keyValues);
    if (byKey.has(key)) {
      const hasNestedKey = context.templater.goTemplate && mergeKeys.some((name) => name.includes('.'));
      const hint = hasNestedKey ? '; with goTemplate a merge key cannot be nested' : '';
      throw new Failure(`two parameter sets of one child of the merge have the key ${key}${hint}`, path);
    }
    byKey.set(key, parameters);
  }
  return byKey;
}

function applyOverride(parameters: Dict, override: Dict, { templater }: Context): void {
  if (templater.goTemplate) {
    mergeInto(parameters, override, true);
  } else {
    for (const [name, value] of override) parameters.set(name, value);
  }
}

function mergeParameters(
  { generators, mergeKeys }: MergeGenerator,
  path: Path,
  depth: number,
  context: Context,
): Dict[] {
  if (generators.length < 2 || mergeKeys.length === 0) {
    throw new Failure('a merge needs at least two generators and one merge key', path);
  }
  const children = generators.map((child, index) => {
    const childPath = [...path, 'generators', index];
    const sets = childParameters(child, childPath, depth + 1, context);
    return indexByMergeKeys(sets, mergeKeys, childPath, context);
  });
  const [base, ...laterChildren] = children;
  for (const overrides of laterChildren) {
    for (const [key, override] of overrides) {
      const parameters = base.get(key);
      if (parameters) applyOverride(parameters, override, context);
    }
  }
  return [...base.values()];
}

function parametersBeforeSelector(
  generator: Generator,
  type: GeneratorType,
  path: Path,
  context: Context,
  depth: number,
): Dict[] {
  if (type === 'list') return listParameters(generator.list ?? {}, path, context);
  if (type === 'clusters') return clusterParameters(generator.clusters ?? {}, path, context);
  if (type === 'git') return generator.git ? gitParameters(generator.git, path, context) : [];
  if (type === 'matrix') return generator.matrix ? matrixParameters(generator.matrix, path, depth, context) : [];
  if (type === 'merge') return generator.merge ? mergeParameters(generator.merge, path, depth, context) : [];
  return sampleParameters(type, generator, path, context);
}

/** The parameter sets of one generator, after its post selector. */
export function generate(generator: Generator, type: GeneratorType, path: Path, context: Context, depth = 0): Dict[] {
  const [fault] = selectorFaults(generator.selector, 'any');
  if (fault) throw new Failure(`the post selector is invalid: ${fault.message}`, [...path, 'selector', ...fault.path]);
  const sets = parametersBeforeSelector(generator, type, [...path, type], context, depth);
  const requirements = requirementsOf(generator.selector);
  if (requirements.length === 0) return sets;
  return sets.filter((parameters) => {
    const flat = flatten(parameters);
    return requirements.every((item) => holds(item, flat.get(item.key)));
  });
}
