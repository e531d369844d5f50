// The result of `waves status`, for the report. A page is read later, so it has times where the terminal has ages.
import type { SharedCause } from '../../analysis/causes';
import type { Remark, ShownReleases, ShownStatus, ShownStep, Tone, UnitFlag } from '../../analysis/report/facts';
import type { Health, Standing, StepStatus, UnitStatus } from '../../analysis/status';
import { causeText } from '../../analysis/why/causes';
import { waitText } from '../../analysis/why/release-blockers';
import { timeText } from '../../base/duration';
import { formatList } from '../../base/text';
import { stepLabel } from '../../model/step';
import { formatTargetCount } from '../../model/words';
import { declaredText } from '../promotion-text';
import { moveText } from '../releases-text';
import {
  HEALTH_WORDS,
  promoteCommand,
  type StatusReport,
  splitByRest,
  standingOf,
  standingText,
  totalsText,
  unmentionedSources,
  WORST_STANDING_FIRST,
} from '../status-text';

const HEALTH_TONES: Record<keyof Health, Tone> = {
  healthy: 'complete',
  unhealthy: 'error',
  waiting: 'info',
  unknown: 'unknown',
};

const STANDING_TONES: Record<Standing, Tone> = {
  stuck: 'error',
  moving: 'info',
  settled: 'complete',
  absent: 'warning',
};

/** Such as "2027-01-05 09:30 UTC". */
const minuteText = (time: number): string => timeText(time).replace(/T(\d+:\d+).*/, ' $1 UTC');

const sinceText = (since: number | undefined): string => (since ? ` (since ${minuteText(since)})` : '');

function shownStep({ unit }: UnitStatus, step: StepStatus): ShownStep {
  const { name, component, targets, releases, followsSource, health } = step;
  const states = health ? HEALTH_WORDS.filter(([state]) => health[state].length > 0) : [];
  return {
    name: [component, stepLabel(name)].filter(Boolean).join(': '),
    members: formatTargetCount(unit.type.words, targets.length),
    releases: releases.map((one) => ({
      text: one.release + (followsSource ? ' (as declared)' : ''),
      tone: 'unknown',
      targets: one.targets,
    })),
    health: states.map(([state, text]) => ({ text, tone: HEALTH_TONES[state], targets: health?.[state] ?? [] })),
  };
}

/** Each component of a stack that is at rest takes one row, after the others. */
function shownSteps(status: UnitStatus): ShownStep[] {
  const { shown, resting } = splitByRest(status.steps);
  const merged = resting.map(([component, steps]): StepStatus => {
    const targets = steps.flatMap((step) => step.targets);
    const [{ releases, health }] = steps;
    return {
      ...{ name: 'everywhere', component, targets },
      releases: releases.map(({ release }) => ({ release, targets })),
      health: health && { ...health, healthy: targets },
    };
  });
  return [...shown, ...merged].map((step) => shownStep(status, step));
}

function shownCause(cause: SharedCause): Pick<Remark, 'text' | 'next'> {
  return { text: causeText(cause) + sinceText(cause.since), next: cause.next };
}

function remarksOf(status: UnitStatus): Remark[] {
  const { unit, holds, unlisted, ready, waits, causes, isStuck } = status;
  // What stops one child of a root says little about another child.
  const subjectsOf = ({ subject, others }: SharedCause): string[] | undefined =>
    unit.type.stepsHold === 'units' && subject !== unit.name ? [subject, ...others] : undefined;
  const remarks: Remark[][] = [
    causes.map((cause) => ({
      ...shownCause(cause),
      label: isStuck ? 'stuck' : 'now',
      tone: isStuck ? 'error' : 'info',
      subjects: subjectsOf(cause),
    })),
    waits.map((wait) => ({
      label: 'waits',
      tone: isStuck && wait.causes?.length ? 'error' : 'warning',
      text: waitText(wait),
      next: wait.next,
      causes: wait.causes?.map(shownCause),
    })),
    unmentionedSources(status).map((one) => ({
      label: 'new',
      tone: 'info',
      text: declaredText(one),
      next: promoteCommand(unit.name),
    })),
    ready.map((move) => ({ label: 'ready', tone: 'complete', text: moveText(move), next: promoteCommand(unit.name) })),
    holds.map(({ targets, clusters, reason, since }) => ({
      label: 'held',
      tone: 'warning',
      text: `${formatList(targets, 3) || clusters}: ${reason}${sinceText(since)}`,
    })),
    unlisted.length > 0 ? [{ label: 'not in the inventory', tone: 'unknown', text: formatList(unlisted) }] : [],
  ];
  return remarks.flat();
}

/** Without a live status, the page lists only units that have releases. */
function standingOnPage(standing: Standing, hasLiveStatus: boolean): string {
  return standing === 'settled' && !hasLiveStatus ? 'fully promoted' : standingText(standing, hasLiveStatus);
}

/** `savedAt` is the time of the live status, if there is one. */
export function shownReleases(report: StatusReport, savedAt: number | undefined): ShownReleases | undefined {
  const { units, hasLiveStatus } = report;
  if (units.length === 0 && !hasLiveStatus) return undefined;
  const shown = units.map((status): ShownStatus => {
    const standing = standingOf(status);
    return {
      unit: status.unit.id,
      standing,
      standingText: standingOnPage(standing, hasLiveStatus),
      // Git alone cannot show that all is well.
      tone: standing === 'settled' && !hasLiveStatus ? 'unknown' : STANDING_TONES[standing],
      steps: shownSteps(status),
      remarks: remarksOf(status),
    };
  });
  return {
    savedAt: savedAt === undefined ? undefined : minuteText(savedAt),
    totals: units.length > 0 ? totalsText(report, standingOnPage) : 'no units',
    units: WORST_STANDING_FIRST.flatMap((wanted) => shown.filter(({ standing }) => standing === wanted)),
  };
}

/** Only a live status gives flags. They are on the targets that are not healthy, or else on the whole unit. */
export function liveFlags({ units, hasLiveStatus }: StatusReport): UnitFlag[] {
  if (!hasLiveStatus) return [];
  return units.flatMap((status): UnitFlag[] => {
    const { unit, steps } = status;
    const unhealthy = steps.flatMap(({ health }) => health?.unhealthy ?? []);
    if (standingOf(status) === 'stuck') {
      const targets = unhealthy.length > 0 || unit.type.stepsHold === 'units' ? unhealthy : undefined;
      return [{ unit: unit.id, targets, text: 'stuck', title: 'stuck, in the live status', tone: 'error' }];
    }
    if (unhealthy.length === 0) return [];
    const title = 'not healthy yet, in the live status';
    return [{ unit: unit.id, targets: unhealthy, text: 'updating', title, tone: 'warning' }];
  });
}
