import { basename } from 'node:path';
import { defined, once } from '../base/data';
import { childPath, EMPTY_TREE, type Files, inFolder, type Modes, overlay } from '../base/tree';
import { ENGINES } from '../engines';
import type { Document } from '../kube/manifest';
import { check } from '../lint/check';
import { toFindings } from '../lint/findings';
import { onePerCause } from '../lint/shared-causes';
import type { Finding, Problem } from '../model/finding';
import { nameIn, type PendingGate } from '../model/intent';
import { textOf } from '../repository/disk';
import type { Invocation } from '../repository/invocation';
import { checkoutOptions } from '../repository/open';
import type { RepositoryOptions } from '../repository/options';
import { IndexedRepository } from '../repository/repository';
import { intentKey, type State, stateFiles } from '../repository/state';
import { ignoredOutputProblems } from './ignored-output';
import { type Destination, hasHeader, projectToStore } from './output-folder';
import { ownedFiles } from './owned-files';

/** What a compiler produced. Paths are relative to the output folder. */
export interface Compiled {
  readonly files: Files;
  readonly modes?: Modes;
  readonly state: Omit<State, 'version' | 'files'>;
  readonly problems: readonly Problem[];
  /** The documents of a file that will be written to `path`. Their positions point into the source. */
  readonly documentsOf?: (file: string, path: string) => readonly Document[] | undefined;
  /** The text of each releases.yaml that it was lowered from, by its path from the output folder. */
  readonly releaseFiles?: ReadonlyMap<string, string>;
  /** A command only wants to know what is declared, so the rules need not run. */
  readonly isOnlyDescribed?: boolean;
  /** The YAML file that a file was compiled from, relative to the repository's root. */
  readonly sourceOf?: (file: string) => string | undefined;
}

/** What an output folder should contain. */
export interface NewOutput {
  /** The folder's absolute, real path. */
  readonly output: string;
  /** They include the files of `.waves/`. */
  readonly files: Files;
  readonly modes?: Modes;
}

/** Output that has been checked, and may be swapped in if no finding is an error. */
export interface Staged extends NewOutput {
  readonly findings: readonly Finding[];
  /** A gate has the `name` of its unit if releases.yaml keeps its approvals. */
  readonly gates: readonly (PendingGate & { readonly file: string; readonly name?: string })[];
  /** Set if it was only described. Its findings are then only those of lowering, and it must not be written. */
  readonly described?: Pick<Compiled, 'state' | 'releaseFiles'>;
}

/** Makes `ignores` false for a folder, for what is in it and for the folders that lead to it. */
function exceptFolder(ignores: (path: string) => boolean, folder: string): (path: string) => boolean {
  return (path) => !`${folder}/`.startsWith(path) && !path.startsWith(`${folder}/`) && ignores(path);
}

/**
 * The repository as it would be with the compiled files in the output folder. Only those files are reported on, unless
 * `base` selects others.
 */
export function stagedRepository(
  compiled: Compiled,
  { output, root, folder: folderInRepository }: Destination,
  invocation: Invocation,
  base?: RepositoryOptions,
): IndexedRepository {
  const withoutHeader = [...compiled.files].flatMap(([file, content]) => (hasHeader(content) ? [] : file));
  const state: State = { ...compiled.state, files: withoutHeader };
  const folder = folderInRepository ?? (state.path || basename(output));
  const isOutsideRepository = folderInRepository === undefined;
  const placed = inFolder(folder, compiled.files);
  const documents = new Map<string, readonly Document[]>();
  for (const file of compiled.files.keys()) {
    const known = compiled.documentsOf?.(file, childPath(folder, file));
    if (known) documents.set(childPath(folder, file), known);
  }
  const options = base ?? checkoutOptions({ ...invocation, engines: ENGINES }, root, [folder]);
  const owned = isOutsideRepository ? [] : [...ownedFiles(output, compiled.files)];
  const stale = new Set(owned.map((file) => childPath(folder, file)));
  return new IndexedRepository({
    ...options,
    tree: overlay(isOutsideRepository ? EMPTY_TREE : options.tree, placed, stale, textOf),
    ignores: options.ignores && exceptFolder(options.ignores, folder),
    ignoresHistory: !base,
    staged: {
      folder,
      state,
      documents,
      sourceOf: compiled.sourceOf,
      releaseFiles: compiled.releaseFiles,
      isOutsideRepository,
      hasRejectedOrder: compiled.problems.some(
        ({ rule, severity }) => /^(graph|strategy)\//.test(rule) && severity !== 'warning',
      ),
    },
  });
}

/** Checks compiled files as if they were in the output folder, together with the rest of the repository. */
export function stage(compiled: Compiled, destination: Destination, invocation: Invocation): Staged {
  if (compiled.isOnlyDescribed) {
    const { files, state, releaseFiles, problems } = compiled;
    const findings = toFindings(
      problems.filter(({ isFatal }) => isFatal),
      {},
    );
    return { output: destination.output, files, findings, gates: [], described: { state, releaseFiles } };
  }
  const repository = stagedRepository(compiled, destination, invocation).settled();
  const [{ folder, state }] = repository.outputs;
  const project = state.source === undefined ? projectToStore(destination, invocation) : undefined;
  const files = new Map([...compiled.files, ...stateFiles(defined({ ...state, project }))]);
  const { findings } = check(repository, [...compiled.problems, ...ignoredOutputProblems(destination, files)], {
    isForSynth: true,
  });
  // The key of a file that is not a Kubernetes object is already its path in the output.
  const filesByKey = once(() => {
    const objects = repository.documents().filter(({ kind, file }) => kind && repository.outputOf(file));
    return new Map(objects.map((document) => [intentKey(document, document.file), document.file]));
  });
  return {
    output: destination.output,
    files,
    modes: compiled.modes,
    findings: onePerCause(findings, repository.options.engines),
    gates: Object.entries(state.objects ?? {}).flatMap(([key, { gate, releases }]) =>
      gate
        ? [
            {
              ...gate,
              file: repository.writtenIn(filesByKey().get(key) ?? childPath(folder, key)),
              name: releases && nameIn(releases.key),
            },
          ]
        : [],
    ),
  };
}
