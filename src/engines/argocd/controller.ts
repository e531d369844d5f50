import { formatCount, formatList } from '../../base/text';
import { stepText } from '../../model/rollout';
import { type Controller, FAILED, HEALTHY, type Hold, type Run, STARTED, WAITING } from '../../model/run';

/** Opens one step when the one before it is done, and fills its free slots in name order. */
function inSteps<At>(
  run: Run<At>,
  isAwaited: (target: number) => boolean,
  mayOpen: (step: number) => boolean = () => true,
): Omit<Controller<At>, 'holds'> & { current(): number } {
  const { members, states } = run;
  const homes = new Int32Array(run.names.length).fill(-1);
  for (const [step, targets] of members.entries()) for (const target of targets) homes[target] = step;
  const left = members.map((targets) => targets.filter(isAwaited).length);
  const inFlight = members.map(() => 0);
  let current = 0;
  let next = 0;
  return {
    current: () => current,
    changed(target) {
      inFlight[homes[target]] += states[target] === STARTED ? 1 : -1;
      if (states[target] === HEALTHY && isAwaited(target)) left[homes[target]]--;
    },
    reconcile() {
      for (; current < members.length && mayOpen(current); [current, next] = [current + 1, 0]) {
        const limit = run.rollout.steps[current].limit ?? Number.POSITIVE_INFINITY;
        for (; next < members[current].length && inFlight[current] < limit; next++)
          if (run.isStartable(members[current][next])) run.start(members[current][next]);
        if (left[current] > 0) return;
      }
    },
  };
}

function unsynced<At>(run: Run<At>): Hold<At>[] {
  const { manual = [], steps } = run.rollout;
  const { at } = steps.find(({ targets }) => targets.includes(manual[0])) ?? run.rollout;
  return manual.length > 0
    ? [{ message: `nothing syncs ${formatList(manual)} but a person`, setting: 'syncPolicy.automated', at }]
    : [];
}

export function rollingSyncController<At>(run: Run<At>): Controller<At> {
  const steps = inSteps(run, () => true);
  const holds = (): Hold<At>[] => {
    const index = steps.current();
    const step = run.rollout.steps[index];
    if (!step || run.rollout.manual?.length) return unsynced(run);
    const { limit, at } = step;
    const label = (text: string): string => stepText(run.rollout, text);
    const name = label(step.name);
    const [waiting, stuck] = [
      run.namesOf(run.members[index], WAITING),
      run.namesOf(run.members[index], STARTED, FAILED),
    ];
    if (step.gate)
      return [
        {
          message: `${name} is a gate: it waits for a person to sync ${formatList(waiting)}`,
          setting: `maxUpdate: ${limit}`,
          approval: step.name,
          at,
        },
      ];
    if (waiting.length > 0)
      return [
        {
          message: `${name} has ${formatCount(limit ?? 0, 'slot')}, held by ${formatList(stuck)}`,
          setting: `maxUpdate (${step.arithmetic ?? limit})`,
          at,
        },
      ];
    const next = run.rollout.steps.slice(index + 1).find(({ targets }) => targets.length > 0);
    return next
      ? [
          {
            message: `${label(next.name)} opens only when ${formatList(stuck)} of ${name} ${stuck.length === 1 ? 'is' : 'are'} healthy`,
            setting: 'rollingSync.steps',
            at,
          },
        ]
      : [];
  };
  return { ...steps, holds };
}

export function wavesController<At>(run: Run<At>): Controller<At> {
  const { name, steps, independent = [], externalWaits = [], awaitsItself } = run.rollout;
  const unawaited = new Set(run.rollout.unawaited);
  const isAwaited = (target: number): boolean => !unawaited.has(run.names[target]);
  const unmetBefore = (index: number) =>
    externalWaits.filter((wait) => wait.before === steps[index]?.name && run.unmetWaits.has(wait.name));
  const waves = inSteps(run, isAwaited, (index) => unmetBefore(index).length === 0);

  const reconcile = (): void => {
    for (const child of run.firstInstall ? [] : independent) {
      const target = run.indexes.get(child);
      if (target !== undefined && run.isStartable(target)) run.start(target);
    }
    waves.reconcile();
  };

  const obstacle = (target: number): Hold<At> | undefined =>
    awaitsItself && run.names[target] === name
      ? { message: 'it is the root itself, which is not healthy until its own sync has ended', at: run.rollout.at }
      : undefined;

  const holds = (): Hold<At>[] => {
    const index = waves.current();
    const wave = steps[index];
    const waits = unmetBefore(index).map((wait) => ({
      message: `${wave.name} waits for the Application ${wait.name} to be synced and healthy`,
      at: wait.at,
    }));
    if (waits.length > 0) return [...waits, ...unsynced(run)];
    const next = steps.find((_, later) => later > index && run.namesOf(run.members[later], WAITING).length > 0);
    if (!next) return unsynced(run);
    const stuck = run.namesOf(run.members[index].filter(isAwaited), WAITING, STARTED, FAILED);
    const message = `${next.name} waits for ${formatList(stuck)} of ${wave.name} to be healthy`;
    return [{ message, setting: 'argocd.argoproj.io/sync-wave', at: wave.at }, ...unsynced(run)];
  };
  return { ...waves, reconcile, obstacle, holds };
}
