import { posix } from 'node:path';
import { maskCredentials } from '../../../base/credentials';
import { cached, isData, type Path, remember, sorted } from '../../../base/data';
import { type Glob, goGlob, pathspec } from '../../../base/glob';
import { quote } from '../../../base/text';
import { isWithin, parentPath, type Tree, type UnreadablePath, walk } from '../../../base/tree';
import { hasPlaceholder } from '../../../kube/placeholders';
import { PLACEHOLDER_URL } from '../../../model/rendering';
import { spend } from '../../../template/meter';
import { type Dict, fromData, stringList, type Value } from '../../../template/values';
import type { Parsed } from '../../../yaml/chunk';
import { parseFirst } from '../../../yaml/read';
import { normalizeName } from '../parameters';
import type { GitGenerator, GitPattern } from '../types/application-set';
import { addValues, type Context } from './context';
import { Failure, Unknowable } from './failure';
import { flatten } from './flatten';

/** The field of a git generator that lists its patterns. */
type PatternKind = 'directories' | 'files';

const isHidden = (path: string): boolean => /(^|\/)\./.test(path);

/** The paths in a checkout, and caches for what generators have already selected and parsed in it. */
const indexOf = cached((tree: Tree) => {
  const unreadable: UnreadablePath[] = [];
  const entries = walk(tree, '', undefined, (error) => unreadable.push(error));
  const directories = entries.filter(({ directory, link, path }) => directory && !link && !isHidden(path));
  const files = entries.filter(({ directory }) => !directory);
  return {
    unreadable,
    directories: directories.map(({ path }) => path),
    files: sorted(files.map(({ path }) => path)),
    selections: new Map<string, string[]>(),
    contents: new Map<string, Parsed>(),
  };
});

/** Whether a pattern could match something in a folder. A `*` matches a `/` only in a pattern for `files`. */
function mayMatchInside({ path }: GitPattern, folder: string, kind: PatternKind): boolean {
  const isDeepEnough = kind === 'files' || path.split('/').length > folder.split('/').length;
  if (!isDeepEnough) return false;
  const folderBeforeWildcard = parentPath(`${path}/`.replace(/[*?[].*/, ''));
  return isWithin(folder, folderBeforeWildcard) || isWithin(folderBeforeWildcard, folder);
}

/** The paths that a pattern includes and no pattern excludes. Throws if they may be in a folder that cannot be read. */
function selectPaths(
  tree: Tree,
  kind: PatternKind,
  patterns: readonly GitPattern[],
  compile: (pattern: string, index: number) => Glob,
): string[] {
  const index = indexOf(tree);
  return remember(index.selections, JSON.stringify([kind, patterns]), () => {
    for (const error of index.unreadable) {
      if (patterns.some((pattern) => mayMatchInside(pattern, error.path, kind))) throw error;
    }
    spend((index[kind].length * patterns.length) / 8);
    const included: Glob[] = [];
    const excluded: Glob[] = [];
    for (const [position, { path, exclude }] of patterns.entries()) {
      const glob = compile(path, position);
      if (exclude) excluded.push(glob);
      else included.push(glob);
    }
    return index[kind].filter((path) => included.some((glob) => glob(path)) && !excluded.some((glob) => glob(path)));
  });
}

/** Adds the `path` parameters. They replace any parameters with the same names. */
function addPathParameters(
  parameters: Dict,
  directory: string,
  filename: string | undefined,
  prefix: string | undefined,
  goTemplate: boolean,
): Dict {
  const basename = posix.basename(directory);
  const names = new Map<string, string>();
  names.set('basename', basename);
  names.set('basenameNormalized', normalizeName(basename));
  if (filename !== undefined) {
    names.set('filename', filename);
    names.set('filenameNormalized', normalizeName(filename));
  }
  const segments = directory.split('/');
  if (goTemplate) {
    const path = new Map<string, Value>([['path', directory], ['segments', stringList(segments)], ...names]);
    if (prefix) return parameters.set(prefix, new Map([['path', path]]));
    return parameters.set('path', path);
  }
  const key = prefix ? `${prefix}.path` : 'path';
  for (const [name, value] of names) parameters.set(`${key}.${name}`, value);
  for (const [index, segment] of segments.entries()) parameters.set(`${key}[${index}]`, segment);
  return parameters.set(key, directory);
}

/** The parameter sets in a file. `path` is the field of the set at which a failure is reported. */
function readParameterSets(tree: Tree, file: string, path: Path): Dict[] {
  const { value, fault } = remember(indexOf(tree).contents, file, () => parseFirst(tree.read(file) ?? ''));
  if (fault) {
    const message = `${file}:${fault.line}:${fault.column} is not valid YAML or JSON: ${fault.message}`;
    throw new Failure(message, path, { kind: fault.limit ? 'limit' : undefined });
  }
  const objects = Array.isArray(value) ? value : [value];
  if (!objects.every((item) => item === null || isData(item))) {
    throw new Failure(`${file} must contain a map, or a list of maps`, path);
  }
  return objects.map((item) => fromData(item ?? {}) as Dict);
}

function compileFilePattern(pattern: string, path: Path): Glob {
  const normalized = posix.normalize(pattern);
  const isOutside = normalized.startsWith('/') || isWithin(normalized, '..');
  if (pattern === '' || isOutside) throw new Failure(`the path ${quote(pattern)} is outside the repository`, path);
  return pathspec(normalized === './' ? '.' : normalized);
}

function directoryParameters(tree: Tree, generator: GitGenerator, goTemplate: boolean): Dict[] {
  const { directories = [], pathParamPrefix } = generator;
  const selected = selectPaths(tree, 'directories', directories, goGlob);
  return selected.map((directory) => addPathParameters(new Map(), directory, undefined, pathParamPrefix, goTemplate));
}

function fileParameters(tree: Tree, generator: GitGenerator, path: Path, goTemplate: boolean): Dict[] {
  const { files = [], pathParamPrefix } = generator;
  const compile = (pattern: string, index: number): Glob =>
    compileFilePattern(pattern, [...path, 'files', index, 'path']);
  return selectPaths(tree, 'files', files, compile).flatMap((file) => {
    const sets = readParameterSets(tree, file, [...path, 'files']);
    return sets.map((nested) => {
      const parameters = goTemplate ? nested : flatten(nested);
      return addPathParameters(parameters, posix.dirname(file), posix.basename(file), pathParamPrefix, goTemplate);
    });
  });
}

export function gitParameters(generator: GitGenerator, path: Path, context: Context): Dict[] {
  const { repoURL, directories = [], files = [], values } = generator;
  const { goTemplate } = context.templater;
  if (directories.length === 0 && files.length === 0) {
    throw new Failure('a git generator needs `directories` or `files`', path);
  }
  const tree = context.checkout(repoURL, generator.revision || 'HEAD');
  if (!tree) {
    if (hasPlaceholder(repoURL, true)) throw new Unknowable(PLACEHOLDER_URL);
    const url = maskCredentials(repoURL);
    throw new Unknowable({
      reason: `the repository ${url} is not here`,
      remedy: `run \`waves fetch\`, pass --repo ${url}=DIR, or set \`repos\` in waves.yaml`,
    });
  }
  context.basis.add('checkout');
  const sets =
    directories.length > 0
      ? directoryParameters(tree, generator, goTemplate)
      : fileParameters(tree, generator, path, goTemplate);
  return addValues(sets, values, path, context);
}
