import type { IConstruct } from 'constructs';
import { lineage, lowerWaves, type WaveNode } from '../../src/argocd/lower-waves';
import { append, cached, groupBy, remember } from '../../src/core/data';
import { emptyPick, picker } from '../../src/core/dependencies';
import type { Dependency } from '../../src/core/graph';
import { at } from '../../src/core/position';
import type { DependencySelector } from '../dependency';
import type { ManifestObject } from './manifest-object';
import { type Pass, Role } from './pass';
import { type Declared, readPick } from './picks';

/** An Application, a root or an ApplicationSet. */
export interface ArgoNode extends WaveNode {
  readonly root: ArgoNode | undefined;
  readonly construct: IConstruct;
  readonly object: ManifestObject;
  readonly dependencies: Declared[];
  /** Set on a root: whether deleting it, or one of its children, deletes what they deployed. */
  readonly cascades?: boolean;
}

export const ARGO_NODE = new Role<ArgoNode>('argo-node');
export const ROOT = new Role<ArgoNode>('root');

function edgesOf(pass: Pass): Dependency<ArgoNode>[] {
  const nodes = pass.all(ARGO_NODE);
  const known = new Set(nodes);
  const trees = groupBy(nodes, (node) => lineage(node)[0]);
  const pickable = (members: readonly ArgoNode[]) =>
    members.map((node) => ({ node, name: node.name, labels: node.object.finalMetadata(pass).labels }));
  const pickers = new Map<readonly ArgoNode[], ReturnType<typeof picker<ReturnType<typeof pickable>[number]>>>();
  const among = (members: readonly ArgoNode[]) => remember(pickers, members, () => picker(pickable(members)));
  const targetsOf = (from: ArgoNode, declared: Declared): readonly ArgoNode[] => {
    const direct = ARGO_NODE.of(declared.target);
    if (direct && known.has(direct)) return [direct];
    const pick = readPick(declared, from.name, pass.complain);
    if (!pick) return [];
    // Matches under another root cannot be ordered, which says more than that nothing matches.
    const near = among(trees.get(lineage(from)[0]) ?? [])(pick);
    const found = near.length > 0 ? near : among(nodes)(pick);
    if (found.length === 0)
      pass.complain(
        emptyPick(
          from.name,
          [pick],
          Boolean((declared.target as DependencySelector).blockOnEmpty),
          pickable(nodes),
          declared.site,
        ),
      );
    return found.map(({ node }) => node);
  };
  return nodes.flatMap((from) => {
    // `node.addDependency` alone would only order documents, which is never what is meant between children.
    const native = from.root ? from.construct.node.dependencies.filter((other) => ARGO_NODE.of(other)?.root) : [];
    const edges = new Map<ArgoNode, Dependency<ArgoNode>>();
    for (const declared of [
      ...from.dependencies,
      ...native
        .filter((other) => other.node.scope !== from.construct)
        .map((target) => ({ target, site: at(from.object.declaration) })),
    ]) {
      for (const to of targetsOf(from, declared)) if (!edges.has(to)) edges.set(to, { from, to, site: declared.site });
    }
    return [...edges.values()];
  });
}

export const argoGraph = cached((pass: Pass) => {
  const edges = edgesOf(pass);
  const dependencies = new Map<ArgoNode, ArgoNode[]>();
  for (const { from, to } of edges) append(dependencies, from, to);
  return { dependencies, waves: lowerWaves(pass.all(ARGO_NODE), edges, pass.complain) };
});
