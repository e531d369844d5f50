import { append, defined, sorted, unique } from '../base/data';
import { InputError } from '../base/errors';
import type { Position, Site } from '../base/position';
import { didYouMean, quote } from '../base/text';
import type { LiveReader, Model } from '../model/engine';
import { phasesOf, type Rollout, stepText, targetsOf, waitsBefore } from '../model/rollout';
import { blockersOf } from './blockers';
import type { Link, Subject } from './links';
import { placeOf } from './models';

export interface Explanation {
  /** The target, or the rollout itself, and where it stands. */
  readonly subject: string;
  readonly kind: Rollout['kind'];
  readonly rollout: string;
  readonly at: Position;
  /** Outermost and earliest first. */
  readonly waitsFor: readonly Link[];
  readonly awaitedBy: readonly Link[];
  /** With live status: its own state, and what holds it now. */
  readonly state?: string;
  readonly blockedBy?: readonly Link[];
}

/** Everything that `start` leads to, nearest first, each with the one that leads to it. */
function chain<T>(start: T, next: (item: T) => readonly T[]): [T, T][] {
  const reachedFrom = new Map<T, T>([[start, start]]);
  for (const item of reachedFrom.keys())
    for (const other of next(item)) if (!reachedFrom.has(other)) reachedFrom.set(other, item);
  return [...reachedFrom].slice(1);
}

/** The subject's places in the roots above it, outermost first. */
function ancestry(rollout: Rollout, all: readonly Rollout[]): Subject[] {
  const places: Subject[] = [];
  for (let inner: Rollout | undefined = rollout; inner; ) {
    const { id }: Rollout = inner;
    inner = all.find(
      (root) =>
        Object.values(root.nested ?? {}).includes(id) &&
        root !== rollout &&
        !places.some((place) => place.rollout === root),
    );
    if (inner)
      places.unshift({
        rollout: inner,
        target: Object.entries(inner.nested ?? {}).find(([, nested]) => nested === id)?.[0],
      });
  }
  return places;
}

function stepLinks({ rollout, target }: Subject): { before: Link<Site>[]; after: Link<Site>[] } {
  const phases = phasesOf(rollout);
  const own = target === undefined ? -1 : phases.findIndex(({ targets }) => targets.includes(target));
  const of = `of ${rollout.name}`;
  const link = (index: number): Link<Site> => {
    const { name, targets, gate, barred, limit, selector, at } = phases[index];
    const unawaited = targets.length > 0 && targets.every((item) => rollout.unawaited?.includes(item));
    const remark = gate
      ? ', a gate that a person must sync'
      : unawaited
        ? ', which is applied first but not awaited'
        : !barred && index < own
          ? `, until at most ${limit} of it are not ready`
          : '';
    const when = index < own && rollout.independent?.includes(target ?? '') ? ', on a first install only' : '';
    return {
      message: `${stepText(rollout, name)} ${of}${rollout.unknown && selector ? ` (${selector})` : ''}${remark}${when}`,
      names: rollout.kind === 'Rollout' ? [] : targets,
      at,
    };
  };
  const used = [...phases.keys()].filter((index) => phases[index].targets.length > 0 || rollout.unknown);
  const before = used.filter((index) => own < 0 || index < own).map(link);
  const add = (message: string, at = rollout.at, names: readonly string[] = []): number =>
    before.push({ message, names, at });
  if (target !== undefined && rollout.unmatched.includes(target))
    return {
      before: [{ message: `nothing will ever start it: it is in no step ${of}`, names: [], at: rollout.at }],
      after: [],
    };
  for (const { name, before: step, at } of waitsBefore(rollout, own))
    add(`the Application ${name} to be synced and healthy, before ${step} ${of}`, at);
  if (rollout.gate && (own < 0 || rollout.paused))
    add(`the approval of step ${quote(rollout.gate.step)} ${of}, with the digest ${rollout.gate.digest}`);
  else if (rollout.paused) add(`a person to unpause ${rollout.name}`);
  if (target === undefined || own < 0) return { before, after: [] };
  const { name, targets, gate, limit, at } = phases[own];
  if (gate) add(`a person to sync it: ${stepText(rollout, name)} ${of} is a gate`, at);
  else if (limit !== null && targets.indexOf(target) >= limit)
    add(
      `a free slot: ${stepText(rollout, name)} ${of} takes ${limit} at a time, in name order, and before it come`,
      at,
      targets.slice(0, targets.indexOf(target)),
    );
  if (rollout.manual?.includes(target))
    add(
      rollout.kind === 'FleetBundle'
        ? 'a person to unpause the cluster'
        : 'a person to sync it, as nothing does so automatically',
    );
  return { before, after: rollout.unawaited?.includes(target) ? [] : used.filter((index) => index > own).map(link) };
}

