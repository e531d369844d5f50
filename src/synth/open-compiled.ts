import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isWithin } from '../base/tree';
import type { Problem } from '../model/finding';
import { realPath, relativePath } from '../repository/disk';
import { openRepository, type Reading } from '../repository/open';
import type { IndexedRepository } from '../repository/repository';
import { requireReadable } from '../repository/unreadable-paths';
import { requireFollowable } from '../repository/untrusted';
import { ReleaseStore } from './release-store';
import { stagedRepository } from './staging';
import { compileSource } from './yaml-source';

/** The absolute paths of a YAML source, and of the folder that it is compiled to. */
export interface SourceAndOutput {
  readonly source: string;
  readonly output: string;
}

/** The YAML source that `waves synth` compiles without `--from`, according to waves.yaml or `.waves/`. */
export function sourceAndOutput({ root, outputs, options }: IndexedRepository): SourceAndOutput | undefined {
  const { settings, folder } = options.configuration;
  const stored = outputs.flatMap(({ folder: output, state }) =>
    state.source ? [{ source: join(root, output, state.source), output: join(root, output) }] : [],
  );
  if (settings.source === undefined) return stored[0];

  const source = realPath(resolve(folder, settings.source));
  const isCompiledByApp = outputs.some(({ folder: output, state }) =>
    state.included?.some((path) => join(root, output, path) === source),
  );
  if (isCompiledByApp) return undefined;
  const storedOutput =
    settings.output === undefined ? stored.find((pair) => pair.source === source)?.output : undefined;
  return { source, output: realPath(storedOutput ?? resolve(folder, settings.output ?? 'dist')) };
}

export interface Opened {
  readonly repository: IndexedRepository;
  /** The problems that came up while its YAML source was compiled. */
  readonly problems: readonly Problem[];
}

/** The paths in `output` that correspond to the selected paths in `source`. */
function selectionInOutput(selected: readonly string[], source: string, output: string): string[] {
  return selected.flatMap((path) => {
    if (isWithin(source, path)) return output;
    return isWithin(path, source) ? output + path.slice(source.length) : [];
  });
}

/** Opens a repository. If some of its YAML source is selected, the output is what synth would write now. */
export function openCompiled(paths: readonly string[], reading: Reading): Opened {
  const repository = openRepository(paths, reading);
  requireReadable(repository);
  const pair = sourceAndOutput(repository);
  if (!pair || !existsSync(pair.source)) return { repository: repository.settled(), problems: [] };
  for (const path of [pair.source, pair.output])
    requireFollowable(repository.root, path, 'the YAML source or its output');

  const { root, options } = repository;
  const destination = { output: pair.output, root, folder: relativePath(root, pair.output), inGit: false };
  const inOutput = selectionInOutput(options.paths, relativePath(root, pair.source), destination.folder);
  if (inOutput.length === 0) return { repository: repository.settled(), problems: [] };

  const releases = new ReleaseStore(destination);
  const compiled = releases.addTo(compileSource(pair.source, destination, reading, releases));
  const staged = stagedRepository(compiled, destination, reading, {
    ...options,
    paths: [...options.paths, ...inOutput],
  }).settled();
  return { repository: staged, problems: compiled.problems.filter(({ site }) => staged.isSelected(site.source.file)) };
}
