// Answers the page's questions about its facts. It runs in the browser.
import { append, cached, groupBy, once, sorted, unique, uniqueBy } from '../../base/data';
import type {
  Contents,
  Deployment,
  Facts,
  Flag,
  ShownResource,
  ShownStatus,
  ShownUnit,
  ShownUnitChange,
  TargetGroup,
  UnitFlag,
} from './facts';

/** A unit, or one of its targets. */
export interface Site {
  readonly unit: ShownUnit;
  readonly target?: string;
}

/** An image or a resource, and everything that deploys it. */
export interface Usage {
  readonly name: string;
  readonly sites: () => readonly Site[];
}

export const isComplete = ({ unknown, errors }: Contents): boolean => !unknown && !errors;

export const resourceText = ({ kind, name }: ShownResource): string => `${kind} ${name}`;

/** A kind alone would find nearly every target, so it counts only together with a name. */
function hasName(resource: ShownResource, query: string): boolean {
  return (query.includes(' ') ? resourceText(resource) : resource.name).toLowerCase().includes(query);
}

const childrenOf = cached(({ children }: ShownUnit) => new Map(children));
const targetsOf = cached(({ targets }: Pick<UnitFlag, 'targets'>) => new Set(targets));

const deploymentsByTarget = cached(({ deployments }: ShownUnit) => {
  const byTarget = new Map<string, Deployment[]>();
  for (const deployment of deployments) for (const name of deployment.targets) append(byTarget, name, deployment);
  return byTarget;
});

/** The part of each group that is among `targets`. Groups with none of them are left out. */
function narrow<T extends Pick<TargetGroup, 'targets'>>(groups: readonly T[], targets: ReadonlySet<string>): T[] {
  return groups
    .map((group) => ({ ...group, targets: group.targets.filter((name) => targets.has(name)) }))
    .filter((group) => group.targets.length > 0);
}

export class Lookup {
  private readonly units: ReadonlyMap<string, ShownUnit>;
  private readonly flags: ReadonlyMap<string, readonly UnitFlag[]>;
  private readonly statuses: ReadonlyMap<string, ShownStatus>;
  private readonly changes: ReadonlyMap<string, readonly ShownUnitChange[]>;
  /** The contents that the latest search finds. */
  private found = { query: '', contents: new Set<number>() };

  constructor(private readonly facts: Facts) {
    this.units = new Map(facts.deployments.units.map((unit) => [unit.id, unit]));
    this.flags = groupBy(facts.flags, ({ unit }) => unit);
    this.statuses = new Map(facts.releases?.units.map((status) => [status.unit, status]));
    this.changes = groupBy(facts.change?.units ?? [], ({ unit }) => unit);
  }

  unit(id: string): ShownUnit | undefined {
    return this.units.get(id);
  }

  private readonly unitsWithoutSteps = once(() =>
    groupBy(
      [...this.units.values()].filter(({ isPlanned }) => !isPlanned),
      ({ name }) => name,
    ),
  );

  /** The unit without steps that has a name, if there is exactly one. */
  onlyUnitNamed(name: string): ShownUnit | undefined {
    const named = this.unitsWithoutSteps().get(name);
    return named?.length === 1 ? named[0] : undefined;
  }

  /** The unit that a target is, such as the child of a root. */
  private childOf(id: string, target: string): ShownUnit | undefined {
    const unit = this.unit(id);
    const childId = unit && childrenOf(unit).get(target);
    return childId === undefined ? undefined : this.unit(childId);
  }

  /** The unit that `targets` stand for, if they are a single child. */
  onlyChildOf(id: string, targets: readonly string[]): ShownUnit | undefined {
    return targets.length === 1 ? this.childOf(id, targets[0]) : undefined;
  }

  /** The flags of some targets, or with no targets those of the whole unit. */
  flagsOf(id: string, targets: readonly string[]): Flag[] {
    const isAbout = (flag: UnitFlag): boolean =>
      targets.length === 0 || !flag.targets || targets.some((name) => targetsOf(flag).has(name));
    const ofChildren = targets.flatMap((name) => this.flags.get(this.childOf(id, name)?.id ?? '') ?? []);
    const all = [...(this.flags.get(id) ?? []).filter(isAbout), ...ofChildren];
    const distinct = uniqueBy(all, ({ text }) => text);
    return [...distinct.filter(({ tone }) => tone === 'error'), ...distinct.filter(({ tone }) => tone !== 'error')];
  }

