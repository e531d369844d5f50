import { toList } from '../../base/data';
import { formatCount, formatList } from '../../base/text';
import type { Edge } from '../../model/edge';
import { arithmeticText } from '../../model/limit';
import { promotionController } from '../../model/promotion-controller';
import type { Controller, Hold } from '../../model/run';
import { FAILED, type Run, STARTED, WAITING } from '../../model/run';
import { stepRunner } from '../../model/step-runner';
import type { UnitOutline } from '../../model/unit';
import type { RootDetail, SetDetail } from './details';
import { SYNC_WAVE } from './kinds';

/** The hold for Applications that have no automated sync. */
function manualSyncHolds({ unit }: Run): Hold[] {
  const { manual = [], steps } = unit;
  if (manual.length === 0) return [];
  const { at } = steps.find(({ targets }) => targets.includes(manual[0])) ?? unit;
  return [
    {
      message: `${formatList(manual)} ${manual.length === 1 ? 'needs' : 'need'} a manual sync`,
      setting: 'syncPolicy.automated',
      at,
    },
  ];
}

/** Why RollingSync does not get past the step at `index`. */
function stepHold(run: Run, index: number, members: readonly number[]): Hold | undefined {
  const { steps, type } = run.unit;
  const { name, limit, isGate, at } = steps[index];
  const step = type.words.step(name);
  const waiting = run.namesOf(members, WAITING);
  const unhealthy = run.namesOf(members, STARTED, FAILED);
  if (isGate) {
    const message = `${step} is a gate: it waits for a person to sync ${formatList(waiting)}`;
    return { message, setting: `maxUpdate: ${limit.value}`, approval: name, at };
  }
  if (waiting.length > 0) {
    const message = `${step} has ${formatCount(limit.value ?? 0, 'slot')}, held by ${formatList(unhealthy)}`;
    return { message, setting: `maxUpdate (${arithmeticText(limit) ?? limit.value})`, at };
  }
  const next = steps.slice(index + 1).find(({ targets }) => targets.length > 0);
  if (!next) return undefined;
  const verb = unhealthy.length === 1 ? 'is' : 'are';
  const message = `${type.words.step(next.name)} opens only when ${formatList(unhealthy)} of ${step} ${verb} healthy`;
  return { message, setting: 'rollingSync.steps', at };
}

/** The ApplicationSet controller, with or without RollingSync, or `waves promote` in its place. */
export function setController(run: Run<SetDetail>): Controller {
  if (run.unit.promotion) {
    const controller = promotionController(run);
    return { ...controller, holds: () => [...controller.holds(), ...manualSyncHolds(run)] };
  }
  const { members, currentStep, reconcile, changed } = stepRunner(run);
  const holds = (): Hold[] => {
    const index = currentStep();
    if (index >= members.length || run.unit.manual?.length) return manualSyncHolds(run);
    return [...toList(stepHold(run, index, members[index]))];
  };
  return { reconcile, changed, holds };
}

/** The sync of a root, which applies its children one sync wave at a time. */
export function rootController(run: Run<RootDetail>): Controller {
  const { unit, graph } = run;
  const { steps } = unit;
  const unawaited = new Set(unit.unawaited);
  const waits = graph.stepWaitsOf(unit);
  const unmetWaitsOf = (index: number): Edge[] =>
    waits.filter((edge) => edge.from.step === steps[index]?.name && run.unmetWaits.has(edge));
  const waves = stepRunner(run, (index) => unmetWaitsOf(index).length === 0);
  const startedAtOnce = run.firstInstall ? [] : run.indexesOf(graph.startedAtOnceIn(unit));

  const reconcile = (): void => {
    for (const target of startedAtOnce) if (run.isStartable(target)) run.start(target);
    waves.reconcile();
  };

  const obstacle = (target: number): Hold | undefined => {
    if (!unit.detail.awaitsItself || run.names[target] !== unit.name) return undefined;
    return { message: 'it is the root itself, which is not healthy until its own sync has ended', at: unit.at };
  };

  const awaitsNested = (target: number, inner: UnitOutline, isNestedItself: boolean): boolean => {
    if (inner.type.kind !== 'ApplicationSet') return !unit.detail.lacksHealthCheck;
    const name = run.names[target];
    // Nothing waits for a set in the last sync wave, unless a root above waits for this one.
    const isAwaitedItself = isNestedItself && !unit.detail.lacksHealthCheck;
    const isLast = steps[steps.length - 1].targets.includes(name);
    return (isAwaitedItself || !isLast) && !unawaited.has(name);
  };

  const waveHolds = (): Hold[] => {
    const index = waves.currentStep();
    const wave = steps[index];
    const unmet = unmetWaitsOf(index);
    if (unmet.length > 0)
      return unmet.map(({ text, to, at }) => ({
        message: `${wave.name} waits for the Application ${text} to be synced and healthy`,
        awaitedUnit: to.findLast((ref) => run.peers.has(ref.unit))?.unit,
        at,
      }));
    const next = steps.find((_, later) => later > index && run.namesOf(waves.members[later], WAITING).length > 0);
    if (!next) return [];
    const unhealthy = run
      .namesOf(waves.members[index], WAITING, STARTED, FAILED)
      .filter((name) => !unawaited.has(name));
    const message = `${next.name} waits for ${formatList(unhealthy)} of ${wave.name} to be healthy`;
    return [{ message, setting: SYNC_WAVE, at: wave.at }];
  };

  const holds = (): Hold[] => [...waveHolds(), ...manualSyncHolds(run)];
  return { reconcile, changed: waves.changed, obstacle, awaitsNested, holds };
}