/** Declared edges between children, and `dependsOn` between bundles, in both directions. */
function edgeLinks(
  { rollout, target, siteOf }: Subject,
  all: readonly Rollout[],
): { before: Link<Site>[]; after: Link<Site>[] } {
  if (rollout.kind === 'FleetBundle') {
    const byId = new Map(all.map((other) => [other.id, other]));
    const needs = (bundle: Rollout): Rollout[] =>
      (bundle.dependsOn ?? []).flatMap((need) => need.rollouts.flatMap((id) => byId.get(id) ?? []));
    const where = target === undefined ? 'on each cluster' : `on ${target}`;
    const before = [rollout, ...chain(rollout, needs).map(([bundle]) => bundle)].flatMap(({ name, dependsOn = [] }) =>
      dependsOn.map(({ text, acceptedStates, yieldsNoBundle, at }) => ({
        message: `${text} to be ${acceptedStates.join(' or ')} ${where}, as ${name} depends on it${yieldsNoBundle ? '. It yields no bundle, so that never happens' : ''}`,
        names: [],
        at,
      })),
    );
    const users = chain(rollout, (bundle) => all.filter((other) => needs(other).includes(bundle)));
    const after = users.map(([user, used]) => ({
      message: `${user.name}, which depends on ${used.name}`,
      names: [],
      at: user.dependsOn?.find((need) => need.rollouts.includes(used.id))?.at ?? user.at,
    }));
    return { before: before.reverse(), after };
  }
  const declared = new Map([...all, rollout].flatMap((root) => Object.entries(root.declared ?? {})));
  if (rollout.kind !== 'AppOfApps' || target === undefined) return { before: [], after: [] };
  const at = (name: string): Site =>
    siteOf?.(name) ??
    [rollout, ...all]
      .flatMap((root) => (root.kind === 'AppOfApps' ? root.steps : []))
      .find(({ targets }) => targets.includes(name))?.at ??
    rollout.at;
  const users = new Map<string, string[]>();
  for (const [name, needs] of declared) for (const need of needs) append(users, need, name);
  return {
    before: chain(target, (name) => declared.get(name) ?? [])
      .map(([need, user]) => ({ message: `${need}, as ${user} depends on it`, names: [], at: at(need) }))
      .reverse(),
    after: chain(target, (name) => users.get(name) ?? []).map(([user, need]) => ({
      message: `${user}, which depends on ${need}`,
      names: [],
      at: at(user),
    })),
  };
}

function explain(subject: Subject, all: readonly Rollout[], live?: LiveReader): Explanation {
  const { rollout, target, siteOf } = subject;
  const places = [...ancestry(rollout, all), subject];
  const links = places.flatMap((place) => [edgeLinks(place, all), stepLinks(place)]);
  const step = target === undefined ? undefined : phasesOf(rollout).find(({ targets }) => targets.includes(target));
  const locate = (link: Link<Site>): Link => ({ ...link, at: placeOf(link.at) });
  const own = target === undefined ? undefined : live?.(rollout, target);
  return defined({
    subject: `${target === undefined ? '' : `${target}, in ${step ? `${stepText(rollout, step.name)} of ` : ''}`}${rollout.kind} ${rollout.name}`,
    kind: rollout.kind,
    rollout: rollout.name,
    at: placeOf((target && siteOf?.(target)) || (step?.at ?? rollout.at)),
    waitsFor: links.flatMap(({ before }) => before).map(locate),
    awaitedBy: [...links.slice(-2), ...links.slice(0, -2).reverse()].flatMap(({ after }) => after).map(locate),
    state:
      live && target !== undefined
        ? own
          ? own.state + (own.detail ? ` (${own.detail})` : '')
          : 'not in the status'
        : undefined,
    blockedBy:
      live &&
      (own?.done && rollout.kind !== 'FleetBundle'
        ? []
        : places.flatMap((place) => blockersOf(place, place === subject, all, live)).map(locate)),
  });
}

/** Explains every Application, bundle or cluster of that name among `wanted`. */
export function why(name: string, wanted: readonly Model[], all: readonly Rollout[], live?: LiveReader): Explanation[] {
  const subjects = wanted.flatMap(({ rollout, clusterOf, siteOf }): Subject[] => {
    const targets =
      rollout.kind === 'Rollout'
        ? []
        : targetsOf(rollout).filter((target) => target === name || clusterOf?.(target) === name);
    return [...(rollout.name === name ? [{ rollout }] : []), ...targets.map((target) => ({ rollout, target, siteOf }))];
  });
  if (subjects.length > 0) return subjects.map((subject) => explain(subject, all, live));
  const known = wanted.flatMap(({ rollout, clusterOf }) => [
    rollout.name,
    ...targetsOf(rollout).flatMap((target) => [target, clusterOf?.(target) ?? target]),
  ]);
  const unknown = wanted.find(({ rollout }) => rollout.unknown)?.rollout;
  const hint = unknown
    ? `The targets of ${unknown.name} are not known: ${unknown.unknown}; ${unknown.remedy}.`
    : '`waves plan` lists the rollouts; an Application in none of them waits for nothing.';
  throw new InputError(
    `no rollout here has an Application, bundle or cluster named ${quote(name)}; ${didYouMean(name, sorted(unique(known)))}${hint}`,
  );
}
