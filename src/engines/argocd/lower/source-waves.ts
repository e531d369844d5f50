import { dig, digText, groupBy, remember } from '../../../base/data';
import { at, keyOf } from '../../../base/position';
import type { Document } from '../../../kube/manifest';
import { requirementsOf, selectorFaults } from '../../../kube/selector';
import type { Labels } from '../../../kube/types';
import type { Dependency } from '../../../model/cycles';
import { type DependencyFilter, emptyPick, picker } from '../../../model/dependency-selector';
import { identity } from '../../../model/intent';
import type { Repository } from '../../../model/repository';
import type { SourceEditor } from '../../../model/source-editor';
import { type SelectedEdge, selectorNamer, storedEdges } from '../../../model/stored-edges';
import { APPLICATION, APPLICATION_SET, SYNC_WAVE } from '../kinds';
import { followsBranch, rootsOf } from '../read-roots';
import { turnOf } from '../sync-order';
import type { DependsOn, SourceApplication } from '../types/yaml-source';
import { readThrough } from './source-reading';
import { LAST_WAVE, lowerWaves, rollingSetAnnotations, STACK_ADVICE, type WaveNode, withRootRetry } from './waves';

const DEPENDS_ON = ['spec', 'dependsOn'];

function reportIdleFields(document: Document, { syncDelay, timeout }: DependsOn, { complain }: SourceEditor): void {
  const site = (field: string) => keyOf(at(document, ...DEPENDS_ON, field));
  if (syncDelay) {
    const consequence = 'It only gave dependencies time to be created, and an earlier wave has created them by then.';
    complain({
      rule: 'source/no-effect',
      severity: 'info',
      site: site('syncDelay'),
      message: `the syncDelay of ${syncDelay}s on ${document.subject} is needless, and is left out`,
      consequence,
    });
  }
  if (timeout)
    complain({
      rule: 'source/no-effect',
      site: site('timeout'),
      message: `the timeout of ${timeout}s on ${document.subject} is left out: waves cannot time out a sibling`,
    });
}

interface Node extends WaveNode {
  readonly document: Document;
  readonly labels?: Record<string, string>;
}

function nodesOf(repository: Repository): (document: Document) => Node {
  const roots = new Map(
    rootsOf(repository)
      .toReversed()
      .flatMap((root) => root.children.map((child) => [child.document, root.document] as const)),
  );
  const isRoot = new Set(roots.values());
  const nodes = new Map<Document, Node>();
  const nodeOf = (document: Document, below: readonly Document[] = []): Node =>
    remember(nodes, document, () => {
      const root = roots.get(document);
      const above = root && root !== document && !below.includes(root) ? nodeOf(root, [...below, document]) : undefined;
      return {
        document,
        name: document.name,
        kind: document.kind,
        root: above,
        floor: turnOf({ document })?.wave,
        syncsOwnFolder: isRoot.has(document) && followsBranch(document),
        labels: APPLICATION.read(document).value.metadata.labels,
      };
    });
  return (document) => nodeOf(document);
}

type SourceEdge = Dependency<Node> & SelectedEdge<Node>;

