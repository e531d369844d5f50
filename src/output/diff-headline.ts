// The part of a review that a reader must see without opening anything: deletions, versions and gates.
import type { ResourceMove, ResourceSummary } from '../analysis/diff/resource-summary';
import type { ChangeSummary, Review } from '../analysis/diff/review';
import { canonical, groupBy, moveToFront, unique } from '../base/data';
import { formatList } from '../base/text';
import { baseName } from '../base/tree';
import type { GateChange, VersionChange } from '../model/change';
import { placeText } from '../model/resource-change';
import { formatTargetCount } from '../model/words';
import { changeLabel, editText, removalLines } from './diff-lines';
import { orderLines } from './diff-order';
import { placesText, resourcesText } from './diff-resources';
import { orphansOf } from './diff-verdict';
import { declaredText, promotionText } from './promotion-text';

/** One fact, and the lines that belong under it. */
export interface Item {
  readonly text: string;
  readonly details?: readonly string[];
}

export interface Section {
  readonly title: string;
  readonly items: readonly Item[];
  /** Set if a reviewer must not miss it. */
  readonly concern?: 'deletion' | 'orphans' | 'unknown';
}

/** A deletion names every resource that runs pods or holds data, and at least this many in all. */
const NAMES_SHOWN = 8;

/** Some resources as the subject of a sentence. */
interface Subject {
  readonly names: string;
  readonly is: string;
  readonly it: string;
  /** The targets that have them. */
  readonly where: string;
}

function namesOf(resources: readonly ResourceSummary[]): string {
  return resourcesText(resources, Math.max(NAMES_SHOWN, resources.filter(({ isLoss }) => isLoss).length));
}

/** One line for the resources that share their targets and their reason. Workloads and data come first. */
function resourceItems(
  resources: readonly ResourceSummary[],
  lineOf: (subject: Subject, first: ResourceSummary) => string,
): Item[] {
  const fateOf = ({ change, reason, goesWithTarget, move }: ResourceSummary): string =>
    canonical([change, reason, goesWithTarget, move]);
  const byPlace = groupBy(
    moveToFront(resources, ({ isLoss }) => isLoss),
    (resource) => canonical([resource.targets, resource.root, resource.targetNamespace, fateOf(resource)]),
  );
  // Several roots may lose the same resources.
  const byNames = groupBy(byPlace.values(), (same) => namesOf(same) + fateOf(same[0]));
  return [...byNames.values()].map((groups) => {
    const [first] = groups;
    const pronouns = first.length === 1 ? { is: 'is', it: 'it' } : { is: 'are', it: 'them' };
    return { text: lineOf({ names: namesOf(first), where: placesText(groups.flat()), ...pronouns }, first[0]) };
  });
}

const because = (reason: string | undefined): string => (reason ? `, because ${reason}` : '');

function deletionText({ names, is, it, where }: Subject, resource: ResourceSummary): string {
  const { change, goesWithTarget, reason, move } = resource;
  if (change === 'changed') return `${names} in ${where} ${is} deleted and created again${because(reason)}`;
  const again = move ? `; ${formatList(move.to, 3)} will install ${it} again` : '';
  return `${names} ${is} ${goesWithTarget ? 'deleted from' : 'pruned from'} ${where}${because(reason)}${again}`;
}

/** Single workloads and claims come first, since nothing else in the change points at them. */
function deletedItems({ changes, resources }: Review): Item[] {
  const shown = resources.filter(({ isShownAsUnit, move }) => !isShownAsUnit && move?.risk !== 'race');
  const gone = shown.filter(({ change, isLoss }) => change === 'pruned' || (change === 'changed' && isLoss));
  const isSingleLoss = ({ isLoss, goesWithTarget }: ResourceSummary): boolean => isLoss && !goesWithTarget;
  return [
    ...resourceItems(gone.filter(isSingleLoss), deletionText),
    ...unitItems(changes, 'deleted'),
    ...resourceItems(
      gone.filter((resource) => !isSingleLoss(resource)),
      deletionText,
    ),
  ];
}

function unitItems(changes: readonly ChangeSummary[], fate: 'deleted' | 'left'): Item[] {
  return changes.flatMap((change) => removalLines(change, fate).map((text) => ({ text })));
}

function leftItems({ changes, resources }: Review): Item[] {
  const left = resources.filter(({ change, isShownAsUnit }) => change === 'left' && !isShownAsUnit);
  return [
    ...unitItems(changes, 'left'),
    ...resourceItems(
      left,
      ({ names, is, where }, first) => `${names} of ${where} ${is} not deleted${because(first.reason)}`,
    ),
  ];
}

function moveText({ names, is, it }: Subject, { from, to, risk, fix }: ResourceMove): string {
  const old = formatList(from, 3);
  const now = formatList(to, 3);
  const outcome = {
    none: `The old owner does not delete ${it}`,
    race: `This is a race: if ${old} syncs first, it deletes ${it}, and ${now} starts from scratch`,
    deleted: `The old owner deletes ${it}, even if the new one has taken ${it} over by then`,
  }[risk];
  return `${names} ${is} moved from ${old} to ${now}. ${outcome}.${fix ? ` To be safe, ${fix}.` : ''}`;
}

