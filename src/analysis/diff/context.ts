// Gives the comparison of one unit what it needs to know about the rest of the change.
import { cached, groupBy, once, toList, unique } from '../../base/data';
import type { Document } from '../../kube/manifest';
import type { UnitPair } from '../../model/change';
import type { ResourceEffect } from '../../model/resource-change';
import type { TargetSpec } from '../../model/target';
import type { Unit } from '../../model/unit';
import type { Sides } from '../../repository/sides';
import { unitGraphOf } from '../units';
import type { ComparisonContext } from './compare-unit';
import { objectKindOf } from './pairs';
import type { ResourceComparer, TargetOutcome } from './resources';
import { ownersIn } from './resources/targets';
import { imagesIn } from './versions';

/** Finds the new target that deploys the same thing to the same place as a deleted one, or that has its name. */
function successorFinder(pairs: readonly UnitPair[]): ComparisonContext['successorOf'] {
  // If the targets are clusters, the cluster must be the same too, and the successor is named after its unit.
  const keysOf = ({ type }: Unit, { name, identity }: TargetSpec): string[] =>
    type.targetsAreClusters ? [`${name}\0${identity}`] : [`${type.words.changedTarget} ${name}`, `\0${identity}`];
  const successors = new Map<string, { name: string; unit: Unit }>();
  for (const { unit, created } of pairs) {
    for (const spec of created.filter(({ identity }) => identity))
      for (const key of keysOf(unit, spec))
        successors.set(key, { name: unit.type.targetsAreClusters ? unit.name : spec.name, unit });
  }
  return (unit, spec) => {
    const [successor] = keysOf(unit, spec).flatMap((key) => successors.get(key) ?? []);
    if (!successor) return {};
    const isMove = successor.name === spec.name && successor.unit.document.subject !== unit.document.subject;
    return {
      replacedBy: successor.name,
      movedTo: isMove ? `${objectKindOf(successor.unit)} ${successor.unit.name}` : undefined,
    };
  };
}

function versionsRunBy(outcomes: readonly TargetOutcome[], comparer: ResourceComparer): string[] {
  const targets = outcomes.map(({ target }) => target);
  const sources = targets.flatMap(({ deployer, after }) => (after ? deployer.versionsOf(after.spec) : []));
  comparer.renderings.render(targets);
  const images = unique(targets.map(({ after }) => comparer.renderings.of(after)?.resources ?? [])).flatMap(imagesIn);
  return unique([...sources.map(({ name, version }) => `${name} ${version}`), ...images]);
}

export function contextOf(
  sides: Sides,
  pairs: readonly UnitPair[],
  outcomes: readonly TargetOutcome[],
  comparer: ResourceComparer,
): ComparisonContext {
  const after = unitGraphOf(sides.after);
  const byPair = groupBy(outcomes, ({ target }) => target.pair);
  const byRenderable = groupBy(outcomes, ({ target }) => target.after?.renderable);
  const unitDocuments = new Set(after.units.map(({ document }) => document));
  const isUnit = (resource: Document): boolean => unitDocuments.has(resource);
  const effectsByUnit = once(() => {
    const effects = outcomes.flatMap((outcome) =>
      outcome.effects.filter((effect) => toList(effect.after).some(isUnit)),
    );
    return groupBy(effects, (effect) => effect.after);
  });
  const effectsBeside = (document: Document): ResourceEffect[] =>
    (ownersIn(sides.after).get(document) ?? [])
      .flatMap((owner) => byRenderable.get(owner) ?? [])
      .flatMap(({ effects }) => effects);
  return {
    before: unitGraphOf(sides.before),
    after,
    isUnit,
    outcomesOf: cached(
      (pair: UnitPair) => new Map(byPair.get(pair)?.map((outcome) => [outcome.target.own.spec.name, outcome])),
    ),
    successorOf: successorFinder(pairs),
    versionsRunBy: (some) => versionsRunBy(some, comparer),
    effectsOn: (document) => effectsByUnit().get(document) ?? [],
    effectsBeside,
    volatileEditsOf: (document) => comparer.volatileEditsOf(document),
  };
}
