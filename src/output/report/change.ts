// The result of `waves diff --base`, for the report.
import { type ChangeSummary, type Review, warnsOfDeletion } from '../../analysis/diff/review';
import type { FactList, ShownChange, ShownFinding, Tone, UnitFlag } from '../../analysis/report/facts';
import { unitGraphOf } from '../../analysis/units';
import { append, cached, groupBy, moveToFront } from '../../base/data';
import { formatCount } from '../../base/text';
import { type Finding, objectOf } from '../../model/finding';
import type { Repository } from '../../model/repository';
import { findTarget } from '../../model/unit';
import { headlineSections, type Section } from '../diff-headline';
import { changeTitle, summaryLines, unitBlocks } from '../diff-lines';
import { resourceBlocks } from '../diff-resources';
import { isOnlyDeclared, orphansOf, unpromotedOf, verdictText } from '../diff-verdict';
import { tally } from '../findings-text';
import { nameInSteps } from './deployments';
import { worstFirst } from './findings';

/** A review, and what it compares the working tree with. */
export interface ReviewSince {
  readonly base: string;
  readonly baseCommit: string;
  readonly review: Review;
}

/** The kind and the name of each unit and resource that is gone after the change. */
export function removedBy({ changes, resources }: Review): string[] {
  const units = changes.filter(({ status }) => status === 'deleted');
  const gone = resources.filter(({ change }) => change === 'pruned' || change === 'left');
  return [...units, ...gone].map(({ kind, name }) => `${kind} ${name}`);
}

const resourcesOf = cached((change: ChangeSummary) => change.listResources());

const lostResourcesOf = (change: ChangeSummary) => resourcesOf(change).filter(({ isLoss }) => isLoss);

function deletes(change: ChangeSummary): boolean {
  return change.deleted.some(({ cascades }) => cascades) || lostResourcesOf(change).length > 0;
}

/** What the verdict leaves out, because it has something worse to say. */
function remarksOn(review: Review): string[] {
  const { verdict, unknown } = review;
  const orphans = orphansOf(review);
  const others = [warnsOfDeletion(verdict) && orphans, !isOnlyDeclared(review) && unpromotedOf(review)];
  return [
    ...(unknown.length > 0 ? [`${formatCount(unknown.length, 'part')} of the change could not be compared.`] : []),
    ...others.flatMap((other) => (other ? `It also ${other.clause}: ${other.names}.` : [])),
  ];
}

function toneOf(review: Review): Tone {
  const { verdict, unknown } = review;
  if (warnsOfDeletion(verdict)) return 'error';
  if (unknown.length > 0 || orphansOf(review)) return 'warning';
  return verdict === 'none' ? 'complete' : 'info';
}

const CONCERN_TONES = { deletion: 'error', orphans: 'warning', unknown: 'warning' } as const;

/** Deletions, what is left running and unknowns come first. */
function listsOf(sections: readonly Section[]): FactList[] {
  return moveToFront(sections, ({ concern }) => concern !== undefined).map(({ title, items, concern }) => ({
    title,
    items,
    tone: concern && CONCERN_TONES[concern],
  }));
}

/** What `waves diff` would say if this unit were the only one that changes. */
function listsOfUnit(change: ChangeSummary, review: Review): FactList[] {
  const alone = { ...review, changes: [change], resources: resourcesOf(change), settings: [], unknown: [] };
  const lists: FactList[] = [
    ...listsOf(headlineSections(alone)),
    {
      title: 'Targets, fields and steps',
      items: unitBlocks([change]).flatMap(({ lines }) => lines.map((text) => ({ text }))),
    },
    {
      title: 'Resources',
      items: resourceBlocks(alone).map(({ title, place, lines }) => ({
        text: `${title}, in ${place}`,
        details: lines,
      })),
    },
  ];
  return lists.filter(({ items }) => items.length > 0);
}

