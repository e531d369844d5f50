import { posix } from 'node:path';
import { maskCredentials } from '../../../base/credentials';
import { cached, defined, isData, type Path, remember, sorted } from '../../../base/data';
import { type Glob, goGlob, pathspec } from '../../../base/glob';
import { quote } from '../../../base/text';
import { isWithin, parentPath, type Tree, type UnreadablePath, walk } from '../../../base/tree';
import { spend } from '../../../template/meter';
import { type Dict, fromData, strings, type Value } from '../../../template/values';
import { type Parsed, parseFirst } from '../../../yaml/read';
import { normalizeName } from '../parameters';
import type { GitGenerator, GitPattern } from '../types/application-set';
import { addValues, type Context } from './context';
import { Failure, Unknowable } from './failure';
import { flatten } from './flatten';

const indexOf = cached((tree: Tree) => {
  const unreadable: UnreadablePath[] = [];
  const entries = walk(tree, '', undefined, (error) => unreadable.push(error));
  return {
    unreadable,
    directories: entries
      .filter(({ directory, link, path }) => directory && !link && !/(^|\/)\./.test(path))
      .map(({ path }) => path),
    files: sorted(entries.filter(({ directory }) => !directory).map(({ path }) => path)),
    selections: new Map<string, string[]>(),
    contents: new Map<string, Parsed>(),
  };
});

/** Whether a pattern could match something in a folder. Only one for `files` has a `*` that crosses folders. */
function mayLookInside({ path }: GitPattern, folder: string, kind: 'directories' | 'files'): boolean {
  const fixed = parentPath(`${path}/`.replace(/[*?[].*/, ''));
  const reachesInside = kind === 'files' || path.split('/').length > folder.split('/').length;
  return reachesInside && (isWithin(folder, fixed) || isWithin(fixed, folder));
}

function select(
  tree: Tree,
  kind: 'directories' | 'files',
  patterns: readonly GitPattern[],
  compile: (pattern: string, index: number) => Glob,
): string[] {
  const index = indexOf(tree);
  return remember(index.selections, JSON.stringify([kind, patterns]), () => {
    const hidden = index.unreadable.find(({ path }) => patterns.some((pattern) => mayLookInside(pattern, path, kind)));
    if (hidden) throw hidden;
    spend((index[kind].length * patterns.length) / 8);
    const globs = patterns.map(({ path, exclude = false }, at) => ({ exclude, matches: compile(path, at) }));
    const any = (path: string, exclude: boolean): boolean =>
      globs.some((glob) => glob.exclude === exclude && glob.matches(path));
    return index[kind].filter((path) => any(path, false) && !any(path, true));
  });
}

/** Adds the `path` parameters, over any of the same name. */
function withPath(
  parameters: Dict,
  directory: string,
  filename: string | undefined,
  prefix: string | undefined,
  go: boolean,
): Dict {
  const basename = posix.basename(directory);
  const names = Object.entries(
    defined({
      basename,
      basenameNormalized: normalizeName(basename),
      filename,
      filenameNormalized: filename && normalizeName(filename),
    }),
  );
  const segments = directory.split('/');
  if (go) {
    const path = new Map<string, Value>([['path', directory], ['segments', strings(segments)], ...names]);
    return parameters.set(prefix || 'path', prefix ? new Map([['path', path]]) : path);
  }
  const key = prefix ? `${prefix}.path` : 'path';
  for (const [name, value] of names) parameters.set(`${key}.${name}`, value);
  for (const [index, segment] of segments.entries()) parameters.set(`${key}[${index}]`, segment);
  return parameters.set(key, directory);
}

function objectsIn(tree: Tree, file: string, path: Path): Dict[] {
  const { value, fault } = remember(indexOf(tree).contents, file, () => parseFirst(tree.read(file) ?? ''));
  if (fault)
    throw new Failure(
      `${file}:${fault.line}:${fault.column} is not valid YAML or JSON: ${fault.message}`,
      path,
      fault.limit ? 'limit' : undefined,
    );
  const objects = Array.isArray(value) ? value : [value];
  if (!objects.every((item) => item === null || isData(item)))
    throw new Failure(`${file} must hold a map, or a list of maps`, path);
  return objects.map((item) => fromData(item ?? {}) as Dict);
}

export function gitParameters(generator: GitGenerator, path: Path, context: Context): Dict[] {
  const { repoURL, directories = [], files = [], pathParamPrefix, values } = generator;
  const { go } = context.templater;
  if (directories.length + files.length === 0)
    throw new Failure('a git generator needs `directories` or `files`', path);
  const tree = context.checkout(repoURL);
  const url = maskCredentials(repoURL);
  if (!tree)
    throw new Unknowable({
      reason: `the repository ${url} is not here`,
      remedy: `pass --repo ${url}=DIR, or set \`repos\` in waves.yaml`,
    });
  context.basis.add('checkout');
  const filePattern = (pattern: string, index: number): Glob => {
    const clean = posix.normalize(pattern);
    if (pattern === '' || /^(\/|\.\.($|\/))/.test(clean))
      throw new Failure(`the path ${quote(pattern)} is outside the repository`, [...path, 'files', index, 'path']);
    return pathspec(clean === './' ? '.' : clean);
  };
  const sets =
    directories.length > 0
      ? select(tree, 'directories', directories, goGlob).map((directory) =>
          withPath(new Map(), directory, undefined, pathParamPrefix, go),
        )
      : select(tree, 'files', files, filePattern).flatMap((file) =>
          objectsIn(tree, file, [...path, 'files']).map((own) =>
            withPath(go ? own : flatten(own), posix.dirname(file), posix.basename(file), pathParamPrefix, go),
          ),
        );
  return addValues(sets, values, path, context);
}
