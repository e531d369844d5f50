// The sentences about releases that several commands share.

import type { SharedCause } from '../analysis/causes';
import type { Wait } from '../analysis/releases/outcome';
import { causeText } from '../analysis/why/causes';
import { waitText } from '../analysis/why/release-blockers';
import { spanText } from '../base/duration';
import { formatList, quote } from '../base/text';
import type { Promotion } from '../model/change';
import type { DeclaredRelease } from '../model/declared-release';
import { namesText } from './diff-order';
import { hanging, printable } from './terminal';

/** Such as "catalog 1.8.0 → 1.9.0 on prod-eu-1 and prod-eu-2; 20 to go". */
export function promotionText({ name, from, to, places, remaining, isRollback }: Promotion, step?: string): string {
  const versions = from.length > 0 ? `${formatList(from)} → ${to}` : to;
  const where =
    places.length > 0
      ? `on ${namesText(places)}`
      : `in ${step ?? 'a step'}, where it changes no target that waves knows`;
  const rest = remaining > 0 ? `${remaining} to go` : 'none to go';
  return `${name} ${versions} ${where}; ${isRollback ? 'a rollback' : rest}`;
}

const OBSTACLES: Record<NonNullable<DeclaredRelease['obstacle']>, string> = {
  'rolled-back': ' It was rolled back, so that needs `--retry`.',
  held: ' That step is held, so it needs `waves resume` first.',
  gate: ' That step is a gate, so it needs `--approve`.',
};

/** Says what is declared, and where a promotion takes it first. */
export function declaredText({ name, release, previous, step, targets, isNew, obstacle }: DeclaredRelease): string {
  const start = `${name} ${release} is declared${previous ? ` in place of ${previous}` : ''}.`;
  if (step === undefined) return `${start} The first step has it already.`;
  const first = `step ${quote(step)}${targets.length > 0 ? ` (${formatList(targets, 3)})` : ''}`;
  const effect = isNew ? 'Nothing runs it' : 'Nothing moves to it';
  return `${start} ${effect} until \`waves promote\`, which starts with ${first}.${obstacle ? OBSTACLES[obstacle] : ''}`;
}

export function ageText(since: number | undefined, now: number): string {
  return since === undefined ? '' : ` (for ${spanText(Math.max(0, now - since))})`;
}

/** A command is never wrapped, so that it can be copied. */
export function nextLines(indent: string, next: string | undefined): string[] {
  return next === undefined ? [] : [printable(`${indent}next: ${next}`)];
}

const MOST_CAUSES = 3;

export function causeLines(causes: readonly SharedCause[], indent: string, now: number): string[] {
  const hidden = causes.length - MOST_CAUSES;
  const shown = causes
    .slice(0, MOST_CAUSES)
    .flatMap((cause) => [
      ...hanging(`${indent}- `, causeText(cause) + ageText(cause.since, now)),
      ...nextLines(`${indent}  `, cause.next),
    ]);
  return hidden > 0 ? [...shown, `${indent}- and ${hidden} more; --format json lists them`] : shown;
}

export function waitLines(wait: Wait, label: string, now: number): string[] {
  const indent = ' '.repeat(label.length);
  return [
    ...hanging(label, waitText(wait)),
    ...causeLines(wait.causes ?? [], indent, now),
    ...nextLines(indent, wait.next),
  ];
}
