import { cached } from '../../../base/data';
import { levelsOf } from '../../../base/graph';
import type { Labels } from '../../../kube/types';
import { cycleReports, type Dependency } from '../../../model/cycles';
import type { Complain } from '../../../model/finding';
import type { Settings } from '../../../model/settings';
import { isOlderThan } from '../../../model/versions';
import { ARGO_CD, IGNORE_HEALTH, SYNC_WAVE } from '../kinds';
import { hasAutomatedSync } from '../rolling-sync';
import type { ApplicationSpec } from '../types/application';

/** An Application or ApplicationSet, placed under the root that syncs it. */
export interface WaveNode {
  readonly name: string;
  readonly kind: string;
  readonly root: WaveNode | undefined;
  /** The sync wave that the user wrote on it. Its dependencies can only raise it. */
  readonly writtenWave?: number;
  /** Whether it is a root that follows a branch, and so syncs a commit to its folder whatever the root above it is doing. */
  readonly syncsOwnFolder?: () => boolean;
}

/**
 * The wave for a child that a root must never wait for, because a root does not wait for its last wave. The number is
 * fixed. One that was computed from the other children could fall below the wave of a child that is being pruned, and
 * would then not be the last.
 */
export const LAST_WAVE = 1_000_000;

/**
 * Keeps a rolling set, which is not healthy while it waits at a gate, from blocking its root. In a nested root it
 * must not count towards that root's health either, or it would block the root above.
 */
export function rollingSetAnnotations({ root }: WaveNode): Labels {
  return { [SYNC_WAVE]: String(LAST_WAVE), ...(root?.root && { [IGNORE_HEALTH]: 'true' }) };
}

/**
 * Lets a root continue when a Degraded child recovers, even much later. Without `refresh`, which came in Argo CD 3.2, endless
 * retries would keep it on the broken commit. A root that a person syncs must not move to a newer commit by itself.
 */
export function withRootRetry(spec: ApplicationSpec, settings: Settings): ApplicationSpec {
  if (spec.syncPolicy?.retry || !hasAutomatedSync(spec) || isOlderThan(settings, ARGO_CD, '3.2.0')) return spec;
  return { ...spec, syncPolicy: { ...spec.syncPolicy, retry: { limit: -1, refresh: true } } };
}

/** The roots above a node, outermost first, and then the node itself. */
const pathFromTop: (node: WaveNode) => readonly WaveNode[] = cached((node: WaveNode) => [
  ...(node.root ? pathFromTop(node.root) : []),
  node,
]);

/** The outermost root above a node, or the node itself if it is under no root. */
export function outermostRoot(node: WaveNode): WaveNode {
  return pathFromTop(node)[0];
}

export const STACK_ADVICE = 'make both components of one ApplicationStack, which orders them on every cluster';

type Edge = Dependency<WaveNode>;

function describePlace(node: WaveNode): string {
  return node.root ? `${node.name} is under ${outermostRoot(node).name}` : `${node.name} is not under a root`;
}

/**
 * Sync waves can order only the children of one root. This gives the edge between the two such children that contain
 * the ends of `edge`. If there are none, it reports why and returns undefined.
 */
function toSiblingEdge(edge: Edge, complain: Complain): Edge | undefined {
  const { from, to, site } = edge;
  const reportUnordered = (reason: string, consequence: string, fix: string): undefined => {
    const message = `${from.name} depends on ${to.name}, ${reason}`;
    complain({ rule: 'graph/unordered', site, message, about: to.name, consequence, fix });
    return undefined;
  };
  if (to.kind === 'ApplicationSet') {
    return reportUnordered(
      'which is an ApplicationSet',
      'A set counts as healthy before its Applications are, so nothing would wait for them.',
      from.kind === to.kind ? `give both \`releases\`, or ${STACK_ADVICE}` : STACK_ADVICE,
    );
  }
  if (from.root && from.root === to.root) return edge;
  if (outermostRoot(from) !== outermostRoot(to)) {
    return reportUnordered(
      `but ${describePlace(from)} and ${describePlace(to)}`,
      'Sync waves order only the children of one root, so both would sync at once.',
      'put both under one root, which may contain other roots; or wait for it with Application.fromName',
    );
  }
  const fromPath = pathFromTop(from);
  const toPath = pathFromTop(to);
  const depth = fromPath.findIndex((node, index) => node !== toPath[index]);
  if (depth < 0 || depth === toPath.length) {
    return reportUnordered(
      'and one of them is a root above the other',
      'A root must sync before its children exist, and is healthy only after they are.',
      'depend on a sibling, or remove the dependency',
    );
  }
  return { from: fromPath[depth], to: toPath[depth], site };
}

/** Edges that have no cycle can still form one when each is replaced by an edge between the roots that contain it. */
function checkCyclesBetweenRoots(siblingEdges: readonly Edge[], complain: Complain): void {
  for (const report of cycleReports(siblingEdges)) {
    complain({
      ...report,
      rule: 'graph/unordered',
      message: `nested roots would have to wait for each other: ${report.about}`,
      consequence:
        'A dependency on something inside another root waits for that whole root, so no order of sync waves satisfies all of these.',
      fix: 'move the Applications involved under one root',
    });
  }
}

function checkNestedRootsOnUpdate(siblingEdges: readonly Edge[], complain: Complain): void {
  const edge = siblingEdges.find(({ from }) => from.syncsOwnFolder?.());
  if (!edge) return;
  complain({
    rule: 'graph/unordered',
    severity: 'warning',
    site: edge.site,
    message: `the nested root ${edge.from.name} waits for ${edge.to.name} on a first install, but not on an update`,
    consequence:
      'A commit inside a nested root leaves the outer folder unchanged. Each nested root then syncs by itself, so they start together.',
    fix: "put Applications whose updates need an order under one root. If only the first install matters, say so with `suppress: { 'graph/unordered': 'the reason' }` on the dependent",
  });
}

/** The sync wave of each node among its siblings, which is the length of its longest chain of dependencies. */
export function lowerWaves(
  nodes: readonly WaveNode[],
  edges: readonly Edge[],
  complain: Complain,
): Map<WaveNode, number> {
  const cycles = cycleReports(edges);
  for (const report of cycles) complain({ ...report, rule: 'graph/cycle' });
  const withoutLoops = edges.filter(({ from, to }) => from !== to);
  const siblingEdges = withoutLoops.map((edge) => toSiblingEdge(edge, complain)).filter((edge) => edge !== undefined);
  const crossesRoots = edges.some(({ from, to }) => from.root !== to.root);
  if (cycles.length === 0 && crossesRoots) checkCyclesBetweenRoots(siblingEdges, complain);
  checkNestedRootsOnUpdate(siblingEdges, complain);
  return levelsOf(nodes, siblingEdges, ({ writtenWave = 0 }) => writtenWave);
}
