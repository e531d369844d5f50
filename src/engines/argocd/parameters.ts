import { dig, isData } from '../../base/data';
import type { Generator } from './types/application-set';

/** Carries a cluster's name on its Applications, for steps that select by name. */
export const CLUSTER_LABEL = 'cdk8s-waves/cluster';

/** A Go string literal. JSON's escapes all mean the same in Go. */
export function goString(text: string): string {
  return JSON.stringify(text);
}

/** A Go template that renders as `text`. */
export function goLiteral(text: string): string {
  return text.replace(/\{\{|\{$/g, (braces) => `{{${goString(braces)}}}`);
}

/** Argo CD's `normalize`, which also gives a cluster's `nameNormalized`. */
export function normalizeName(name: string): string {
  return name
    .toLowerCase()
    .replace(/[^-a-z0-9.]/gu, '-')
    .slice(0, 253)
    .replace(/^[-.]+|[-.]+$/g, '');
}

/** The generators, with each matrix and merge replaced by the generators inside it. */
export function leavesOf(generators: readonly Generator[]): Generator[] {
  return generators.flatMap((generator) => {
    const children = (generator.matrix ?? generator.merge)?.generators;
    return children ? leavesOf(children) : [generator];
  });
}

/** Whether a cluster generator has a selector that asks for something. */
function hasSelector({ selector }: NonNullable<Generator['clusters']>): boolean {
  return Object.keys(selector?.matchLabels ?? selector?.matchExpressions ?? {}).length > 0;
}

/** Writes the template text that reads a parameter of the given generators. */
export class Parameters {
  private readonly leaves: readonly Generator[];
  /** Whether every parameter set describes a cluster. */
  readonly overClusters: boolean;

  constructor(
    generators: readonly Generator[],
    readonly goTemplate: boolean,
  ) {
    const givesClusters = (generator: Generator): boolean =>
      leavesOf([generator]).some(({ clusters }) => clusters && !clusters.flatList);
    this.leaves = leavesOf(generators);
    this.overClusters = generators.length > 0 && generators.every(givesClusters);
  }

  /** The first of `keys` that every list element has. It is undefined if there is any other kind of generator. */
  elementKey(...keys: string[]): string | undefined {
    if (!this.leaves.every(({ list }) => list)) return undefined;
    const elements = this.leaves.flatMap(({ list }) => list?.elements ?? []);
    if (elements.length === 0) return undefined;
    return keys.find((key) => elements.every((element) => dig(element, key) !== undefined));
  }

  /** A template for a parameter that is always there. */
  field(key: string): string {
    return this.goTemplate ? `{{ .${key} }}` : `{{${key}}}`;
  }

  private isInSomeElement(key: string): boolean {
    return this.leaves.some((leaf) =>
      leaf.list?.elements?.some((element) => isData(element) && Object.hasOwn(element, key)),
    );
  }

  /** The parameter that has the cluster's name, for generators that are not over clusters. */
  private clusterNameKey(): string {
    return this.elementKey('cluster', 'name') ?? 'name';
  }

  /** A Go pipeline for the cluster label or element field `key`. It gives `""` where there is none. */
  pipeline(key: string): string {
    if (key === CLUSTER_LABEL) return this.overClusters ? '.nameNormalized' : `normalize .${this.clusterNameKey()}`;
    const field = `dig ${goString(key)} "" . | toString`;
    if (!this.leaves.some(({ clusters }) => clusters)) return field;

    // Only the built-in cluster lacks `metadata`, and any selector leaves that one out.
    const alwaysHasLabels =
      this.overClusters && this.leaves.every(({ clusters }) => !clusters || hasSelector(clusters));
    const labels = alwaysHasLabels ? '.metadata.labels' : '(dig "metadata" "labels" (dict) .)';
    const label = `index ${labels} ${goString(key)}`;
    const hasUnknownFields = this.leaves.some(({ clusters, list }) => !clusters && !list?.elements);
    if (hasUnknownFields || this.isInSomeElement(key)) return `${label} | default (${field})`;
    return alwaysHasLabels ? label : `${label} | default ""`;
  }

  /** A whole template for the cluster label or element field `key`. */
  label(key: string): string {
    if (this.goTemplate) return `{{ ${this.pipeline(key)} }}`;
    if (key === CLUSTER_LABEL) return this.field(this.overClusters ? 'nameNormalized' : this.clusterNameKey());
    return this.field(this.overClusters && !this.isInSomeElement(key) ? `metadata.labels.${key}` : key);
  }
}
