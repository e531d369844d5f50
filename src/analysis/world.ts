import { groupBy, sorted } from '../base/data';
import { formatCount, formatList } from '../base/text';
import { type Rollout, targetsOf } from '../model/rollout';
import { FAILED, HEALTHY, type Hold, type Run, WAITING } from '../model/run';
import { runOf } from './controllers';

export interface Scenario {
  readonly firstInstall?: boolean;
  /** Whether a target takes the release and is then unhealthy. */
  readonly fails?: (rollout: Rollout<unknown>, target: string) => boolean;
  /** Whether a target can be started, but never applies the release. */
  readonly isOffline?: (rollout: Rollout<unknown>, target: string) => boolean;
}

interface Track<At> {
  readonly run: Run<At>;
  readonly rounds: string[][];
  readonly roundNumbers: number[];
  /** Started, online, and not applied yet. */
  pending: number[];
  readonly offline: string[];
  /** The roots that sync this rollout's object, with its index among their targets. */
  readonly parents: { run: Run<At>; target: number }[];
}

/** For each Application that a root waits for and that is a target here, the id of its rollout. */
export function awaitedElsewhere(rollouts: readonly Rollout<unknown>[]): Map<string, string> {
  const awaited = new Set(rollouts.flatMap(({ externalWaits = [] }) => externalWaits.map(({ name }) => name)));
  const holders =
    awaited.size > 0 ? rollouts.filter(({ kind }) => kind === 'AppOfApps' || kind === 'ApplicationSet') : [];
  return new Map(
    holders.flatMap((rollout) =>
      targetsOf(rollout).flatMap((name) => (awaited.has(name) ? [[name, rollout.id] as const] : [])),
    ),
  );
}

/** Runs rollouts that wait for each other, in common rounds. */
export class World<At> {
  readonly tracks = new Map<string, Track<At>>();
  private readonly runs = new Map<string, Run<At>>();
  private readonly homes: ReadonlyMap<string, string>;

  constructor(
    rollouts: readonly Rollout<At>[],
    private readonly scenario: Scenario,
  ) {
    this.homes = awaitedElsewhere(rollouts);
    for (const rollout of rollouts) {
      const run = runOf(rollout, Boolean(scenario.firstInstall));
      this.runs.set(rollout.id, run);
      this.tracks.set(rollout.id, { run, rounds: [], roundNumbers: [], pending: [], offline: [], parents: [] });
    }
    for (const run of this.runs.values()) {
      for (const [name, id] of Object.entries(run.rollout.nested ?? {}))
        this.tracks.get(id)?.parents.push({ run, target: run.indexes.get(name) ?? 0 });
    }
  }

  private hasBegun({ parents }: Track<At>): boolean {
    const isStarted = ({ run, target }: Track<At>['parents'][number]): boolean =>
      run.states[target] !== WAITING ||
      (!run.firstInstall && Boolean(run.rollout.independent?.includes(run.names[target])));
    return parents.length === 0 || parents.some(isStarted);
  }

  /** The rollout that a child of a root begins, if the root waits for that to be done. */
  private awaitedInner({ run, parents }: Track<At>, target: number): Track<At> | undefined {
    const { nested = {}, unawaited = [], steps } = run.rollout;
    const name = run.names[target];
    const inner = Object.hasOwn(nested, name) ? this.tracks.get(nested[name]) : undefined;
    if (inner?.run.rollout.kind !== 'ApplicationSet') return inner;
    // Nothing waits for a set in the last wave, unless a root above waits for this one.
    const isLast = steps[steps.length - 1].targets.includes(name) && parents.length === 0;
    return isLast || unawaited.includes(name) ? undefined : inner;
  }

