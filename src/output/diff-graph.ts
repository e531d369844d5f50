// Draws the small graph at the end of `waves diff --format markdown`.

import type { ChangeSummary } from '../analysis/diff/review';
import type { GraphEdge, GraphNode } from '../analysis/graph';
import { formatList } from '../base/text';
import { mermaid } from './graph-text';

const MAX_NODES = 60;
const MAX_LABEL_LENGTH = 80;
/** For one unit, at most this many steps and this many new edges are drawn. */
const MAX_PER_UNIT = 8;

const STYLES = {
  created: 'stroke:#1a7f37,stroke-width:3px',
  deleted: 'stroke:#d1242f,stroke-width:3px',
  changed: 'stroke:#bf8700,stroke-width:3px',
};

export interface ChangeGraph {
  readonly mermaid: string;
  /** The graph reached its size limit, so later changes may be missing from it. */
  readonly isFull: boolean;
}

/** Draws each changed unit, the steps in which the change rolls out, and the new edges. */
export function drawChanges(changes: readonly ChangeSummary[]): ChangeGraph {
  const nodes = new Map<string, GraphNode>();
  const edges: GraphEdge[] = [];
  const styles = new Map<string, string>();
  const addNode = (id: string, label: string, detail?: string): void => {
    if (nodes.has(id) && !detail) return;
    const texts = { label: label.slice(0, MAX_LABEL_LENGTH), detail: detail?.slice(0, MAX_LABEL_LENGTH) };
    nodes.set(id, { id, ...texts, groups: [], unit: id });
  };

  for (const change of changes) {
    if (nodes.size >= MAX_NODES) break;
    const { kind, name, status, deleted } = change;
    addNode(name, name, `${kind}, ${status}`);
    styles.set(name, STYLES[status]);

    if (status === 'changed' && deleted.length > 0) {
      const id = `${name}\0deleted`;
      const names = deleted.map((target) => target.name);
      addNode(id, 'deleted', formatList(names, 1));
      styles.set(id, STYLES.deleted);
      edges.push({ from: name, to: id });
    }

    let previous = name;
    for (const [index, { step, targets }] of change.order.slice(0, MAX_PER_UNIT).entries()) {
      const id = `${name}\0${index}`;
      addNode(id, step, formatList(targets, 1));
      edges.push({ from: previous, to: id });
      previous = id;
    }

    const newEdges = change.edges.filter(({ added }) => added);
    for (const { dependency, dependent } of newEdges.slice(0, MAX_PER_UNIT)) {
      addNode(dependency, dependency);
      addNode(dependent, dependent);
      edges.push({ from: dependency, to: dependent });
    }
  }
  return { mermaid: mermaid({ nodes: [...nodes.values()], edges }, styles), isFull: nodes.size >= MAX_NODES };
}
