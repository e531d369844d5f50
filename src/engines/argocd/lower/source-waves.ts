// Gives the Applications and sets of the YAML source their sync waves.

import { dig, remember } from '../../../base/data';
import type { Document } from '../../../kube/manifest';
import type { Labels } from '../../../kube/types';
import { identity } from '../../../model/intent';
import type { Repository } from '../../../model/repository';
import type { SourceEditor } from '../../../model/source-editor';
import { storedEdges } from '../../../model/stored-edges';
import { APPLICATION, APPLICATION_SET, SYNC_WAVE } from '../kinds';
import { followsBranch, rootsOf } from '../read-roots';
import { turnOf } from '../sync-order';
import { readSourceEdges, type SourceNode } from './source-edges';
import { LAST_WAVE, lowerWaves, rollingSetAnnotations, type WaveNode, withRootRetry } from './waves';

/** The root of each child. If several roots sync one child, it is the first of them. */
function rootsByChild(repository: Repository): Map<Document, Document> {
  const roots = new Map<Document, Document>();
  for (const root of rootsOf(repository)) {
    for (const child of root.children) {
      if (!roots.has(child.document)) roots.set(child.document, root.document);
    }
  }
  return roots;
}

/** A function that gives the one node of a document. */
function nodeFactory(repository: Repository): (document: Document) => SourceNode {
  const roots = rootsByChild(repository);
  const rootDocuments = new Set(roots.values());
  const nodes = new Map<Document, SourceNode>();

  // Roots may sync themselves or each other, so the walk upwards stops at a document that it has already visited.
  function nodeOf(document: Document, visited: readonly Document[]): SourceNode {
    return remember(nodes, document, () => {
      const path = [...visited, document];
      const root = roots.get(document);
      return {
        document,
        name: document.name,
        kind: document.kind,
        root: root && !path.includes(root) ? nodeOf(root, path) : undefined,
        writtenWave: turnOf({ document })?.wave,
        syncsOwnFolder: () => rootDocuments.has(document) && followsBranch(document),
        labels: APPLICATION.read(document).value.metadata.labels,
      };
    });
  }
  return (document) => nodeOf(document, []);
}

/** Adds annotations, but keeps any that the user wrote. */
function addAnnotations({ document }: SourceNode, annotations: Labels, { edit }: SourceEditor): void {
  for (const [key, value] of Object.entries(annotations)) {
    const path = ['metadata', 'annotations', key];
    if (dig(document.raw, ...path) === undefined) edit(document, { path, value });
  }
}

/** A root whose children get their waves from synth gets the retry of an AppOfApps. If it syncs itself, it goes last. */
function prepareRoot(repository: Repository, root: SourceNode, editor: SourceEditor): void {
  const { document } = root;
  const { spec } = APPLICATION.read(document).value;
  const retry = withRootRetry(spec, repository.settings).syncPolicy?.retry;
  if (retry !== spec.syncPolicy?.retry) editor.edit(document, { path: ['spec', 'syncPolicy', 'retry'], value: retry });
  const model = rootsOf(repository).find((other) => other.document === document);
  const syncsItself = model?.children.some((child) => child.document === document);
  if (syncsItself) addAnnotations(root, { [SYNC_WAVE]: String(LAST_WAVE) }, editor);
}

function identityOf({ kind, document, name }: SourceNode): string {
  return identity(kind, document.namespace, name);
}

/** Turns `dependsOn` into sync waves, and keeps rolling sets from blocking their roots. */
export function lowerSourceWaves(
  repository: Repository,
  documents: readonly Document[],
  rollingSets: readonly Document[],
  editor: SourceEditor,
): void {
  const nodeOf = nodeFactory(repository);
  const applications = documents.filter((document) => APPLICATION.has(document)).map(nodeOf);
  const sets = documents.filter((document) => APPLICATION_SET.has(document)).map(nodeOf);
  const edges = readSourceEdges(applications, sets, editor);

  const rootsWithNewWaves = new Set<WaveNode | undefined>();
  for (const [node, wave] of lowerWaves(applications, edges, editor.complain)) {
    if (wave <= (node.writtenWave ?? 0)) continue;
    editor.edit((node as SourceNode).document, { path: ['metadata', 'annotations', SYNC_WAVE], value: String(wave) });
    rootsWithNewWaves.add(node.root);
  }
  for (const node of applications) {
    if (rootsWithNewWaves.has(node)) prepareRoot(repository, node, editor);
  }
  for (const set of rollingSets.map(nodeOf)) {
    if (set.root) addAnnotations(set, rollingSetAnnotations(set), editor);
  }
  for (const [node, intent] of storedEdges(edges, identityOf)) editor.declare(node.document, intent);
}