  private obstacle(track: Track<At>, target: number): Hold<At> | undefined {
    const inner = this.awaitedInner(track, target)?.run;
    // A set is done without the Applications that are in no step.
    const isDone =
      inner?.isDone ||
      (inner?.rollout.unmatched.length && inner.members.flat().every((member) => inner.states[member] === HEALTHY));
    if (!inner || isDone) return track.run.controller.obstacle?.(target, this.runs);
    const { kind, at } = inner.rollout;
    return {
      message: kind === 'AppOfApps' ? 'its own children are not all healthy' : 'its own rollout is not done',
      at,
    };
  }

  /** An Application that is not a target here is healthy, unless the scenario names it. */
  private isHealthyElsewhere(waiter: Rollout<At>, name: string): boolean {
    const home = this.runs.get(this.homes.get(name) ?? '');
    if (home) return home.states[home.indexes.get(name) ?? -1] === HEALTHY;
    return !this.scenario.fails?.(waiter, name) && !this.scenario.isOffline?.(waiter, name);
  }

  private updateWaits({ rollout, unmetWaits }: Run<At>): void {
    unmetWaits.clear();
    for (const { name } of rollout.externalWaits ?? [])
      if (!this.isHealthyElsewhere(rollout, name)) unmetWaits.add(name);
  }

  /** Every controller reconciles, and then whatever can be applied is. Returns whether anything moved. */
  round(number: number): boolean {
    const { fails, isOffline } = this.scenario;
    const active = [...this.tracks.values()].filter((track) => !track.run.isDone && this.hasBegun(track));
    let moved = false;
    for (const { run, rounds, roundNumbers, pending, offline } of active) {
      this.updateWaits(run);
      const started = run.advance();
      if (started.length === 0) continue;
      moved = true;
      rounds.push(sorted(started.map((target) => run.names[target])));
      roundNumbers.push(number);
      const notReady = new Set(run.rollout.offline);
      for (const target of started) {
        const name = run.names[target];
        if (notReady.has(name) || isOffline?.(run.rollout, name)) offline.push(name);
        else pending.push(target);
      }
    }
    const ready = active.map((track) => new Set(track.pending.filter((target) => !this.obstacle(track, target))));
    for (const [index, track] of active.entries()) {
      for (const target of ready[index]) track.run.finish(target, !fails?.(track.run.rollout, track.run.names[target]));
      track.pending = track.pending.filter((target) => !ready[index].has(target));
      moved ||= ready[index].size > 0;
    }
    return moved;
  }

  /** The step to approve, if nothing but a gate keeps a rollout from going on: its own, or that of a child. */
  gateOf(track: Track<At>, seen: readonly Track<At>[] = []): string | undefined {
    const { run, pending, offline } = track;
    if (seen.includes(track) || !this.hasBegun(track) || offline.length > 0 || run.states.includes(FAILED))
      return undefined;
    const gates =
      pending.length > 0
        ? pending.map((target) => {
            const inner = this.awaitedInner(track, target);
            return inner && this.gateOf(inner, [...seen, track]);
          })
        : run.controller.holds().map(({ approval }) => approval);
    return gates.includes(undefined) ? undefined : gates[0];
  }

  holdsOf(track: Track<At>): Hold<At>[] {
    const { run, pending, parents } = track;
    const { unmatched, at } = run.rollout;
    if (!run.isDone && !this.hasBegun(track))
      return [{ message: `its root ${parents[0].run.rollout.name} never reaches it`, at: parents[0].run.rollout.at }];
    const blocked = pending.flatMap((target) =>
      [this.obstacle(track, target) ?? []].flat().map((hold) => ({ name: run.names[target], hold })),
    );
    const waits = [...groupBy(blocked, ({ hold }) => hold.message).values()].map((all) => ({
      ...all[0].hold,
      message: `${formatList(all.map(({ name }) => name))} cannot finish: ${all[0].hold.message}`,
    }));
    const strays =
      unmatched.length > 0
        ? [
            {
              message: `${formatCount(unmatched.length, 'target')} in no step (${formatList(unmatched)}) will never start`,
              at,
            },
          ]
        : [];
    return [...waits, ...run.controller.holds(), ...strays];
  }
}
