import type { IConstruct } from 'constructs';
import { cached, canonical, groupBy, remember } from '../../src/base/data';
import { at } from '../../src/base/position';
import { lineage, lowerWaves, type WaveNode } from '../../src/engines/argocd/lower/waves';
import { type Wait, waitObjects } from '../../src/engines/argocd/wait-job';
import type { Dependency } from '../../src/model/cycles';
import { emptyPick, picker } from '../../src/model/dependency-selector';
import { identity } from '../../src/model/intent';
import { type SelectedEdge, selectorNamer, storedEdges } from '../../src/model/stored-edges';
import { GENERATED } from '../../src/synth/output-folder';
import { ordered, writeYaml } from '../../src/yaml/write';
import type { DependencySelector } from '../dependency';
import { type Declared, readPick } from '../internal/dependencies';
import type { ManifestObject } from '../internal/manifest-object';
import { pathPart } from '../internal/output-location';
import { type Pass, Role } from '../internal/pass';
import { EXTERNAL, waitFor } from './external';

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

/** The Job with which a root waits for an Application from elsewhere. */
export interface WaitNode extends WaveNode {
  readonly root: ArgoNode;
  readonly wait: Wait;
}

export type GraphNode = ArgoNode | WaitNode;

/** One node for each root and awaited Application, however many children depend on it. */
function waiter(pass: Pass): (from: ArgoNode, declared: Declared) => WaitNode[] | undefined {
  const waits = new Map<string, WaitNode>();
  return ({ root, name }, { target, site }) => {
    const external = EXTERNAL.of(target);
    if (!external) return undefined;
    if (!root) {
      pass.complain({
        rule: 'graph/unordered',
        site,
        message: `${name} depends on ${external.name}, but is under no root that could wait for it`,
        fix: 'create it inside an AppOfApps',
      });
      return [];
    }
    const wait = waitFor(external, root.object.metadata.namespace || 'argocd', site, pass.complain);
    const node = remember(waits, [root.construct.node.path, wait.namespace, wait.name].join('\0'), () => ({
      name: wait.name,
      kind: 'Application',
      root,
      wait,
    }));
    if (canonical(node.wait) !== canonical(wait)) {
      pass.complain({
        rule: 'synth/invalid',
        site,
        message: `${root.name} waits for ${wait.name} with two different timeouts or images`,
        fix: 'call Application.fromName once, and share the result',
      });
    }
    return [node];
  };
}

type ArgoEdge = Dependency<GraphNode> & SelectedEdge<GraphNode>;

/** What one entry of `dependsOn` stands for. */
interface Targets {
  readonly nodes: readonly GraphNode[];
  readonly selectorOf?: (name: string) => string | undefined;
}

function edgesOf(pass: Pass): ArgoEdge[] {
  const waitsOf = waiter(pass);
  const nodes = pass.all(ARGO_NODE);
  const known = new Set(nodes);
  const trees = groupBy(nodes, (node) => lineage(node)[0]);
  const pickable = (members: readonly ArgoNode[]) =>
    members.map((node) => ({ node, name: node.name, labels: node.object.finalMetadata().labels }));
  const pickers = new Map<readonly ArgoNode[], ReturnType<typeof picker<ReturnType<typeof pickable>[number]>>>();
  const among = (members: readonly ArgoNode[]) => remember(pickers, members, () => picker(pickable(members)));
  const targetsOf = (from: ArgoNode, declared: Declared): Targets => {
    const waits = waitsOf(from, declared);
    if (waits) return { nodes: waits };
    const direct = ARGO_NODE.of(declared.target);
    if (direct && known.has(direct)) return { nodes: [direct] };
    const pick = readPick(declared, from.name, pass.complain);
    if (!pick) return { nodes: [] };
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
    const scope = near.length > 0 ? `under ${lineage(from)[0].name}` : 'anywhere';
    return { nodes: found.map(({ node }) => node), selectorOf: selectorNamer(pick, scope) };
  };
  return nodes.flatMap((from) => {
    // `node.addDependency` alone would only order documents, which is never what is meant between children.
    const native = from.root ? from.construct.node.dependencies.filter((other) => ARGO_NODE.of(other)?.root) : [];
    const edges = new Map<GraphNode, ArgoEdge>();
    for (const declared of [
      ...from.dependencies,
      ...native
        .filter((other) => other.node.scope !== from.construct)
        .map((target) => ({ target, site: at(from.object.declaration) })),
    ]) {
      const { nodes: targets, selectorOf } = targetsOf(from, declared);
      for (const to of targets)
        if (!edges.has(to)) edges.set(to, { from, to, site: declared.site, selector: selectorOf?.(to.name) });
    }
    return [...edges.values()];
  });
}

const identityOf = cached((node: GraphNode) =>
  identity(node.kind, 'wait' in node ? node.wait.namespace : node.object.metadata.namespace || undefined, node.name),
);

export const argoGraph = cached((pass: Pass) => {
  const edges = edgesOf(pass);
  const waves = lowerWaves(pass.all(ARGO_NODE), edges, pass.complain);
  // A Job goes as late as it can, so that it holds up as few other children as possible.
  const waits = new Map<WaitNode, number>();
  for (const { from, to } of edges) {
    if ('wait' in to) waits.set(to, Math.min(waits.get(to) ?? Number.POSITIVE_INFINITY, (waves.get(from) ?? 1) - 1));
  }
  return { stored: storedEdges(edges, identityOf), waves, waits };
});

/** The files with which a root waits for Applications from elsewhere. */
export function waitFiles(pass: Pass, root: ArgoNode): [string, string][] {
  const own = [...argoGraph(pass).waits].filter(([node]) => node.root === root);
  return own.map(([{ wait }, wave]) => {
    const { name, objects } = waitObjects(
      wait,
      { name: root.name, namespace: root.object.metadata.namespace || 'argocd' },
      wave,
    );
    return [`job.${pathPart(name)}.yaml`, GENERATED + writeYaml(...objects.map(ordered))];
  });
}
