// What each target of the report deploys: the names of its resources and their images, and no other value.
import { imageReferencesIn } from '../../analysis/diff/versions';
import type {
  Contents,
  Deployment,
  Deployments,
  Mention,
  ShownResource,
  ShownUnit,
  UnitFlag,
} from '../../analysis/report/facts';
import { namespaceOf } from '../../analysis/resources/identity';
import { GUESSED_FILES } from '../../analysis/resources/targets';
import { labellerOf, placedIn } from '../../analysis/unit-labels';
import { unitGraphOf } from '../../analysis/units';
import { append, cached, groupBy, remember, sortedBy, toList, unique, unlessEmpty } from '../../base/data';
import { positionOf } from '../../base/position';
import type { Document } from '../../kube/manifest';
import { isDefinition } from '../../kube/scope';
import { faultText } from '../../model/fault-sites';
import type { Renderable, Rendered, Rendering } from '../../model/rendering';
import type { Repository } from '../../model/repository';
import { findTarget, isPlanned, type Unit } from '../../model/unit';
import type { UnitGraph } from '../../model/unit-graph';
import type { Origin } from '../../repository/origin';
import { renderedOf, scopesOf } from '../../repository/placements';
import { placeOf } from './places';

/** A list that has each value once. */
class Table<T> {
  readonly values: T[] = [];
  private readonly indexes = new Map<string, number>();

  indexOf(value: T): number {
    return remember(this.indexes, JSON.stringify(value), () => this.values.push(value) - 1);
  }
}

/** The name that a unit's steps have for a rendered target. It is undefined if the unit has no such list. */
export function nameInSteps(unit: Unit, { name, cluster }: Renderable['targets'][number]): string | undefined {
  if (unit.type.stepsHold !== 'targets') return undefined;
  return (findTarget(unit, name) ?? (cluster === undefined ? undefined : findTarget(unit, cluster)))?.name;
}

function sourcesOf(unit: Unit, target: string | undefined): string[] {
  const spec = unit.specOf(target === undefined ? undefined : findTarget(unit, target));
  return (unit.deployer?.versionsOf(spec) ?? []).map(({ type, name, version }) =>
    type === 'chart' ? `chart ${name} ${version}` : `${name} at ${version}`,
  );
}

class ContentsTable {
  readonly resources = new Table<ShownResource>();
  readonly contents = new Table<Contents>();
  /** The objects that only say what other targets run. */
  private readonly declarations: ReadonlySet<Document>;

  constructor(private readonly repository: Repository) {
    const { units } = unitGraphOf(repository);
    this.declarations = new Set(units.filter(({ deployer }) => deployer).map(({ document }) => document));
  }

  private readonly imagesOf = cached((document: Document): string[] | undefined =>
    this.declarations.has(document) || isDefinition(document)
      ? undefined
      : unlessEmpty(unique(imageReferencesIn(document))),
  );

  private resourcesOf({ deployer }: Unit, rendering: Rendering): number[] {
    const resources = rendering.resources
      .filter((document) => deployer?.applies(document) ?? true)
      .map((document) => ({
        kind: document.kind,
        name: document.name,
        namespace: namespaceOf(document, rendering, scopesOf(this.repository)) || undefined,
        turn: deployer?.turnOf?.(document),
        images: this.imagesOf(document),
      }));
    // Those that run something come first.
    const inOrder = sortedBy(resources, ({ images, kind, name }) => [images ? 0 : 1, kind, name].join('\0'));
    return inOrder.map((resource) => this.resources.indexOf(resource));
  }

  /** Many targets share one list of documents, and differ at most in their namespace. */
  private readonly listsOf = cached((_documents: readonly Document[]) => new Map<string, number[]>());

  indexOf(unit: Unit, rendering: Rendering, sources: readonly string[] = []): number {
    const { faults = [], unknown, assumptions = [], isGuess, defaultNamespace, forcedNamespace } = rendering;
    const key = [unit.type.engine, defaultNamespace, forcedNamespace].join('\0');
    const errors = faults.map((fault) => {
      const { file, line } = positionOf(fault.site);
      return { message: `${faultText(fault)} (${file}:${line})`, fix: fault.fix };
    });
    return this.contents.indexOf({
      resources: remember(this.listsOf(rendering.resources), key, () => this.resourcesOf(unit, rendering)),
      sources: unlessEmpty(sources),
      unknown,
      errors: unlessEmpty(errors),
      assumptions: unlessEmpty(isGuess ? [GUESSED_FILES, ...assumptions] : assumptions),
    });
  }

