import { cached, remember } from '../../base/data';
import type { Site } from '../../base/position';
import type { Edge } from '../../model/edge';
import { acceptedStatesText } from '../../model/edge';
import type { UnitOutline } from '../../model/unit';
import type { UnitGraph } from '../../model/unit-graph';
import type { Links, Subject } from './links';
import { link, siteOfContained } from './links';

/** A unit or one of its targets. There is one object for each, so that they can be compared. */
interface Party {
  readonly unit: UnitOutline;
  readonly target?: string;
  readonly name: string;
  /** Its own dependencies. */
  readonly edges: Edge[];
  readonly dependencies: Party[];
  readonly dependents: Party[];
}

type PartyFinder = (unit: UnitOutline, target: string | undefined) => Party;

/** Indexes the dependencies between units, and between targets, in both directions. */
const partiesOf = cached((graph: UnitGraph): PartyFinder => {
  const byUnit = new Map<string, Map<string | undefined, Party>>();
  const partyOf: PartyFinder = (unit, target) => {
    const parties = remember(byUnit, unit.id, () => new Map<string | undefined, Party>());
    return remember(parties, target, () => ({
      unit,
      target,
      name: target ?? unit.name,
      edges: [],
      dependencies: [],
      dependents: [],
    }));
  };
  for (const unit of graph.planned) {
    for (const edge of [...graph.dependenciesOf(unit), ...graph.targetDependenciesOf(unit)]) {
      const from = partyOf(unit, edge.from.target);
      from.edges.push(edge);
      for (const ref of edge.to) {
        const other = graph.find(ref.unit);
        if (!other) continue;
        const to = partyOf(other, ref.target);
        from.dependencies.push(to);
        to.dependents.push(from);
      }
    }
  }
  return partyOf;
});

/** Everything that `start` leads to, nearest first, each with the one that it was reached from. */
function reachedFrom(start: Party, direction: 'dependencies' | 'dependents'): [reached: Party, from: Party][] {
  const origins = new Map([[start, start]]);
  // The loop also visits the parties that it adds.
  for (const party of origins.keys())
    for (const next of party[direction]) if (!origins.has(next)) origins.set(next, party);
  return [...origins].slice(1);
}

/** What the subject's unit depends on as a whole, at any depth, and the units that depend on it. */
function unitLinks(start: Party, { unit, target }: Subject): Links {
  const { targetsAreClusters, words } = unit.type;
  const where = targetsAreClusters ? ` on ${target ?? 'each cluster'}` : '';
  const dependents = [start, ...reachedFrom(start, 'dependencies').map(([party]) => party)];
  const before = dependents.flatMap(({ name, edges }) =>
    edges.map((edge) => {
      const never = edge.isNeverMet ? `. It ${words.neverMet}, so that never happens` : '';
      return link(`${edge.text} to be ${acceptedStatesText(edge)}${where}, as ${name} depends on it${never}`, edge.at);
    }),
  );
  const after = reachedFrom(start, 'dependents').map(([dependent, dependency]) => {
    const edge = dependent.edges.find(({ to }) => to.some((ref) => ref.unit === dependency.unit.id));
    return link(`${dependent.name}, which depends on ${dependency.name}`, (edge ?? dependent.unit).at);
  });
  return { before: before.reverse(), after };
}

/** The same for the subject's target. */
function targetLinks(start: Party, subject: Subject, graph: UnitGraph): Links {
  const siteOf = ({ unit, name }: Party): Site => {
    const own = subject.isAncestor ? undefined : siteOfContained(graph, subject.unit, name);
    return own ?? unit.steps.find(({ targets }) => targets.includes(name))?.at ?? subject.unit.at;
  };
  const before = reachedFrom(start, 'dependencies').map(([dependency, dependent]) =>
    link(`${dependency.name}, as ${dependent.name} depends on it`, siteOf(dependency)),
  );
  const after = reachedFrom(start, 'dependents').map(([dependent, dependency]) =>
    link(`${dependent.name}, which depends on ${dependency.name}`, siteOf(dependent)),
  );
  return { before: before.reverse(), after };
}

/** What a subject depends on at any depth, and what depends on it. */
export function dependencyLinks(subject: Subject, graph: UnitGraph): Links {
  const partyOf = partiesOf(graph);
  const ofUnit = unitLinks(partyOf(subject.unit, undefined), subject);
  if (subject.target === undefined) return ofUnit;
  const ofTarget = targetLinks(partyOf(subject.unit, subject.target), subject, graph);
  return { before: [...ofUnit.before, ...ofTarget.before], after: [...ofTarget.after, ...ofUnit.after] };
}