/** The indexes of the findings that are about each unit. That of a removed unit is found by its file and its name. */
function findingsByUnit(
  changes: readonly ChangeSummary[],
  findings: readonly Finding[],
  shown: readonly ShownFinding[],
): Map<string, number[]> {
  const byPlace = groupBy(changes, ({ file, kind, name }) => `${file}\0${kind} ${name}`);
  const byFile = groupBy(changes, ({ file }) => file);
  const indexes = new Map<string, number[]>();
  for (const [index, finding] of findings.entries()) {
    const { file } = finding;
    const object = objectOf(finding);
    const [change] = (object === file ? byFile.get(file) : byPlace.get(`${file}\0${object}`)) ?? [];
    const id = change?.id ?? shown[index].mentions.find(({ unit }) => unit)?.unit;
    if (id !== undefined) append(indexes, id, index);
  }
  return indexes;
}

export function shownChange(
  { base, baseCommit, review }: ReviewSince,
  show: (finding: Finding) => ShownFinding,
): ShownChange {
  const findings = worstFirst(review.findings);
  const shown = findings.map(show);
  const byUnit = findingsByUnit(review.changes, findings, shown);
  return {
    ...{ base, baseCommit, verdict: review.verdict },
    verdictText: `${verdictText(review)}.`,
    remarks: remarksOn(review),
    tone: toneOf(review),
    totals: summaryLines(review),
    lists: listsOf(headlineSections(review)),
    findings: shown,
    tally: tally(findings),
    units: moveToFront(review.changes, deletes).map((change) => ({
      unit: change.id,
      title: changeTitle(change),
      file: change.file,
      deletes: deletes(change),
      lists: listsOfUnit(change, review),
      findings: byUnit.get(change.id) ?? [],
    })),
  };
}

const DELETES = { text: 'deletes', title: 'this change deletes running resources', tone: 'error' } as const;
const NEW = { text: 'new', title: 'new in this change', tone: 'info' } as const;
const DECLARED = {
  text: 'to promote',
  title: 'first to get a release that this change declares',
  tone: 'info',
} as const;
const CHANGED = { text: 'changed', title: 'edited by this change', tone: 'info' } as const;

/** A flag is on the targets that it is about. If none of those is left, it is on the whole unit. */
export function changeFlags({ changes }: Review, repository: Repository): UnitFlag[] {
  const renderables = groupBy(repository.renderables(), ({ unit }) => unit);
  return changes.flatMap((change): UnitFlag[] => {
    const { id, status, changed, created, moves, declared, heldOrResumed } = change;
    const unit = unitGraphOf(repository).find(id);
    if (!unit || status === 'deleted') return [];
    const rendered = (renderables.get(id) ?? []).flatMap(({ targets }) => targets);
    const namesInSteps = new Map(rendered.map((target) => [target.name, nameInSteps(unit, target)]));
    const targetsFor = (names: readonly string[]): string[] | undefined => {
      // The children of a root have flags of their own.
      if (unit.type.stepsHold === 'units') return [];
      if (unit.type.stepsHold !== 'targets') return undefined;
      const found = names.flatMap((name) => namesInSteps.get(name) ?? findTarget(unit, name)?.name ?? []);
      return found.length > 0 ? found : undefined;
    };
    if (status === 'created') return [{ ...NEW, unit: id, targets: targetsFor([]) }];
    const losing = lostResourcesOf(change).flatMap(({ targets }) => targets);
    const waiting = declared.filter(({ step }) => step !== undefined);
    // A hold may take its targets out of every step, and then no step could show a flag on those.
    const inSteps = new Set(unit.steps.flatMap(({ targets }) => targets));
    const held = heldOrResumed.filter((name) => inSteps.has(name));
    const edited = [...changed, ...created, ...held, ...moves.flatMap(({ targets }) => targets)];
    return [
      ...(deletes(change) ? [{ ...DELETES, unit: id, targets: targetsFor(losing) }] : []),
      ...(change.isOnlyDeclared ? [] : [{ ...CHANGED, unit: id, targets: targetsFor(edited) }]),
      ...(waiting.length > 0
        ? [{ ...DECLARED, unit: id, targets: targetsFor(waiting.flatMap(({ targets }) => targets)) }]
        : []),
    ];
  });
}
