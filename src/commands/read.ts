import { selectedUnits, unitGraphOf } from '../analysis/units';
import type { Glob } from '../base/glob';
import { anyNameGlob } from '../base/glob';
import { formatList, nearest, quote } from '../base/text';
import { ENGINES } from '../engines';
import type { Finding } from '../model/finding';
import { isAbout } from '../model/finding';
import type { Unit } from '../model/unit';
import type { UnitGraph } from '../model/unit-graph';
import type { Invocation } from '../repository/invocation';
import type { Reading } from '../repository/open';
import type { IndexedRepository } from '../repository/repository';
import { leftOut } from '../repository/unusable-documents';
import { unseenOutput } from '../synth/ignored-output';
import type { Opened } from '../synth/open-compiled';
import { openCompiled } from '../synth/open-compiled';

// Opens the repository for the commands that read one.

export interface ReadOptions extends Invocation, Pick<Reading, 'allowsMissingPaths'> {
  /** The files and folders to report on. The whole repository is still read. */
  readonly paths?: readonly string[];
  /** Globs for the names of the units to report on. */
  readonly only?: readonly string[];
  /** Text to use instead of the file with that name. */
  readonly stdin?: Reading['stdin'];
  /** Called for input that has no effect on the result, such as a file that does not parse. */
  readonly onWarning?: (message: string) => void;
}

export function nameFilterOf({ only }: Pick<ReadOptions, 'only'>): Glob {
  return only ? anyNameGlob(only) : () => true;
}

/**
 * Warns about each glob of `only` that selects nothing, because a check with such a glob always passes.
 * A glob may also match one of `findings`, which can be about something that is neither a unit nor an object.
 */
export function warnAboutUnmatchedNames(
  { only = [], onWarning }: ReadOptions,
  repositories: readonly IndexedRepository[],
  findings: readonly Finding[] = [],
): void {
  if (!onWarning || only.length === 0) return;
  const named = repositories.flatMap((repository) => [...unitGraphOf(repository).units, ...repository.documents()]);
  for (const pattern of only) {
    const matches = anyNameGlob([pattern]);
    const isUsed = named.some(({ name }) => matches(name)) || findings.some((finding) => isAbout(finding, matches));
    if (isUsed) continue;
    const near = nearest(
      pattern,
      named.map(({ name }) => name),
    );
    const suggestion = near === undefined ? '' : `; did you mean ${quote(near)}?`;
    onWarning(`--only ${quote(pattern)} matches no name in this repository, so it selects nothing${suggestion}`);
  }
}

export function readingOf({ cwd, inventory, repos, render, stdin, status, allowsMissingPaths }: ReadOptions): Reading {
  return { cwd, inventory, repos, render, stdin, status, allowsMissingPaths, engines: ENGINES };
}

/** Opens the repository without warnings, for commands whose result lists what could not be read. */
export function readQuietly(options: ReadOptions): Opened {
  return openCompiled(options.paths ?? [], readingOf(options));
}

/** A sentence for each output folder that a .gitignore hides from waves. */
export function hiddenOutputNotes(repository: IndexedRepository): string[] {
  return unseenOutput(repository).map(
    ({ subjects, reason, remedy }) => `${formatList(subjects, 3)} is left out, because ${reason}; ${remedy}`,
  );
}

/** Opens the repository, and warns about each file that is left out and each glob that selects nothing. */
export function readRepository(options: ReadOptions): IndexedRepository {
  const { repository } = readQuietly(options);
  const { onWarning } = options;
  if (onWarning) {
    const notes = [...leftOut(repository), ...repository.leftOutTemplates(), ...hiddenOutputNotes(repository)];
    for (const note of notes) onWarning(note);
  }
  warnAboutUnmatchedNames(options, [repository]);
  return repository;
}

/** The units that a command reports on, and the graph of all units. */
export function readUnits(options: ReadOptions): {
  readonly units: Unit[];
  readonly graph: UnitGraph<Unit>;
  readonly repository: IndexedRepository;
} {
  const repository = readRepository(options);
  return { units: selectedUnits(repository, nameFilterOf(options)), graph: unitGraphOf(repository), repository };
}
