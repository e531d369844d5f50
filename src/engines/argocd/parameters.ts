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

/** The generators that are no matrix or merge, at any depth. */
export function leavesOf(generators: readonly Generator[]): Generator[] {
  return generators.flatMap((generator) => {
    const children = (generator.matrix ?? generator.merge)?.generators;
    return children ? leavesOf(children) : [generator];
  });
}

/** How a template reads what its generators say about a target. */
export class Parameters {
  private readonly leaves: readonly Generator[];
  /** Whether every parameter set describes a cluster. */
  readonly overClusters: boolean;

  constructor(
    generators: readonly Generator[],
    readonly goTemplate: boolean,
  ) {
    this.leaves = leavesOf(generators);
    this.overClusters =
      generators.length > 0 &&
      generators.every((generator) => leavesOf([generator]).some((leaf) => leaf.clusters && !leaf.clusters.flatList));
  }

  /** The first of `keys` that every list element has. */
  elementKey(...keys: string[]): string | undefined {
    const elements = this.leaves.flatMap((leaf) => (leaf.list ? (leaf.list.elements ?? []) : [undefined]));
    return keys.find((key) => elements.length > 0 && elements.every((element) => dig(element, key) !== undefined));
  }

  /** A template for a parameter that is always there. */
  field(key: string): string {
    return this.goTemplate ? `{{ .${key} }}` : `{{${key}}}`;
  }

  private inElements(key: string): boolean {
    return this.leaves.some((leaf) =>
      leaf.list?.elements?.some((element) => isData(element) && Object.hasOwn(element, key)),
    );
  }

  /** A Go pipeline for the cluster label or element field `key`. It gives `""` where there is none. */
  pipeline(key: string): string {
    if (key === CLUSTER_LABEL)
      return this.overClusters ? '.nameNormalized' : `normalize .${this.elementKey('cluster', 'name') ?? 'name'}`;
    const field = `dig ${goString(key)} "" . | toString`;
    if (!this.leaves.some((leaf) => leaf.clusters)) return field;
    // Only the built-in cluster lacks `metadata`, and any selector leaves that one out.
    const labelled =
      this.overClusters &&
      this.leaves.every(
        ({ clusters }) =>
          !clusters ||
          Object.keys(clusters.selector?.matchLabels ?? clusters.selector?.matchExpressions ?? {}).length > 0,
      );
    const label = `index ${labelled ? '.metadata.labels' : '(dig "metadata" "labels" (dict) .)'} ${goString(key)}`;
    const elsewhere = this.inElements(key) || this.leaves.some((leaf) => !leaf.clusters && !leaf.list?.elements);
    if (elsewhere) return `${label} | default (${field})`;
    return labelled ? label : `${label} | default ""`;
  }

  /** A template for the same. */
  label(key: string): string {
    if (this.goTemplate) return `{{ ${this.pipeline(key)} }}`;
    if (key === CLUSTER_LABEL)
      return this.field(this.overClusters ? 'nameNormalized' : (this.elementKey('cluster', 'name') ?? 'name'));
    return this.field(this.overClusters && !this.inElements(key) ? `metadata.labels.${key}` : key);
  }
}