function movedItems({ changes, resources }: Review): Item[] {
  const moved = resources.filter(({ move, goesWithTarget }) => move && !(move.risk === 'deleted' && goesWithTarget));
  const units = changes.flatMap(({ kind, name, type, newOwner }) => {
    if (!newOwner) return [];
    const deletes = `deletes the ${type.words.unit} with its resources`;
    const outcome = newOwner.isRace
      ? `This is a race: if ${newOwner.from} acts first, it ${deletes}`
      : `Nothing is handed over: the old owner ${deletes}, and the new one installs it again`;
    return {
      text: `${kind} ${name} is moved from ${newOwner.from} to ${newOwner.to}. ${outcome}. To be safe, ${type.words.keepResources}.`,
    };
  });
  return [...units, ...resourceItems(moved, (subject, { move }) => moveText(subject, move as ResourceMove))];
}

function whereText(version: VersionChange, { kind, name, type }: ChangeSummary, label: string): string {
  const { places, order, outerStep, isManual } = version;
  const outer = outerStep ? `, in ${outerStep.step} of ${outerStep.unit}` : '';
  if (order.length > 0) return `${kind} ${label}${outer}: ${orderLines(order, type).join('; ')}`;
  const names = formatList(places.map(placeText).filter(Boolean)) || name;
  return `${kind} ${names}${outer}${isManual ? `, after ${type.words.manual.need}` : ''}`;
}

function versionItems({ changes }: Review): Item[] {
  const entries = changes.flatMap((change) => change.versions.map((version) => ({ change, version })));
  const groups = groupBy(entries, ({ version: { type, name, before, after } }) =>
    canonical([type, name, before, after]),
  );
  return [...groups.values()].map((same) => {
    const [{ version }] = same;
    const name = version.type === 'image' ? baseName(version.name) : version.name;
    const fullName = name === version.name ? '' : ` (${version.name})`;
    const inOrder = same.toSorted((a, b) => (a.version.outerStep?.index ?? 0) - (b.version.outerStep?.index ?? 0));
    return {
      text: `${version.type} ${name}: ${version.before} → ${version.after}${fullName}`,
      details: unique(inOrder.map((entry) => whereText(entry.version, entry.change, changeLabel(entry.change)))),
    };
  });
}

function gateItem({ name, unknown, type: { words } }: ChangeSummary, gate: GateChange): Item {
  const { updated, waiting, waitsAt, digest, approved, released, isApprovedAtOnce, versions } = gate;
  const some = (names: readonly string[]): string =>
    unknown
      ? `an unknown number of ${words.targets}`
      : `${formatTargetCount(words, names.length)}${names.length > 0 ? ` (${formatList(names)})` : ''}`;
  const gates = formatList(approved.map(words.step));
  const what = versions.length > 0 ? formatList(versions, 3) : 'its new version';
  const awaited = `${gate.isSoak ? 'the soak' : 'an approval'} of ${digest}`;
  const waits = waitsAt && `${some(waiting)} will wait at the gate of ${words.step(waitsAt)} for ${awaited}`;
  const details = [updated.length > 0 && approved.length > 0 && `${some(updated)} will move now`, waits].flatMap(
    (line) => line || [],
  );
  if (isApprovedAtOnce)
    return {
      text: `${name}: this change is both a release and its approval, so it does not stop at the gate of ${gates}. That releases ${what} to ${some(released)}`,
      details,
    };
  if (approved.length > 0)
    return { text: `${name}: the approval of ${gates} releases ${what} to ${some(released)}`, details };
  return { text: `${name}: ${[`${some(updated)} will move now`, ...details].join(', and ')}` };
}

/** The sections that have something to say, in the order in which a reviewer needs them. */
export function headlineSections(review: Review): Section[] {
  const sections: Section[] = [
    { title: 'Deleted', items: deletedItems(review), concern: 'deletion' },
    { title: 'Moved to another owner', items: movedItems(review), concern: 'deletion' },
    { title: 'Gone from Git, but still running', items: leftItems(review), concern: orphansOf(review) && 'orphans' },
    {
      title: 'Releases',
      items: review.changes
        .flatMap(({ promotions, declared }) => [
          ...promotions.map((one) => promotionText(one)),
          ...declared.map(declaredText),
        ])
        .map((text) => ({ text })),
    },
    { title: 'Versions', items: versionItems(review) },
    { title: 'Gates', items: review.changes.flatMap((change) => (change.gate ? gateItem(change, change.gate) : [])) },
    { title: 'Settings in waves.yaml', items: review.settings.map((edit) => ({ text: editText(edit) })) },
    { title: 'Not known', items: review.unknown.map((text) => ({ text })), concern: 'unknown' },
  ];
  return sections.filter(({ items }) => items.length > 0);
}