/** Takes `dependsOn` out of the documents, and returns the edges that it stood for. */
function readEdges(
  documents: readonly Document[],
  nodeOf: (document: Document) => Node,
  editor: SourceEditor,
): SourceEdge[] {
  const { edit, complain } = editor;
  const nodes = documents.filter((document) => APPLICATION.has(document)).map(nodeOf);
  // As upstream proposed it, only Applications of the same namespace and project can match.
  const circles = groupBy(nodes, ({ document }) => `${document.namespace}/${digText(document.raw, 'spec', 'project')}`);
  const edges: SourceEdge[] = [];
  for (const [scope, circle] of circles) {
    const pick = picker(circle);
    for (const from of circle.filter(({ document }) => dig(document.raw, ...DEPENDS_ON) !== undefined)) {
      const { document } = from;
      const { value, sound } = readThrough<SourceApplication>('source-application', document, 'dependsOn', editor);
      const { dependsOn } = value.spec;
      edit(document, { path: DEPENDS_ON });
      if (!dependsOn || !sound) continue;
      reportIdleFields(document, dependsOn, editor);
      const site = (...path: (string | number)[]) => at(document, ...DEPENDS_ON, 'selectors', ...path);
      const picks = dependsOn.selectors.map(({ labelSelector, namePattern }, index): DependencyFilter => {
        for (const { path, message } of selectorFaults(labelSelector))
          complain({ rule: 'schema/invalid', site: site(index, 'labelSelector', ...path), message });
        return { requirements: requirementsOf(labelSelector), names: namePattern?.length ? namePattern : undefined };
      });
      const found = new Map<Node, SourceEdge>();
      for (const [index, wanted] of picks.entries()) {
        const selectorOf = selectorNamer(wanted, `in ${scope}`);
        const place = site(index);
        for (const to of pick(wanted)) found.set(to, { from, to, site: place, selector: selectorOf(to.name) });
      }
      for (const edge of found.values()) edges.push(edge);
      if (found.size > 0 || picks.length === 0) continue;
      const problem = emptyPick(from.name, picks, Boolean(dependsOn.blockOnEmpty), circle, site());
      const [other] = picks.flatMap(
        picker([...nodes, ...documents.filter((item) => APPLICATION_SET.has(item)).map(nodeOf)]),
      );
      complain(
        other
          ? {
              ...problem,
              fix:
                other.kind === 'Application'
                  ? `${other.name} matches, but is in another namespace or project`
                  : `${other.name} is an ApplicationSet; ${STACK_ADVICE}`,
            }
          : problem,
      );
    }
  }
  for (const set of documents.filter(
    (document) => APPLICATION_SET.has(document) && dig(document.raw, ...DEPENDS_ON) !== undefined,
  )) {
    complain({
      rule: 'graph/unordered',
      site: keyOf(at(set, ...DEPENDS_ON)),
      message: `${set.subject} has dependsOn, and nothing orders separate ApplicationSets`,
      fix: STACK_ADVICE,
    });
    edit(set, { path: DEPENDS_ON });
  }
  return edges;
}

/** What the user wrote stays. */
function annotate({ document }: Node, annotations: Labels, { edit }: SourceEditor): void {
  for (const [key, value] of Object.entries(annotations)) {
    const path = ['metadata', 'annotations', key];
    if (dig(document.raw, ...path) === undefined) edit(document, { path, value });
  }
}

/** A root whose waves synth numbers gets the same retry as an AppOfApps. If it syncs itself, it goes last. */
function equipRoot(repository: Repository, root: Node, editor: SourceEditor): void {
  const { document } = root;
  const { spec } = APPLICATION.read(document).value;
  const retry = withRootRetry(spec, repository.settings).syncPolicy?.retry;
  if (retry !== spec.syncPolicy?.retry) editor.edit(document, { path: ['spec', 'syncPolicy', 'retry'], value: retry });
  const model = rootsOf(repository).find((other) => other.document === document);
  if (model?.children.some((child) => child.document === document))
    annotate(root, { [SYNC_WAVE]: String(LAST_WAVE) }, editor);
}

/** Turns `dependsOn` into sync waves, and keeps rolling sets from holding up their roots. */
export function lowerSourceWaves(
  repository: Repository,
  documents: readonly Document[],
  rollingSets: readonly Document[],
  editor: SourceEditor,
): void {
  const nodeOf = nodesOf(repository);
  const nodes = documents.filter((document) => APPLICATION.has(document)).map(nodeOf);
  const edges = readEdges(documents, nodeOf, editor);
  const numberedRoots = new Set<WaveNode | undefined>();
  for (const [node, wave] of lowerWaves(nodes, edges, editor.complain)) {
    if (wave <= (node.floor ?? 0)) continue;
    editor.edit((node as Node).document, { path: ['metadata', 'annotations', SYNC_WAVE], value: String(wave) });
    numberedRoots.add(node.root);
  }
  for (const root of nodes.filter((node) => numberedRoots.has(node))) equipRoot(repository, root, editor);
  for (const set of rollingSets.map(nodeOf).filter(({ root }) => root))
    annotate(set, rollingSetAnnotations(set), editor);
  const identityOf = ({ kind, document, name }: Node): string => identity(kind, document.namespace, name);
  for (const [node, intent] of storedEdges(edges, identityOf)) editor.declare(node.document, intent);
}
