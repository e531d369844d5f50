import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isWithin } from '../base/tree';
import type { Problem } from '../model/finding';
import { realPath, relativePath } from '../repository/disk';
import { openRepository, type Reading } from '../repository/open';
import type { IndexedRepository } from '../repository/repository';
import { requireReadable } from '../repository/unreadable-paths';

/** The YAML source that `synth` compiles by itself, and where it goes; both absolute. */
export function sourceAndOutput({
  root,
  outputs,
  options: { configuration },
}: IndexedRepository): { source: string; output: string } | undefined {
  const { settings, folder } = configuration;
  const stored = outputs.flatMap(({ folder: output, state }) =>
    state.source ? [{ source: join(root, output, state.source), output: join(root, output) }] : [],
  );
  if (settings.source === undefined) return stored[0];
  const source = realPath(resolve(folder, settings.source));
  const isIncluded = outputs.some(({ folder: output, state }) =>
    state.included?.some((path) => join(root, output, path) === source),
  );
  const output =
    settings.output === undefined
      ? stored.find((pair) => pair.source === source)?.output
      : resolve(folder, settings.output);
  return isIncluded ? undefined : { source, output: realPath(output ?? resolve(folder, 'dist')) };
}

export interface Opened {
  readonly repository: IndexedRepository;
  /** From compiling its YAML source. */
  readonly problems: readonly Problem[];
}

/** A repository in which a selected YAML source stands compiled, as synth would write it now. */
export function openCompiled(paths: readonly string[], reading: Reading): Opened {
  const repository = openRepository(paths, reading);
  requireReadable(repository);
  const pair = sourceAndOutput(repository);
  const { root, options } = repository;
  const source = pair && relativePath(root, pair.source);
  if (
    !pair ||
    source === undefined ||
    !existsSync(pair.source) ||
    !options.paths.some((path) => isWithin(path, source) || isWithin(source, path))
  )
    return { repository, problems: [] };
  const { compileSource } = require('./yaml-source') as typeof import('./yaml-source');
  const { stagedRepository } = require('./staging') as typeof import('./staging');
  const destination = { output: pair.output, root, folder: relativePath(root, pair.output), inGit: false };
  const compiled = compileSource(pair.source, destination, reading);
  const mirrored = options.paths.flatMap((path) =>
    isWithin(source, path)
      ? destination.folder
      : isWithin(path, source)
        ? destination.folder + path.slice(source.length)
        : [],
  );
  const staged = stagedRepository(compiled, destination, reading, {
    ...options,
    paths: [...options.paths, ...mirrored],
  });
  return { repository: staged, problems: compiled.problems.filter(({ site }) => staged.isSelected(site.source.file)) };
}