  /** The status of a unit, cut down to `targets` if there are any. */
  statusOf(id: string, targets: readonly string[]): ShownStatus | undefined {
    const status = this.statuses.get(id);
    if (!status || targets.length === 0 || status.steps.length === 0) return status;
    const wanted = new Set(targets);
    const steps = status.steps
      .map((step) => ({
        ...step,
        members: '',
        releases: narrow(step.releases, wanted),
        health: narrow(step.health, wanted),
      }))
      .filter(({ releases, health }) => releases.length + health.length > 0);
    const remarks = status.remarks.filter(({ subjects }) => !subjects || subjects.some((name) => wanted.has(name)));
    return { ...status, steps, remarks };
  }

  changesOf(id: string): readonly ShownUnitChange[] {
    return this.changes.get(id) ?? [];
  }

  /** What some targets deploy, or with no targets what the whole unit does. */
  deploymentsOf({ deployments }: ShownUnit, targets: readonly string[]): readonly Deployment[] {
    if (targets.length === 0) return deployments;
    return [...deployments.filter((one) => one.targets.length === 0), ...narrow(deployments, new Set(targets))];
  }

  contentsOf({ contents }: Deployment): Contents {
    return this.facts.deployments.contents[contents];
  }

  resourcesOf({ resources }: Contents): ShownResource[] {
    return resources.map((index) => this.facts.deployments.resources[index]);
  }

  imagesOf(contents: Contents): string[] {
    return sorted(unique(this.resourcesOf(contents).flatMap(({ images = [] }) => images)));
  }

  private isFound({ contents }: Deployment, query: string): boolean {
    if (this.found.query !== query) {
      const { resources, contents: all } = this.facts.deployments;
      const matches = resources.map(
        (resource) => hasName(resource, query) || resource.images?.some((image) => image.toLowerCase().includes(query)),
      );
      const indexes = all.flatMap((one, index) => (one.resources.some((resource) => matches[resource]) ? index : []));
      this.found = { query, contents: new Set(indexes) };
    }
    return this.found.contents.has(contents);
  }

  /** Whether a target, or else any part of the unit, has an image or a resource that a search in lower case finds. */
  deploys(id: string, target: string | undefined, query: string): boolean {
    const unit = this.unit(id);
    if (!unit) return false;
    if (target !== undefined && unit.children)
      return this.deploys(childrenOf(unit).get(target) ?? '', undefined, query);
    const hasTargets = target !== undefined && deploymentsByTarget(unit).size > 0;
    const deployments = hasTargets ? (deploymentsByTarget(unit).get(target) ?? []) : unit.deployments;
    return deployments.some((deployment) => this.isFound(deployment, query));
  }

  private readonly sitesByContents = once(() => {
    const sites = new Map<number, Site[]>();
    for (const unit of this.units.values())
      for (const { contents, targets } of unit.deployments)
        for (const target of targets.length > 0 ? targets : [undefined]) append(sites, contents, { unit, target });
    return sites;
  });

  /** Sorted by name. */
  private usages(namesOf: (resource: ShownResource) => readonly string[]): Usage[] {
    const { resources, contents } = this.facts.deployments;
    const names = resources.map(namesOf);
    const users = new Map<string, number[]>();
    for (const [index, one] of contents.entries())
      for (const name of unique(one.resources.flatMap((resource) => names[resource]))) append(users, name, index);
    return sorted(users.keys()).map((name) => ({
      name,
      sites: () => (users.get(name) ?? []).flatMap((index) => this.sitesByContents().get(index) ?? []),
    }));
  }

  readonly images = once(() => this.usages(({ images = [] }) => images));

  resourcesNamed(query: string): Usage[] {
    return this.usages((resource) => (hasName(resource, query) ? [resourceText(resource)] : []));
  }

  /** How many targets and units may deploy more than the page knows, and how many of those fail to render. */
  readonly incomplete = once((): { count: number; failing: number } => {
    const countWith = (test: (contents: Contents) => unknown): number =>
      this.facts.deployments.contents.flatMap((contents, index) =>
        test(contents) ? (this.sitesByContents().get(index) ?? []) : [],
      ).length;
    return { count: countWith((contents) => !isComplete(contents)), failing: countWith(({ errors }) => errors) };
  });
}
