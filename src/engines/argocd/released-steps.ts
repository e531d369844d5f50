// The steps of a set with releases. Its manifest has none, so they come from what was declared.

import { defined, groupBy, sorted, unique, unlessEmpty } from '../../base/data';
import { at } from '../../base/position';
import { selectorText } from '../../kube/selector';
import { type Limit, NO_LIMIT, paceOf } from '../../model/limit';
import { firstStepFollowsSource, NO_COMPONENT, releaseLabeller } from '../../model/release-tracks';
import { dependenciesOf, type Member, relativesOf, type SourceReleasing } from '../../model/releasing';
import type { Step } from '../../model/step';
import type { DeclaredStep } from '../../model/strategy';
import type { HeldTargets, Promotion } from '../../model/unit';
import { stepLimit } from './rolling-sync';
import type { ExpandedSet, SetOrder } from './set-steps';

/** `size` is that of one component, and is undefined if the Applications are not known. */
function limitsOf({ maxUpdate, tolerate }: DeclaredStep, size: number | undefined): Pick<Step, 'limit' | 'tolerated'> {
  const asWritten = (written: number | string, value: number): Limit => {
    if (typeof written === 'number') return { written, isDefault: false, value: size === undefined ? written : value };
    return {
      written,
      isDefault: false,
      value: size === undefined ? null : value,
      derivation: { type: 'percentage', of: size },
    };
  };
  const { tolerance } = paceOf(maxUpdate, tolerate, size ?? 0);
  const knownLimit = size === undefined ? asWritten(maxUpdate ?? 0, 0) : stepLimit(maxUpdate, size);
  return {
    limit: maxUpdate === undefined ? NO_LIMIT : knownLimit,
    tolerated: tolerate === undefined ? undefined : asWritten(tolerate, tolerance),
  };
}

function promotionOf({ steps, sources }: SourceReleasing, members: readonly Member[]): Promotion {
  const followsSource = firstStepFollowsSource(steps);
  if (NO_COMPONENT in sources) return { followsSource };
  const byComponent = groupBy(members, ({ component }) => component);
  const byPlace = groupBy(members, ({ place }) => place);
  const after = members.flatMap(({ name, component, place }) => {
    const dependencies = dependenciesOf(sources, component);
    const here = (byPlace.get(place) ?? []).filter((other) => dependencies.includes(other.component));
    return here.length > 0 ? [[name, here.map((other) => other.name)]] : [];
  });
  return {
    followsSource,
    components: Object.keys(sources).map((name) => ({
      name,
      targets: (byComponent.get(name) ?? []).map((member) => member.name),
      related: relativesOf(sources, name),
    })),
    after: Object.fromEntries(after),
  };
}

function heldAmong({ record }: SourceReleasing, members: readonly Member[]): HeldTargets[] {
  const names = new Set(members.map(({ name }) => name));
  const holds = (record?.holds ?? []).map(({ reason, targets = {} }) => ({
    reason,
    targets: sorted(Object.values(targets).flat()).filter((name) => names.has(name)),
  }));
  return holds.filter(({ targets }) => targets.length > 0);
}

export function orderOfReleasedSet({ manifest, expansion }: ExpandedSet, releasing: SourceReleasing): SetOrder {
  const members = releasing.members();
  const byStep = groupBy(members, ({ step }) => step);
  const labelOf = releaseLabeller(members.flatMap(({ release }) => release ?? []));
  const isStack = !(NO_COMPONENT in releasing.sources);
  const steps = releasing.steps.map((declared, index): Step => {
    const own = byStep.get(index) ?? [];
    const sizes = [...groupBy(own, ({ component }) => component).values()].map(({ length }) => length);
    const releases = sorted(unique(own.flatMap(({ release }) => release ?? []))).map(labelOf);
    return {
      ...defined(limitsOf(declared, expansion.generated && Math.max(0, ...sizes))),
      name: declared.name,
      targets: own.map(({ name }) => name),
      soak: declared.soak,
      isGate: Boolean(declared.manual),
      selector: selectorText(declared.requirements),
      revisions: isStack ? undefined : unlessEmpty(releases),
      at: at(manifest.document, 'spec', 'templatePatch'),
      detail: undefined,
    };
  });
  return {
    steps,
    unmatched: [],
    promotion: promotionOf(releasing, members),
    held: unlessEmpty(heldAmong(releasing, members)),
  };
}
