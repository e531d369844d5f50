import { cached } from '../../../base/data';
import { levelsOf } from '../../../base/graph';
import type { Labels } from '../../../kube/types';
import { cycleReports, type Dependency } from '../../../model/cycles';
import type { Complain } from '../../../model/finding';
import type { Settings } from '../../../model/settings';
import { runs } from '../../../model/versions';
import { ARGO_CD, IGNORE_HEALTH, SYNC_WAVE } from '../kinds';
import { syncsByItself } from '../rolling-sync';
import type { ApplicationSpec } from '../types/application';

/** An Application or ApplicationSet, placed under the root that syncs it. */
export interface WaveNode {
  readonly name: string;
  readonly kind: string;
  readonly root: WaveNode | undefined;
  /** The wave that the user wrote on it. */
  readonly floor?: number;
  /** A root that follows a branch, and so syncs a commit to its folder whatever the root above it is doing. */
  readonly syncsOwnFolder?: boolean;
}

/**
 * For what a root must never wait for, since it does not await its last wave. The number is fixed: one that followed
 * the other children could drop below a child that is being pruned, and would then be awaited.
 */
export const LAST_WAVE = 1_000_000;

/**
 * Keeps a rolling set, which is not healthy while it stands at a gate, from holding up its root. In a nested root it
 * must not count towards that root's health either, or it would hold up the root above.
 */
export function rollingSetAnnotations({ root }: WaveNode): Labels {
  return { [SYNC_WAVE]: String(LAST_WAVE), ...(root?.root && { [IGNORE_HEALTH]: 'true' }) };
}

/**
 * Lets a root go on when a Degraded child recovers, however late. Without `refresh`, which came in Argo CD 3.2, endless
 * retries would keep it on the broken commit. A root that a person syncs must not move to a newer commit by itself.
 */
export function withRootRetry(spec: ApplicationSpec, settings: Settings): ApplicationSpec {
  if (spec.syncPolicy?.retry || !syncsByItself(spec) || !runs(settings, ARGO_CD, '>=3.2.0')) return spec;
  return { ...spec, syncPolicy: { ...spec.syncPolicy, retry: { limit: -1, refresh: true } } };
}

/** The node's roots, outermost first, and then the node. */
export const lineage: (node: WaveNode) => readonly WaveNode[] = cached((node: WaveNode) => [
  ...(node.root ? lineage(node.root) : []),
  node,
]);

export const STACK_ADVICE = 'make both components of one ApplicationStack, which orders them on every cluster';

/** The same edge between two children of one root, which is all that waves can order. */
function betweenSiblings(edge: Dependency<WaveNode>, complain: Complain): Dependency<WaveNode> | undefined {
  const { from, to, site } = edge;
  const refuse = (why: string, consequence: string, fix: string): undefined => {
    complain({
      rule: 'graph/unordered',
      site,
      message: `${from.name} depends on ${to.name}, ${why}`,
      about: to.name,
      consequence,
      fix,
    });
    return undefined;
  };
  if (to.kind === 'ApplicationSet')
    return refuse(
      'which is an ApplicationSet',
      'A set counts as healthy before its Applications are, so nothing would wait for them.',
      STACK_ADVICE,
    );
  if (from.root && from.root === to.root) return edge;
  const [mine, theirs] = [lineage(from), lineage(to)];
  if (mine[0] !== theirs[0]) {
    const where = (node: WaveNode): string =>
      node.root ? `${node.name} is under ${lineage(node)[0].name}` : `${node.name} is under no root`;
    return refuse(
      `but ${where(from)} and ${where(to)}`,
      'Waves order only the children of one root, so both would sync at once.',
      'put both under one root, which may hold other roots; or wait for it with Application.fromName',
    );
  }
  const fork = mine.findIndex((node, depth) => node !== theirs[depth]);
  if (fork < 0 || fork === theirs.length) {
    return refuse(
      'and one of them is a root above the other',
      'A root must sync before its children exist, and is healthy only after they are.',
      'depend on a sibling, or remove the dependency',
    );
  }
  return { from: mine[fork], to: theirs[fork], site };
}

/** Each node's wave among its siblings: its longest path of dependencies. An edge between nested roots orders the roots. */
export function lowerWaves(
  nodes: readonly WaveNode[],
  edges: readonly Dependency<WaveNode>[],
  complain: Complain,
): Map<WaveNode, number> {
  const cycles = cycleReports(edges);
  for (const report of cycles) complain({ ...report, rule: 'graph/cycle' });
  const ordered = edges.flatMap((edge) => (edge.from === edge.to ? [] : (betweenSiblings(edge, complain) ?? [])));
  const nested = cycles.length === 0 && edges.some(({ from, to }) => from.root !== to.root);
  for (const report of nested ? cycleReports(ordered) : []) {
    complain({
      ...report,
      rule: 'graph/unordered',
      message: `nested roots would have to wait for each other: ${report.about}`,
      consequence:
        'A dependency on something inside another root waits for that whole root, so no order of waves keeps all of these.',
      fix: 'move the Applications involved under one root',
    });
  }
  const onInstallOnly = ordered.find(({ from }) => from.syncsOwnFolder);
  if (onInstallOnly) {
    const { from, to, site } = onInstallOnly;
    complain({
      rule: 'graph/unordered',
      severity: 'warning',
      site,
      message: `the nested root ${from.name} waits for ${to.name} on a first install, but not on an update`,
      consequence:
        'A commit inside a nested root leaves the outer folder unchanged. Each nested root then syncs by itself, so they start together.',
      fix: "put Applications whose updates need an order under one root. If only the first install matters, say so with `suppress: { 'graph/unordered': 'the reason' }` on the dependent",
    });
  }
  return levelsOf(nodes, ordered, ({ floor = 0 }) => floor);
}
