import { selectedUnits } from '../analysis/units';
import { groupBy, sorted, unique } from '../base/data';
import type { Document } from '../kube/manifest';
import { isPlaceholderName } from '../kube/placeholders';
import { UNRENDERED, type Unknown } from '../model/finding';
import { allManifests } from '../repository/manifests';
import { renderedOf } from '../repository/placements';
import type { IndexedRepository } from '../repository/repository';
import { unreadNotes } from '../repository/unreadable-paths';
import { isTemplateForAnotherTool } from '../repository/unusable-documents';
import { standaloneRoots } from './render-faults';

/** Things that could not be checked in full, for one reason. */
export interface Unchecked extends Unknown {
  /** Objects or files. */
  readonly subjects: readonly string[];
}

export interface Coverage {
  /** How many objects of each kind were checked. */
  readonly checked: Readonly<Record<string, number>>;
  readonly unchecked: readonly Unchecked[];
  /** Set only if the selected files have no object of an engine: how many targets are made from those files. */
  readonly usingTargets?: number;
}

/** One object or file that could not be checked in full. With `file`, it is reported only if that file is selected. */
interface Gap extends Unknown {
  readonly subject: string;
  readonly file?: string;
}

const FILL_PLACEHOLDERS = 'fill those in, and pipe the result to `waves lint -`';
const UNPARSABLE_PLACEHOLDERS = { reason: 'they have placeholders that do not parse', remedy: FILL_PLACEHOLDERS };
const PLACEHOLDER_NAMES = { reason: 'their names are placeholders', remedy: FILL_PLACEHOLDERS };

function* findGaps(repository: IndexedRepository, documents: readonly Document[]): Iterable<Gap> {
  for (const { type, name, targets } of selectedUnits(repository, () => true)) {
    if (targets.unknown) yield { subject: `${type.kind} ${name}`, ...targets.unknown };
  }
  for (const document of documents) {
    if (repository.isUnfinished(document)) yield { subject: document.subject, ...UNRENDERED };
  }
  for (const { name, file, subject } of documents) {
    if (isPlaceholderName(name) && !repository.outputOf(file)) yield { subject, ...PLACEHOLDER_NAMES };
  }
  for (const engine of repository.engines()) {
    for (const { document, reason, remedy } of engine.unchecked?.(repository) ?? [])
      yield { subject: document.subject, file: document.file, reason, remedy };
  }
  for (const file of repository.parsedFiles()) {
    if (isTemplateForAnotherTool(repository, file)) yield { subject: file, file, ...UNPARSABLE_PLACEHOLDERS };
  }
  for (const skipped of repository.skipped()) yield { ...skipped, subject: skipped.file };
  for (const { path, ...note } of unreadNotes(repository)) yield { ...note, subject: path };
}

/** The targets and kustomizations whose resources are not known. */
function* renderingGaps(repository: IndexedRepository): Iterable<Gap> {
  for (const { renderable, rendering } of renderedOf(repository)) {
    if (rendering.unknown && repository.selects(renderable.document))
      yield { subject: renderable.subject, ...rendering.unknown };
  }
  for (const standalone of repository.standalone()) {
    const { renderable, rendering } = standalone;
    // The fault of a root is a finding.
    const [fault] = standaloneRoots(repository).includes(standalone) ? [] : (rendering.faults ?? []);
    const unknown = fault
      ? {
          reason: `it cannot be rendered by itself: ${fault.message}`,
          remedy: 'correct that, if it is deployed as it is',
        }
      : rendering.unknown;
    const isSelected = [renderable.id, ...(rendering.inputs ?? [])].some((path) => repository.touches(path));
    if (unknown && isSelected) yield { subject: renderable.subject, ...unknown };
  }
}

function countUsingTargets(repository: IndexedRepository): number {
  const using = renderedOf(repository).filter(({ rendering }) =>
    rendering.inputs?.some((input) => repository.touches(input)),
  );
  return using.flatMap(({ renderable }) => renderable.targets).length;
}

/** What lint checked, and what it could not check. */
export function coverageOf(repository: IndexedRepository): Coverage {
  const manifests = allManifests(repository).filter(({ document }) => repository.selects(document));
  const documents = manifests.map(({ document }) => document);
  const ofObjects = [...findGaps(repository, documents)];
  // The first reason for an object is the one to remove first.
  const listed = new Set(ofObjects.map(({ subject }) => subject));
  const gaps = [...ofObjects, ...[...renderingGaps(repository)].filter(({ subject }) => !listed.has(subject))];
  const reported = gaps.filter(({ file }) => file === undefined || repository.isSelected(file));
  const kinds = groupBy(manifests, ({ kind }) => kind.name);
  return {
    checked: Object.fromEntries(sorted(kinds.keys()).map((name) => [name, kinds.get(name)?.length ?? 0])),
    usingTargets: manifests.length === 0 ? countUsingTargets(repository) : undefined,
    unchecked: [...groupBy(reported, ({ reason }) => reason).values()].map((same) => ({
      reason: same[0].reason,
      remedy: same[0].remedy,
      subjects: unique(same.map(({ subject }) => subject)),
    })),
  };
}
