import { statusOfUnits } from '../analysis/status';
import { selectedUnits, unitGraphOf } from '../analysis/units';
import { nameGlob } from '../base/glob';
import { isReleased } from '../model/releasing';
import type { Live } from '../model/status';
import { isPlanned, type Unit } from '../model/unit';
import type { StatusReport } from '../output/status-text';
import type { IndexedRepository } from '../repository/repository';
import { circumstancesOf, type LiveOptions, readLiveToReport } from './live';
import { nameFilterOf, type ReadOptions, readRepository } from './read';
import { unknownNameError } from './releases/select';

export interface StatusOptions extends Pick<ReadOptions, 'onWarning'>, LiveOptions {
  /** Names or globs. By default it is every unit with releases, and with a live status every other unit too. */
  readonly names?: readonly string[];
}

/** The status of a repository that is already open. */
export function statusOpened(
  repository: IndexedRepository,
  live: Omit<Live, 'declared'> | undefined,
  options: StatusOptions & Pick<ReadOptions, 'only'>,
): StatusReport {
  const { names = [] } = options;
  const only = nameFilterOf(options);
  const graph = unitGraphOf(repository);
  const units = selectedUnits(repository, only);
  const selected = new Set<string | undefined>(units.map(({ id }) => id));
  // An Application under a selected root is shown with that root.
  const isAlone = (unit: Unit): boolean =>
    !isPlanned(unit) &&
    unit.type.readStatus !== undefined &&
    repository.selects(unit.document) &&
    only(unit.name) &&
    (names.length > 0 || !selected.has(graph.containedBy(unit)?.from.unit));
  const candidates = [...units, ...graph.units.filter(isAlone)];
  const unknown = names.find((pattern) => !candidates.some(({ name }) => nameGlob(pattern)(name)));
  if (unknown !== undefined) throw unknownNameError(unknown, candidates, 'no unit');
  const isWanted = (unit: Unit): boolean =>
    names.length > 0 ? names.some((pattern) => nameGlob(pattern)(unit.name)) : live !== undefined || isReleased(unit);
  const circumstances = circumstancesOf(repository, live, options);
  return {
    units: statusOfUnits(candidates.filter(isWanted), graph, circumstances),
    now: circumstances.now,
    hasLiveStatus: live !== undefined,
    isByName: names.length > 0,
  };
}

/** Says which release is where, and with a live status what is stuck and why. */
export function status(options: StatusOptions): StatusReport {
  const live = readLiveToReport(options);
  return statusOpened(readRepository(options), live, options);
}
