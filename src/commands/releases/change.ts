// What the commands that write releases.yaml have in common: learn what is declared, decide, and run synth.

import { join } from 'node:path';
import { type Circumstances, Draft } from '../../analysis/releases/outcome';
import { unitGraphOf } from '../../analysis/units';
import { groupBy, once, unique } from '../../base/data';
import { InputError } from '../../base/errors';
import { quote } from '../../base/text';
import { joinPath } from '../../base/tree';
import { ENGINES } from '../../engines';
import { hasErrors } from '../../model/finding';
import { sharesNamespace } from '../../model/inventory';
import { isResolvedRevision } from '../../model/release-tracks';
import { isReleased, type ReleasedUnit } from '../../model/releasing';
import type { ReleaseChange } from '../../output/releases-text';
import { realPath } from '../../repository/disk';
import { openRepository } from '../../repository/open';
import { parseReleases, releasesText } from '../../repository/releases-file';
import type { IndexedRepository } from '../../repository/repository';
import { currentRequest } from '../../synth/handover';
import { destinationOf } from '../../synth/output-folder';
import { type FileEdit, writeWithOutput } from '../../synth/releases-swap';
import { type Staged, stagedRepository } from '../../synth/staging';
import { circumstancesOf, type LiveOptions, readLive } from '../live';
import { type SynthOptions, stageOutput, unwrittenOutcome } from '../synth';
import { selectUnits } from './select';

export interface ChangeOptions extends LiveOptions, Pick<SynthOptions, 'from' | 'output'> {
  /** Names or globs of units, or `STACK/COMPONENT`. */
  readonly names?: readonly string[];
  /** The commit or version that a branch or a range stands for. */
  readonly revision?: string;
  /** Only says what it would do. Synth does not run, and nothing is written. */
  readonly dryRun?: boolean;
}

/** One command's part. */
export interface Change {
  /** Edits the drafts. It may throw, and then nothing is written. */
  decide(drafts: readonly Draft[]): void;
  /** It works on units that releases.yaml lacks, and drops the entries that no unit uses. */
  readonly isInit?: boolean;
  /** Throws if the units of the new output are not as they should be. */
  verify?(units: readonly ReleasedUnit[], circumstances: Circumstances): void;
}

/** The units with releases in some output that has not been written. */
function readDescribed(
  staged: Staged,
  options: ChangeOptions,
): { repository: IndexedRepository; units: ReleasedUnit[] } {
  const compiled = { files: staged.files, state: {}, ...staged.described, problems: [] };
  const repository = stagedRepository(compiled, destinationOf(staged.output, options), { ...options, render: false });
  const own = repository.outputs[0];
  const units = repository.engines().flatMap((engine) => engine.released?.(repository) ?? []);
  return { repository, units: units.filter(isReleased).filter(({ file }) => repository.outputOf(file) === own) };
}

/** Returns a function that finds a unit as the files on disk have it. One in the same output is preferred. */
function committedFinder(options: ChangeOptions): Circumstances['committedOf'] {
  const byName = once(() => {
    const { cwd, inventory, repos, status } = options;
    const repository = openRepository([], { cwd, inventory, repos, status, render: false, engines: ENGINES });
    return groupBy(unitGraphOf(repository).units, ({ name }) => name);
  });
  return ({ name, type, namespace, file }) => {
    const same = (byName().get(name) ?? []).filter(
      (other) => other.type === type && sharesNamespace(other.namespace, namespace),
    );
    return same.find((other) => other.file === file) ?? (same.length === 1 ? same[0] : undefined);
  };
}

/** The new text of each releases file that the drafts change. */
function editsOf(
  described: Staged,
  repository: IndexedRepository,
  units: readonly ReleasedUnit[],
  drafts: readonly Draft[],
  notes?: string[],
): FileEdit[] {
  const changed = groupBy(
    drafts.filter(({ isChanged }) => isChanged),
    ({ unit }) => unit.releasing.file,
  );
  return [...(described.described?.releaseFiles ?? [])].flatMap(([fromOutput, before]) => {
    const name = joinPath(repository.outputs[0].folder, fromOutput);
    const used = new Set(units.flatMap(({ releasing }) => (releasing.file === name ? releasing.key : [])));
    const own = changed.get(name) ?? [];
    if (own.length === 0 && !notes) return [];
    const stored = Object.entries(parseReleases(name, before).units);
    const unused = notes ? stored.filter(([key]) => !used.has(key)).map(([key]) => key) : [];
    if (own.length + unused.length === 0) return [];
    for (const key of unused) notes?.push(`${key} has no releases any more, so its entry is dropped.`);
    const kept = stored.filter(([key]) => !unused.includes(key));
    const after = releasesText(
      Object.fromEntries([...kept, ...own.map(({ unit, record }) => [unit.releasing.key, record] as const)]),
    );
    return after === before.replaceAll('\r\n', '\n')
      ? []
      : [{ name, path: realPath(join(described.output, fromOutput)), before, after }];
  });
}

