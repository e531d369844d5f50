import { selectedRollouts } from '../analysis/models';
import { groupBy, sorted, unique } from '../base/data';
import { scan } from '../engines/fleet/bundles';
import { isPlaceholderName, isUnrendered } from '../kube/placeholders';
import { type Finding, UNRENDERED, type Unknown } from '../model/finding';
import type { IndexedRepository } from '../repository/repository';
import { unreadNotes } from '../repository/unreadable-paths';
import { allManifests } from './manifests';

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

const NOT_HERE = {
  reason: 'the files of their bundles are not in this repository',
  remedy: 'lint that repository too',
};
const UNFILLED = {
  reason: 'they have placeholders that do not parse',
  remedy: 'fill those in, and pipe the result to `waves lint -`',
};

const UNNAMED = { reason: 'their names are placeholders', remedy: UNFILLED.remedy };

export function coverageOf(repository: IndexedRepository): Coverage {
  const manifests = allManifests(repository).filter(({ document }) => repository.isSelected(document.file));
  const isTemplate = (file: string): boolean =>
    repository.parse(file).broken.length > 0 &&
    isUnrendered(repository.tree.read(file) ?? '', repository.parse(file).broken);
  const gaps: (Unknown & { subject: string; file?: string })[] = [
    ...selectedRollouts(repository, () => true).flatMap(({ kind, name, unknown: reason, remedy = '' }) =>
      reason ? [{ subject: `${kind} ${name}`, reason, remedy }] : [],
    ),
    ...manifests
      .filter(({ document }) => repository.isUnfinished(document))
      .map(({ document }) => ({ subject: document.subject, ...UNRENDERED })),
    ...manifests
      .filter(({ document }) => isPlaceholderName(document.name) && !repository.outputOf(document.file))
      .map(({ document }) => ({ subject: document.subject, ...UNNAMED })),
    ...scan(repository).absent.map(({ document: { subject, file } }) => ({ subject, file, ...NOT_HERE })),
    ...repository
      .parsedFiles()
      .filter(isTemplate)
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

export interface LintResult {
  /** Sorted by file, line, column and rule. */
  readonly findings: readonly Finding[];
  readonly summary: Coverage & {
    /** How many findings were hidden by a suppression, and how many by the baseline. */
    readonly suppressed: number;
    readonly baselined: number;
    /** Entries of the baseline that no longer match a finding. */
    readonly staleBaseline: number;
  };
}
