import type { Site } from '../base/position';
import { quote } from '../base/text';
import type { LiveReader } from '../model/engine';
import { type Rollout, type Stage, stepText, targetsOf, waitsBefore } from '../model/rollout';
import type { Link, Subject } from './links';

function described(rollout: Rollout, targets: readonly string[], live: LiveReader): string[] {
  return targets.map((name) => {
    const status = live(rollout, name);
    return `${name} (${status ? (status.detail ?? status.state) : 'not in the status'})`;
  });
}

/** The step before `end` at which the controller stops. */
function stoppedAt(rollout: Rollout, end: number, live: LiveReader): Link<Site> | undefined {
  let lost = 0;
  for (const step of rollout.steps.slice(0, end)) {
    const behind = step.targets.filter((name) => !rollout.unawaited?.includes(name) && !live(rollout, name)?.done);
    const tolerated = rollout.kind === 'FleetBundle' ? (step.limit ?? 0) : 0;
    if (behind.length <= tolerated || ++lost <= (rollout.maxUnavailablePartitions ?? 0)) continue;
    const message = `${stepText(rollout, step.name)} of ${rollout.name} ${step.gate ? 'is a gate that nobody has synced' : 'is not done'}`;
    return { message, names: described(rollout, behind, live), at: step.at };
  }
  return undefined;
}

function withoutSlot(rollout: Rollout, step: Stage, target: string, live: LiveReader): Link<Site> | undefined {
  const where = `${stepText(rollout, step.name)} of ${rollout.name}`;
  if (step.gate) return { message: `${where} is a gate: a person must sync it`, names: [], at: step.at };
  const holders = (names: readonly string[]): string[] =>
    names.filter((name) => name !== target && live(rollout, name)?.inFlight);
  const [own, all] = [holders(step.targets), holders(targetsOf(rollout))];
  if (step.limit !== null && own.length >= step.limit)
    return {
      message: `${where} has no free slot, of ${step.limit}`,
      names: described(rollout, own, live),
      at: step.at,
    };
  const { maxUnavailable = Number.POSITIVE_INFINITY } = rollout;
  return all.length >= maxUnavailable
    ? {
        message: `${rollout.name} has no free slot, of ${maxUnavailable}`,
        names: described(rollout, all, live),
        at: rollout.at,
      }
    : undefined;
}

function unmetNeeds(
  rollout: Rollout,
  clusters: readonly string[],
  all: readonly Rollout[],
  live: LiveReader,
): Link<Site>[] {
  return (rollout.dependsOn ?? []).flatMap(({ text, rollouts, acceptedStates, at }) => {
    const bundles = rollouts.length > 0 ? all.filter(({ id }) => rollouts.includes(id)) : [{ ...rollout, name: text }];
    const names = clusters.flatMap((cluster) => {
      const states = bundles.flatMap((bundle) => live(bundle, cluster)?.state ?? []);
      const refused =
        states.length === 0 ? 'not in the status' : states.find((state) => !acceptedStates.includes(state));
      return refused ? [`${cluster} (${refused})`] : [];
    });
    return names.length > 0
      ? [{ message: `its dependency ${text} is not ${acceptedStates.join(' or ')} on`, names, at }]
      : [];
  });
}

/** What holds a subject now. Where it is only a root above the subject, what it has already begun holds nothing. */
export function blockersOf(
  { rollout, target }: Subject,
  isOwn: boolean,
  all: readonly Rollout[],
  live: LiveReader,
): Link<Site>[] {
  const { steps, gate, at } = rollout;
  const own = target === undefined ? undefined : live(rollout, target);
  const index = target === undefined ? -1 : steps.findIndex(({ targets }) => targets.includes(target));
  const needs = unmetNeeds(
    rollout,
    target === undefined ? targetsOf(rollout).filter((name) => !live(rollout, name)?.done) : own?.done ? [] : [target],
    all,
    live,
  );
  const link = (message: string): Link<Site> => ({ message, names: [], at });
  if (rollout.kind === 'Rollout' || (!isOwn && own)) return [];
  if (own?.inFlight)
    return needs.length > 0 ? needs : [link(`nothing but itself: it has started, and is ${own.detail ?? own.state}`)];
  if (target !== undefined && rollout.unmatched.includes(target)) return [link(`it is in no step of ${rollout.name}`)];
  const approval =
    gate && (index < 0 || rollout.paused)
      ? link(`step ${quote(gate.step)} awaits approval of the digest ${gate.digest}`)
      : rollout.paused
        ? link(`${rollout.name} is paused`)
        : undefined;
  const earlier = stoppedAt(rollout, index < 0 ? steps.length : index, live);
  const slot =
    target !== undefined && index >= 0 && !earlier && !own?.done
      ? withoutSlot(rollout, steps[index], target, live)
      : undefined;
  const manual =
    target !== undefined && rollout.manual?.includes(target)
      ? link(`only a person can ${rollout.kind === 'FleetBundle' ? 'unpause' : 'sync'} ${target}`)
      : undefined;
  const waits = waitsBefore(rollout, index)
    .filter(({ name }) => !live(rollout, name)?.done)
    .map(({ name, before, at: place }) => ({
      message: `${before} of ${rollout.name} waits for an Application from elsewhere`,
      names: described(rollout, [name], live),
      at: place,
    }));
  return [...[earlier, approval, slot, manual].filter((item) => item !== undefined), ...waits, ...needs];
}
