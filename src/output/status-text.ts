import type { Health, Standing, StepStatus, UnitStatus } from '../analysis/status';
import { labellerOf } from '../analysis/unit-labels';
import { groupBy, unique } from '../base/data';
import { formatCount, formatList, shellWord } from '../base/text';
import { formatTargetCount } from '../model/words';
import { ageText, causeLines, declaredText, nextLines, waitLines } from './promotion-text';
import { moveText } from './releases-text';
import { hanging, linesText, type Palette, printable, table } from './terminal';

export interface StatusReport {
  readonly units: readonly UnitStatus[];
  readonly now: number;
  readonly hasLiveStatus: boolean;
  /** The user named the units, so none is folded away. */
  readonly isByName: boolean;
}

/** Up to this many units are shown with their steps. Of more, only those that are stuck are. */
const MOST_IN_DETAIL = 5;
const MOST_STEPS = 12;

const releasesOf = (steps: readonly StepStatus[]): string[] =>
  unique(steps.flatMap(({ releases }) => releases.map(({ release }) => release)));

export function standingOf(status: UnitStatus): Standing {
  const { steps, waits, ready, holds, declared, isInStatus, isStuck, unit } = status;
  if (isInStatus === false && !unit.releasing) return 'absent';
  if (isStuck) return 'stuck';
  const known = steps.filter(({ isAtUnknownCommit }) => !isAtUnknownCommit);
  const isSplit = [...groupBy(known, ({ component }) => component).values()].some((own) => releasesOf(own).length > 1);
  const isUnfinished = steps.some(({ health, targets }) => health && health.healthy.length < targets.length);
  return isSplit || isUnfinished || [waits, ready, holds, declared].some(({ length }) => length > 0)
    ? 'moving'
    : 'settled';
}

function releasesText({ releases, followsSource, targets }: StepStatus): string {
  const texts = releases.map((one) =>
    one.targets.length === targets.length ? one.release : `${one.release} on ${one.targets.length}`,
  );
  return formatList(texts, 3) + (followsSource ? ' (as declared)' : '');
}

export const HEALTH_WORDS: readonly (readonly [keyof Health, string])[] = [
  ['healthy', 'healthy'],
  ['unhealthy', 'not healthy'],
  ['waiting', 'waiting'],
  ['unknown', 'not known'],
];

function healthText({ health }: StepStatus): string {
  if (!health) return '';
  const present = HEALTH_WORDS.filter(([state]) => health[state].length > 0);
  return present.map(([state, word]) => `${health[state].length} ${word}`).join(', ');
}

/** Sets apart the components of a stack that have one release everywhere, and no target that is not healthy. */
export function splitByRest(steps: readonly StepStatus[]): {
  shown: StepStatus[];
  resting: [string | undefined, StepStatus[]][];
} {
  const isAtRest = (own: readonly StepStatus[]): boolean =>
    releasesOf(own).length === 1 &&
    own.every(({ health, targets }) => !health || health.healthy.length === targets.length);
  const components = [...groupBy(steps, ({ component }) => component)];
  const resting = components.filter(([name, own]) => name !== undefined && isAtRest(own));
  const shown = components.filter((one) => !resting.includes(one)).flatMap(([, own]) => own);
  return { shown, resting };
}

/** The components of a stack that are at rest share one line. */
function stepLines({ unit, steps }: UnitStatus): string[] {
  const { shown, resting } = splitByRest(steps);
  const rows = shown.map((step) => [
    step.component ?? '',
    step.name,
    formatTargetCount(unit.type.words, step.targets.length),
    releasesText(step),
    healthText(step),
  ]);
  const lines = table(rows, '  ');
  const hidden = unit.releasing ? 0 : lines.length - MOST_STEPS;
  const restText = resting.map(([name, own]) => `${name} ${releasesOf(own)[0]}`);
  return [
    ...(hidden > 1 ? [...lines.slice(0, MOST_STEPS), `  (${hidden} more steps)`] : lines),
    ...(resting.length > 0 ? hanging('  everywhere: ', formatList(restText, 12)) : []),
  ];
}

const NEEDS_STATUS = '  With --status FILE, this command shows how it is doing.';

export const promoteCommand = (name: string): string => `waves promote ${shellWord(name)} --status FILE`;

/** The declared sources that no move or wait is about. */
export function unmentionedSources({ declared, ready, waits }: UnitStatus): UnitStatus['declared'] {
  const mentioned = new Set([...ready, ...waits.filter(({ release }) => release)].map(({ name }) => name));
  return declared.filter(({ name }) => !mentioned.has(name));
}

