import type * as Semver from 'semver';
import { sorted, unique } from '../../base/data';
import { isFixed, isRange, isShortVersion } from '../../model/revision';
import type { Step } from '../../model/step';
import type { Race } from '../../model/unit';
import type { ApplicationSource } from './types/application';

/** One name for the spellings of a branch. HEAD is assumed to be main or master. */
export function branchName(revision: string | undefined): string {
  return (revision || 'HEAD').replace(/^refs\/heads\//, '').replace(/^(main|master)$/, 'HEAD');
}

/** Whether both sources are version ranges, and one new tag or chart version can match both. */
function rangesOverlap(a: ApplicationSource, b: ApplicationSource): boolean {
  const texts = [a.targetRevision ?? '', b.targetRevision ?? ''];
  if (a.repoURL !== b.repoURL || a.chart !== b.chart || !texts.every(isRange)) return false;
  const { validRange, intersects }: typeof Semver = require('semver');
  const [first, second] = texts.map((text) => validRange(text.replaceAll(',', ' ')));
  return !first || !second || intersects(first, second);
}

/** The sources of one step's Applications. Where those are not known, it has the sources of the set's template. */
export interface StepSources {
  readonly step: Step;
  readonly sources: readonly ApplicationSource[];
}

export function revisionsOf({ sources }: StepSources): string[] {
  return sorted(unique(sources.map(({ targetRevision }) => targetRevision || 'HEAD')));
}

/** Whether a plan should show the revision of each step: they differ, or each step has a pin of its own. */
export function areWorthShowing(revisions: readonly (readonly string[])[], isPinnedByStep: boolean): boolean {
  const distinct = unique(revisions.filter((own) => own.length > 0).map((own) => own.join('\0')));
  return distinct.length > 1 || (isPinnedByStep && revisions.flat().some(isFixed));
}

/** The revisions that several steps share and that are assumed to be tags. If they are branches, the steps race. */
export function assumedTags(steps: readonly Step[]): string[] {
  if (!steps.some(({ revisions }) => revisions)) return [];
  const all = steps.flatMap(({ revisions = [] }) => revisions).filter(isShortVersion);
  return unique(all.filter((revision, index) => all.indexOf(revision) < index));
}

/**
 * Applications poll Git separately. A step that takes its revision from the same place as an earlier one can see a
 * commit first, and then syncs first, since the earlier step still looks healthy. `isPinnedByStep` says that the
 * template chooses among pins, so that equal ones are still edited separately.
 */
export function raceAmong(steps: readonly StepSources[], isPinnedByStep: boolean): Race | undefined {
  const keyOf = ({ repoURL, chart, targetRevision }: ApplicationSource): string =>
    `${repoURL ?? ''}\0${chart ?? ''}\0${branchName(targetRevision)}`;
  const isOwnPin = ({ targetRevision = '' }: ApplicationSource): boolean =>
    isPinnedByStep && (isFixed(targetRevision) || targetRevision.includes('{{'));
  const earlier = new Map<string, ApplicationSource>();
  const isShared = (source: ApplicationSource): boolean =>
    earlier.has(keyOf(source)) ||
    (isRange(source.targetRevision ?? '') && [...earlier.values()].some((other) => rangesOverlap(source, other)));
  const shared: ApplicationSource[] = [];
  const targets: string[] = [];
  let isBehindGate = false;
  let passesGate = false;
  for (const { step, sources: all } of steps) {
    const sources = all.filter((source) => !isOwnPin(source));
    const common = step.isGate ? undefined : sources.find(isShared);
    if (common) {
      shared.push(common);
      passesGate ||= isBehindGate;
      for (const name of step.targets.slice(0, step.limit.value ?? undefined)) targets.push(name);
    }
    isBehindGate ||= Boolean(step.isGate);
    for (const source of sources) earlier.set(keyOf(source), source);
  }
  if (shared.length === 0) return undefined;
  const cause = shared.every(({ targetRevision }) => isFixed(targetRevision)) ? 'shared-pin' : 'branch';
  return { cause, targets, ...(passesGate && { passesGate }) };
}