  /** For a unit that has nothing to render. Without a deployer, it is a resource itself. */
  private withoutTargets(unit: Unit): Deployment[] {
    const { deployer, document, targets } = unit;
    const whole = (contents: number): Deployment[] => [{ targets: [], contents }];
    if (!deployer)
      return whole(this.indexOf(unit, { resources: [document, ...toList(unit.definition().workload?.document)] }));
    const errors = targets.error === undefined ? undefined : [{ message: targets.error }];
    const { unknown } = targets;
    return unknown || errors ? whole(this.contents.indexOf({ resources: [], unknown, errors })) : [];
  }

  deploymentsOf(unit: Unit, rendered: readonly Rendered[]): Deployment[] {
    if (rendered.length === 0) return this.withoutTargets(unit);
    const all = rendered.map(({ renderable, rendering }) => {
      const targets = renderable.targets.flatMap((target) => nameInSteps(unit, target) ?? []);
      return { targets, contents: this.indexOf(unit, rendering, sourcesOf(unit, targets[0])) };
    });
    return [...groupBy(all, ({ contents }) => contents)].map(([contents, same]) => ({
      targets: same.flatMap(({ targets }) => targets),
      contents,
    }));
  }
}

const UNRENDERABLE = { text: 'cannot render', title: 'its source cannot be rendered', tone: 'error' } as const;

/** Flags the targets that the controller cannot render. */
export function renderFlags({ units, contents }: Deployments): UnitFlag[] {
  return units.flatMap(({ id, deployments }): UnitFlag[] => {
    const failing = deployments.filter((one) => contents[one.contents].errors);
    if (failing.length === 0) return [];
    const isWhole = failing.some(({ targets }) => targets.length === 0);
    return [{ ...UNRENDERABLE, unit: id, targets: isWhole ? undefined : failing.flatMap(({ targets }) => targets) }];
  });
}

/** The targets that deploy each unit which is itself a workload. `labels` has the units on the page. */
function deployersOf(repository: Repository, labels: ReadonlyMap<Unit, string>): Map<Document, Mention[]> {
  const graph = unitGraphOf(repository);
  const workloads = new Set(
    [...labels.keys()].flatMap(({ type, document }) => (type.stepsHold === 'progress' ? document : [])),
  );
  const workloadsAmong = cached((resources: readonly Document[]) => resources.filter((one) => workloads.has(one)));
  const deployers = new Map<Document, Mention[]>();
  for (const { renderable, rendering } of renderedOf(repository)) {
    const unit = graph.find(renderable.unit);
    if (!unit) continue;
    const text = `${unit.type.kind} ${labels.get(unit) ?? unit.name}`;
    for (const workload of workloadsAmong(rendering.resources))
      for (const target of renderable.targets)
        append(deployers, workload, { text, unit: unit.id, target: nameInSteps(unit, target) });
  }
  return deployers;
}

function awaitedElsewhere(graph: UnitGraph<Unit>): string[] {
  const ownTargets = new Set(graph.units.flatMap((unit) => (unit.deployer && !isPlanned(unit) ? unit.name : [])));
  const waits = graph.planned.flatMap((unit) => graph.stepWaitsOf(unit));
  return unique(waits.flatMap(({ to, text }) => (to.length === 0 && !ownTargets.has(text) ? text : [])));
}

export function shownDeployments(repository: Repository, units: readonly Unit[], origin: Origin): Deployments {
  const graph = unitGraphOf(repository);
  const rendered = groupBy(renderedOf(repository), ({ renderable }) => renderable.unit);
  const labelOf = labellerOf(units, (unit) => placedIn(graph, unit));
  const table = new ContentsTable(repository);
  const deployers = deployersOf(repository, new Map(units.map((unit) => [unit, labelOf(unit)])));
  const shown = units.map((unit): ShownUnit => {
    const { id, name, type } = unit;
    const { file, line } = positionOf(unit.at);
    return {
      ...{ id, name, kind: type.kind, label: labelOf(unit) },
      place: placeOf(origin, file, line),
      isPlanned: isPlanned(unit),
      deployments: table.deploymentsOf(unit, rendered.get(id) ?? []),
      children:
        type.stepsHold === 'units'
          ? [...graph.membersOf(unit)].map(([child, target]) => [target, child.id])
          : undefined,
      deployedBy: deployers.get(unit.document),
    };
  });
  return {
    units: shown,
    contents: table.contents.values,
    resources: table.resources.values,
    elsewhere: awaitedElsewhere(graph),
  };
}
