// Which targets a change takes from one release to another.

import { canonical, groupBy } from '../../base/data';
import type { Promotion, UnitPair } from '../../model/change';
import { type DeclaredRelease, declaredReleaseOf } from '../../model/declared-release';
import { NO_COMPONENT, releaseIn, releaseLabeller, trackIn } from '../../model/release-tracks';
import { keepsSources, type Member } from '../../model/releasing';

/** `changed` are the targets whose spec differs. */
export function promotionsOf({ before, after }: UnitPair, changed: readonly string[]): Promotion[] {
  if (!before || !after || !keepsSources(before) || !keepsSources(after)) return [];
  const { record, sources } = after.releasing;
  const members = after.releasing.members();
  const old = new Map(before.releasing.members().map(({ name, release }) => [name, release]));
  const isChanged = new Set(changed);
  const moved = members.filter(
    ({ name, release }) => isChanged.has(name) && old.has(name) && old.get(name) !== release,
  );
  const held = new Set(after.held?.flatMap(({ targets }) => targets));

  return [
    ...groupBy(moved, ({ name, component, release }) => canonical([component, old.get(name), release])).values(),
  ].map((same) => {
    const [{ name, component, release: to = '' }] = same;
    const from = old.get(name) ?? '';
    const track = trackIn(record, component);
    // A declared source that has not been frozen yet is the newest.
    const numberOf = (release: string | undefined): number =>
      releaseIn(track, release)?.number ?? Number.POSITIVE_INFINITY;
    const isRollback =
      Boolean(track?.rolledBack?.includes(from)) && to !== sources[component].name && numberOf(to) < numberOf(from);
    const isBehind = (other: Member): boolean =>
      other.component === component &&
      other.release !== to &&
      !held.has(other.name) &&
      (to === sources[component].name ? other.step >= same[0].step : numberOf(other.release) < numberOf(to));
    const labelOf = releaseLabeller([from, to]);
    return {
      name: component === NO_COMPONENT ? after.name : `${after.name}/${component}`,
      from: [labelOf(from)],
      to: labelOf(to),
      targets: same.map((member) => member.name),
      places: same.map(({ place }) => place),
      remaining: isRollback ? 0 : members.filter(isBehind).length,
      isRollback,
    };
  });
}

/** The sources that a change edits, where no manifest shows that. `changed` are the targets whose spec differs. */
export function declaredReleasesOf({ before, after }: UnitPair, changed: readonly string[]): DeclaredRelease[] {
  if (!before || !after || !keepsSources(before) || !keepsSources(after)) return [];
  const isChanged = new Set(changed);
  const members = after.releasing.members();
  const moved = new Set(members.flatMap(({ name, component }) => (isChanged.has(name) ? component : [])));
  return Object.entries(before.releasing.sources).flatMap(([component, old]) => {
    const now = Object.hasOwn(after.releasing.sources, component) ? after.releasing.sources[component] : old;
    if (now.name === old.name) return [];
    const declared = declaredReleaseOf(after, component, old.name);
    const isShownByTargets = members.length > 0 ? moved.has(component) : changed.length > 0;
    return declared.step === undefined && isShownByTargets ? [] : declared;
  });
}

/** The targets of later steps that a change reaches at once, because it edits something that a release does not freeze. */
export function unreleasedEdits({ before, after, kept }: UnitPair, changed: readonly string[]): string[] {
  if (!before || !after || !keepsSources(before) || !keepsSources(after)) return [];
  const old = new Map(before.releasing.members().map(({ name, release }) => [name, release]));
  const outsideSource = (spec: { value: object }): string => canonical(after.releasing.unfrozenPartOf(spec.value));
  const isChanged = new Set(changed);
  const edited = new Set(
    kept
      .filter(([one, other]) => isChanged.has(other.name) && outsideSource(one) !== outsideSource(other))
      .map(([, { name }]) => name),
  );
  const members = after.releasing.members().filter(({ name }) => edited.has(name) && old.has(name));
  const steps = new Set(members.map(({ step }) => step));
  return steps.size > 1 ? members.map(({ name }) => name) : [];
}
