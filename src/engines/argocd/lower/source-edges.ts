// Reads `spec.dependsOn` in the YAML source as edges, and removes it from the documents.

import { dig, digText, groupBy, type Path } from '../../../base/data';
import { at, keyOf, type Site } from '../../../base/position';
import type { Document } from '../../../kube/manifest';
import { requirementsOf, selectorFaults } from '../../../kube/selector';
import type { Labels } from '../../../kube/types';
import type { Dependency } from '../../../model/cycles';
import { type DependencyFilter, noMatchProblem, type Picker, picker } from '../../../model/dependency-selector';
import type { SourceEditor } from '../../../model/source-editor';
import { type SelectedEdge, selectorNamer } from '../../../model/stored-edges';
import type { DependsOn, SourceApplication } from '../types/yaml-source';
import { readWithSchema } from './source-reading';
import { STACK_ADVICE, type WaveNode } from './waves';

const DEPENDS_ON = ['spec', 'dependsOn'];

/** An Application or an ApplicationSet of the YAML source. */
export interface SourceNode extends WaveNode {
  readonly document: Document;
  readonly labels?: Labels;
}

export type SourceEdge = Dependency<SourceNode> & SelectedEdge<SourceNode>;

/** The Applications that can depend on each other. */
interface Scope {
  /** `NAMESPACE/PROJECT`. */
  readonly name: string;
  readonly members: readonly SourceNode[];
  readonly pick: Picker<SourceNode>;
  /** Searches every Application and set of the source, to explain why a selector matches nothing in this scope. */
  readonly pickAnywhere: Picker<SourceNode>;
}

function hasDependsOn({ document }: SourceNode): boolean {
  return dig(document.raw, ...DEPENDS_ON) !== undefined;
}

function selectorSite(document: Document, ...path: Path): Site {
  return at(document, ...DEPENDS_ON, 'selectors', ...path);
}

function reportFieldsWithoutEffect(document: Document, dependsOn: DependsOn, { complain }: SourceEditor): void {
  const { syncDelay, timeout } = dependsOn;
  const siteOf = (field: string): Site => keyOf(at(document, ...DEPENDS_ON, field));
  if (syncDelay) {
    complain({
      rule: 'source/no-effect',
      severity: 'info',
      site: siteOf('syncDelay'),
      message: `the syncDelay of ${syncDelay}s on ${document.subject} is left out: sync waves already provide this delay`,
      consequence: 'It only gave dependencies time to be created, and an earlier wave has created them by then.',
    });
  }
  if (timeout) {
    complain({
      rule: 'source/no-effect',
      site: siteOf('timeout'),
      message: `the timeout of ${timeout}s on ${document.subject} is left out: a sync wave has no timeout`,
    });
  }
}

function readFilters(document: Document, { selectors }: DependsOn, { complain }: SourceEditor): DependencyFilter[] {
  return selectors.map(({ labelSelector, namePattern }, index) => {
    for (const { path, message } of selectorFaults(labelSelector)) {
      complain({ rule: 'schema/invalid', site: selectorSite(document, index, 'labelSelector', ...path), message });
    }
    return { requirements: requirementsOf(labelSelector), names: namePattern?.length ? namePattern : undefined };
  });
}

/** Says why an object that matches the selectors cannot be a dependency. */
function adviceAbout({ kind, name }: SourceNode): string {
  if (kind === 'Application') return `${name} matches, but is in another namespace or project`;
  return `${name} is an ApplicationSet; ${STACK_ADVICE}`;
}

function edgesFrom(from: SourceNode, scope: Scope, editor: SourceEditor): SourceEdge[] {
  const { document } = from;
  const { value, isValid } = readWithSchema<SourceApplication>('source-application', document, 'dependsOn', editor);
  const { dependsOn } = value.spec;
  editor.edit(document, { path: DEPENDS_ON });
  if (!dependsOn || !isValid) return [];
  reportFieldsWithoutEffect(document, dependsOn, editor);

  const filters = readFilters(document, dependsOn, editor);
  const edges = new Map<SourceNode, SourceEdge>();
  for (const [index, filter] of filters.entries()) {
    const nameSelector = selectorNamer(filter, `in ${scope.name}`);
    const site = selectorSite(document, index);
    for (const to of scope.pick(filter)) edges.set(to, { from, to, site, selector: nameSelector(to.name) });
  }
  if (edges.size === 0 && filters.length > 0) {
    const blockOnEmpty = Boolean(dependsOn.blockOnEmpty);
    const problem = noMatchProblem(from.name, filters, blockOnEmpty, scope.members, selectorSite(document));
    const [matchElsewhere] = filters.flatMap(scope.pickAnywhere);
    editor.complain(matchElsewhere ? { ...problem, fix: adviceAbout(matchElsewhere) } : problem);
  }
  return [...edges.values()];
}

function rejectDependsOnOfSet({ document }: SourceNode, { edit, complain }: SourceEditor): void {
  complain({
    rule: 'graph/unordered',
    site: keyOf(at(document, ...DEPENDS_ON)),
    message: `${document.subject} has dependsOn, and nothing orders separate ApplicationSets`,
    fix: STACK_ADVICE,
  });
  edit(document, { path: DEPENDS_ON });
}

export function readSourceEdges(
  applications: readonly SourceNode[],
  sets: readonly SourceNode[],
  editor: SourceEditor,
): SourceEdge[] {
  // As in upstream's proposal, only Applications with the same namespace and project can match.
  const scopeOf = ({ document }: SourceNode) => `${document.namespace}/${digText(document.raw, 'spec', 'project')}`;
  const pickAnywhere = picker([...applications, ...sets]);
  const edges = [...groupBy(applications, scopeOf)].flatMap(([name, members]) => {
    const scope = { name, members, pick: picker(members), pickAnywhere };
    return members.filter(hasDependsOn).flatMap((from) => edgesFrom(from, scope, editor));
  });
  for (const set of sets.filter(hasDependsOn)) rejectDependsOnOfSet(set, editor);
  return edges;
}
