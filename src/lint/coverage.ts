import { selectedUnits } from '../analysis/units';
import { groupBy, sorted, unique } from '../base/data';
import { isPlaceholderName } from '../kube/placeholders';
import { UNRENDERED, type Unknown } from '../model/finding';
import { allManifests } from '../repository/manifests';
import type { IndexedRepository } from '../repository/repository';
import { unreadNotes } from '../repository/unreadable-paths';
import { isTemplateForAnotherTool } from '../repository/unusable-documents';

/** Things that could not be checked in full, for one reason. */
export interface Unchecked extends Unknown {
  /** Objects or files. */
  readonly subjects: readonly string[];
}

export interface Coverage {
  /** How many objects of each kind were checked. */
  readonly checked: Readonly<Record<string, number>>;
  readonly unchecked: readonly Unchecked[];
}

const UNFILLED = {
  reason: 'they have placeholders that do not parse',
  remedy: 'fill those in, and pipe the result to `waves lint -`',
};

const UNNAMED = { reason: 'their names are placeholders', remedy: UNFILLED.remedy };

export function coverageOf(repository: IndexedRepository): Coverage {
  const manifests = allManifests(repository).filter(({ document }) => repository.isSelected(document.file));
  const gaps: (Unknown & { subject: string; file?: string })[] = [
    ...selectedUnits(repository, () => true).flatMap(({ type, name, targets }) =>
      targets.unknown ? [{ subject: `${type.kind} ${name}`, ...targets.unknown }] : [],
    ),
    ...manifests
      .filter(({ document }) => repository.isUnfinished(document))
      .map(({ document }) => ({ subject: document.subject, ...UNRENDERED })),
    ...manifests
      .filter(({ document }) => isPlaceholderName(document.name) && !repository.outputOf(document.file))
      .map(({ document }) => ({ subject: document.subject, ...UNNAMED })),
    ...repository
      .engines()
      .flatMap((engine) => engine.unchecked?.(repository) ?? [])
      .map(({ document, reason, remedy }) => ({ subject: document.subject, file: document.file, reason, remedy })),
    ...repository
      .parsedFiles()
      .filter((file) => isTemplateForAnotherTool(repository, file))
      .map((file) => ({ subject: file, file, ...UNFILLED })),
    ...repository.skipped().map((gap) => ({ ...gap, subject: gap.file })),
    ...unreadNotes(repository).map(({ path, ...gap }) => ({ ...gap, subject: path })),
  ];
  const reported = gaps.filter(({ file }) => file === undefined || repository.isSelected(file));
  const kinds = groupBy(manifests, ({ kind }) => kind.name);
  return {
    checked: Object.fromEntries(sorted(kinds.keys()).map((name) => [name, kinds.get(name)?.length ?? 0])),
    unchecked: [...groupBy(reported, ({ reason }) => reason).values()].map((same) => ({
      reason: same[0].reason,
      remedy: same[0].remedy,
      subjects: unique(same.map(({ subject }) => subject)),
    })),
  };
}