function checkRevision(revision: string | undefined): void {
  if (revision !== undefined && !isResolvedRevision(revision))
    throw new InputError(
      `--revision ${quote(revision)} is not a commit or a version. Give all 40 digits of a commit, or a version such as 1.8.0.`,
    );
}

function requireInitialized(draft: Draft): void {
  const { unit } = draft;
  if (!unit.releasing.isInitialized())
    throw new InputError(
      `${unit.releasing.file} does not yet have every step of ${unit.name}. Run \`${draft.command('promote', '--init')}\` first.`,
    );
}

export function changeReleases(options: ChangeOptions, change: Change): ReleaseChange {
  if (currentRequest()) throw new InputError('this command runs the app, so the app itself cannot call it');
  checkRevision(options.revision);
  const live = readLive(options);
  const described = stageOutput({ ...options, check: options.dryRun }, { isDescribing: true });
  const { repository, units } = readDescribed(described, options);
  const circumstances = circumstancesOf(repository, live, options, committedFinder(options));
  const { now } = circumstances;
  const failure = (staged: Staged): ReleaseChange => ({
    moves: [],
    waits: [],
    notes: [],
    files: [],
    synth: unwrittenOutcome(staged, options),
    hasFailed: true,
    now,
  });
  if (hasErrors(described.findings)) return failure(described);
  if (units.length === 0 && !described.described?.releaseFiles?.size)
    throw new InputError(
      'no set, stack or bundle here has `releases`. The manual says how to add them, under "Ship a release".',
    );

  const drafts = selectUnits(units, options.names ?? []).map(
    ({ unit, wantsComponent }) => new Draft(unit, circumstances, wantsComponent),
  );
  for (const draft of change.isInit ? [] : drafts) requireInitialized(draft);
  change.decide(drafts);
  // A note that several units have is said once, after the last of them.
  const notes = unique(drafts.flatMap((draft) => draft.notes).reverse()).reverse();
  const edits = editsOf(described, repository, units, drafts, change.isInit ? notes : undefined);
  const decided = {
    moves: drafts.flatMap(({ moves }) => moves),
    waits: drafts.flatMap(({ waits }) => waits),
    notes,
    files: edits.map(({ name }) => name),
    hasFailed: false,
    now,
  };
  const proposed = Object.fromEntries(edits.map(({ path, after }) => [path, after]));
  if (change.verify && edits.length > 0) {
    const again = stageOutput({ ...options, check: true }, { isDescribing: true, proposed });
    change.verify(
      readDescribed(again, options).units.filter((unit) => drafts.some((draft) => draft.unit.id === unit.id)),
      circumstances,
    );
  }
  if (options.dryRun) return decided;

  const staged = stageOutput(options, { proposed });
  const errors = staged.findings.filter(({ severity }) => severity === 'error');
  // Units can be initialized one at a time, although synth stops until the last of them has been.
  const waitsForOthers =
    change.isInit && errors.length > 0 && errors.every(({ rule }) => rule === 'release/uninitialized');
  if (errors.length > 0 && !waitsForOthers) return failure(staged);
  const changes = writeWithOutput(edits, staged, waitsForOthers);
  const synth = { ...unwrittenOutcome(staged, options), changes, isWritten: changes !== undefined };
  const { folder } = repository.outputs[0];
  const reasons = new Map(units.map(({ file, releasing }) => [file, releasing.whyAppliedByHand]));
  const toApply = (changes?.changed ?? []).flatMap((file) => {
    const reason = reasons.get(joinPath(folder, file));
    return reason ? { file: joinPath(synth.output, file), reason } : [];
  });
  return { ...decided, synth, toApply };
}
