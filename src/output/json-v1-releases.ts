// Writes the released JSON of the commands about releases, field by field.

import type { SharedCause } from '../analysis/causes';
import type { Move, Wait } from '../analysis/releases/outcome';
import type { StepStatus, UnitStatus } from '../analysis/status';
import { causeText } from '../analysis/why/causes';
import { waitText } from '../analysis/why/release-blockers';
import { defined, unlessEmpty } from '../base/data';
import { timeText } from '../base/duration';
import { declarationJson, findingJson, promotionJson } from './json-v1';
import type * as V1 from './json-v1-release-types';
import { moveText, type ReleaseChange } from './releases-text';
import type { StatusReport } from './status-text';

function moveJson(move: Move): V1.ReleaseMove {
  return { ...promotionJson(move), step: move.step, message: moveText(move) };
}

function causeJson(cause: SharedCause): V1.ReleaseCause {
  const { subject, others, since, next } = cause;
  const message = causeText({ ...cause, others: [] });
  return defined({
    subjects: [subject, ...others],
    message,
    since: since === undefined ? undefined : timeText(since),
    next,
  });
}

function waitJson(wait: Wait): V1.ReleaseWait {
  const { name, reason, step, release, targets = [], causes = [], next } = wait;
  return defined({
    name,
    reason,
    message: waitText(wait),
    step,
    release,
    targets,
    causes: causes.map(causeJson),
    next,
  });
}

export function releaseChangeJson({ moves, waits, notes, files, synth }: ReleaseChange): V1.ReleaseResult {
  return {
    moves: moves.map(moveJson),
    waits: waits.map(waitJson),
    notes,
    files,
    written: Boolean(synth?.isWritten),
    findings: (synth?.findings ?? []).map(findingJson),
  };
}

function stepJson({ name, component, targets, releases, followsSource, health }: StepStatus): V1.StatusStep {
  return defined({
    name,
    component,
    targets,
    releases: releases.map((one) => ({ release: one.release, targets: one.targets })),
    followsSource: followsSource || undefined,
    healthy: health?.healthy,
    unhealthy: health?.unhealthy,
    waiting: health?.waiting,
    unknown: health?.unknown,
  });
}

function unitJson({
  unit,
  steps,
  holds,
  unlisted,
  declared,
  ready,
  waits,
  causes,
  isStuck,
  isInStatus,
}: UnitStatus): V1.StatusUnit {
  return defined({
    kind: unit.type.kind as V1.StatusUnit['kind'],
    name: unit.name,
    namespace: unit.namespace,
    steps: steps.map(stepJson),
    holds: holds.map(({ clusters, reason, since, targets }) => ({ clusters, reason, since: timeText(since), targets })),
    unlisted,
    declared: unlessEmpty(declared.map(declarationJson)),
    ready: ready.map(moveJson),
    waits: waits.map(waitJson),
    causes: causes.map(causeJson),
    stuck: isStuck,
    inStatus: isInStatus,
  });
}

export function statusJson({ units }: StatusReport): V1.StatusResult {
  return { units: units.map(unitJson) };
}