function unitLines(status: UnitStatus, label: string, now: number, palette: Palette): string[] {
  const { unit, holds, unlisted, ready, waits, causes, isInStatus } = status;
  const promote = promoteCommand(unit.name);
  const declared = unmentionedSources(status);
  return [
    palette.bold(printable(`${unit.type.kind} ${label}`)),
    ...stepLines(status),
    ...(isInStatus === false && waits.length === 0 ? ['  It is not in the status.'] : []),
    ...(isInStatus === undefined && status.steps.length === 0 ? [NEEDS_STATUS] : []),
    ...holds.flatMap(({ targets, clusters, reason, since }) =>
      hanging('  held: ', `${formatList(targets, 3) || clusters}: ${reason}${ageText(since, now)}`),
    ),
    ...(unlisted.length > 0 ? hanging('  not in the inventory: ', formatList(unlisted, 3)) : []),
    ...declared.flatMap((one) => hanging('  new:   ', declaredText(one))),
    ...ready.flatMap((move) => hanging('  ready: ', moveText(move))),
    ...nextLines('         ', ready.length + declared.length > 0 ? promote : undefined),
    ...waits.flatMap((wait) => waitLines(wait, '  waits: ', now)),
    ...(causes.length > 0 ? [`  ${status.isStuck ? 'stuck' : 'now'}:`, ...causeLines(causes, '    ', now)] : []),
    '',
  ];
}

/** One row for a unit that is on its way. */
function movingRow({ steps, waits, ready, holds, declared }: UnitStatus, label: string): string[] {
  const [wait] = waits;
  const states = [
    declared.length > 0 &&
      `${formatList(
        declared.map(({ release }) => release),
        3,
      )} declared`,
    ready.length > 0 && 'ready to promote',
    wait && (wait.step === undefined ? wait.reason : `${wait.reason} at ${wait.step}`),
    holds.length > 0 && 'held',
  ];
  return [label, formatList(releasesOf(steps), 3), states.filter(Boolean).join(', ') || 'under way'];
}

const NO_RELEASES = 'No unit here has releases. With --status FILE, this command shows what is stuck in any unit.\n';

export const WORST_STANDING_FIRST: readonly Standing[] = ['stuck', 'moving', 'settled', 'absent'];

export function standingText(standing: Standing, hasLiveStatus: boolean): string {
  const settled = hasLiveStatus ? 'healthy' : 'at rest';
  return { stuck: 'stuck', moving: 'on the way', settled, absent: 'not in the status' }[standing];
}

/** Such as "3 units: 1 stuck, 2 healthy". */
export function totalsText({ units, hasLiveStatus }: StatusReport, textOf = standingText): string {
  const byStanding = groupBy(units, standingOf);
  const counts = WORST_STANDING_FIRST.filter((standing) => byStanding.has(standing)).map(
    (standing) => `${byStanding.get(standing)?.length} ${textOf(standing, hasLiveStatus)}`,
  );
  return `${formatCount(units.length, 'unit')}: ${counts.join(', ')}`;
}

export function statusText(report: StatusReport, palette: Palette): string {
  const { units, now, hasLiveStatus, isByName } = report;
  if (units.length === 0) return hasLiveStatus ? 'No unit was found here.\n' : NO_RELEASES;
  const labelOf = labellerOf(units, ({ placed }) => placed);
  const byStanding = groupBy(units, standingOf);
  const [stuck, moving, settled, absent] = WORST_STANDING_FIRST.map((key) => byStanding.get(key) ?? []);
  const showsAll = isByName || units.length <= MOST_IN_DETAIL;
  const detailed = showsAll ? units : [...stuck, ...moving].slice(0, MOST_IN_DETAIL);
  const folded = (list: readonly UnitStatus[]): UnitStatus[] => list.filter((one) => !detailed.includes(one));
  const namesLine = (label: string, list: readonly UnitStatus[]): string[] => {
    const names = folded(list).map((status) => {
      const releases = releasesOf(status.steps);
      return releases.length === 1 ? `${labelOf(status)} ${releases[0]}` : labelOf(status);
    });
    return names.length > 0 ? hanging(`${label}: `, formatList(names, 12)) : [];
  };
  const rows = folded(moving)
    .slice(0, MOST_STEPS)
    .map((status) => movingRow(status, labelOf(status)));
  return linesText([
    ...detailed.flatMap((status) => unitLines(status, labelOf(status), now, palette)),
    ...namesLine('Also stuck', stuck),
    ...(rows.length > 0 ? ['On the way:', ...table(rows, '  ')] : []),
    ...(folded(moving).length > rows.length ? [`  and ${folded(moving).length - rows.length} more`] : []),
    ...namesLine(hasLiveStatus ? 'Healthy' : 'At rest', settled),
    ...namesLine('Not in the status', absent),
    `${totalsText(report)}.${detailed.length < units.length ? ' Name a unit to see its steps.' : ''}`,
  ]);
}
