import { defined, dig, digList, digText, groupBy, isData, remember, sorted } from '../core/data';
import { identity } from '../core/declared';
import { emptyPick, type Pick, picker } from '../core/dependencies';
import type { SourceEditor } from '../core/edit';
import type { Dependency } from '../core/graph';
import { sharesNamespace } from '../core/inventory';
import type { Document } from '../core/manifest';
import { at, keyOf } from '../core/position';
import { conform } from '../core/schema';
import { faultReport } from '../core/schema-text';
import { requirementsOf, selectorFaults } from '../core/selector';
import { didYouMean, quote } from '../core/text';
import type { Workspace } from '../core/workspace';
import { APPLICATION, APPLICATION_SET, SYNC_WAVE } from './kinds';
import { lowerWaves, STACK_ADVICE, type WaveNode } from './lower-waves';
import { rootModels } from './root-model';
import type { DependsOn, SourceApplication, SourceStrategy } from './source-types';
import { turnOf } from './sync-order';

const STRATEGY = ['spec', 'strategy'];
const DEPENDS_ON = ['spec', 'dependsOn'];

/** Reads a document through a schema of the source, and reports its faults under `field`. */
function read<T>(
  schema: string,
  document: Document,
  field: string | undefined,
  { complain }: SourceEditor,
): { value: T; sound: boolean } {
  const { value, faults } = conform<T>(schema, document.raw);
  const own = faults.filter(({ path }) => field === undefined || path[1] === field);
  for (const fault of own)
    complain({
      ...faultReport(document, fault),
      rule: fault.kind === 'unknown' ? 'schema/unknown-field' : 'schema/invalid',
    });
  return { value, sound: own.length === 0 };
}

/** A strategy that is wrong, and not merely idle, stays for the rules to report. */
function isIdle(strategy: unknown): boolean {
  const isPlain =
    isData(strategy) &&
    Object.keys(strategy).every((key) => ['type', 'rollingSync'].includes(key) || strategy[key] === 'AllAtOnce');
  return (
    isPlain &&
    ['', 'AllAtOnce', 'RollingSync'].includes(digText(strategy, 'type') ?? '') &&
    Object.values(dig(strategy, 'rollingSync') ?? {}).every((steps) => digList(steps).length === 0)
  );
}

function lowerStrategies(documents: readonly Document[], editor: SourceEditor): void {
  const { edit, declare, complain } = editor;
  const shared = documents
    .filter(({ kind, group }) => kind === 'RolloutStrategy' && group === APPLICATION_SET.group)
    .map((document) => ({
      document,
      spec: read<SourceStrategy>('rolloutstrategy', document, undefined, editor).value.spec,
    }));
  for (const [first, twin] of groupBy(shared, ({ document }) => `${document.namespace}/${document.name}`).values()) {
    if (twin)
      complain({
        rule: 'synth/collision',
        site: at(twin.document, 'metadata', 'name'),
        message: `${twin.document.subject} is defined twice`,
        fix: 'rename one',
        related: [{ site: at(first.document, 'metadata', 'name'), note: 'the first' }],
      });
  }
  for (const { document } of shared) edit(document, { path: [] });
  for (const set of documents.filter((document) => APPLICATION_SET.has(document))) {
    const own = dig(set.raw, ...STRATEGY);
    if (dig(own, 'type') !== 'RolloutStrategy') {
      if (isIdle(own)) edit(set, { path: STRATEGY });
      continue;
    }
    const name = digText(own, 'name') ?? '';
    const near = shared.filter(({ document }) => sharesNamespace(document.namespace, set.namespace));
    const found = near.find(({ document }) => document.name === name);
    const { description, ...strategy } = found?.spec ?? {};
    for (const key of Object.keys(own as object).filter((field) => field !== 'type' && field !== 'name')) {
      complain({
        rule: 'synth/invalid',
        site: keyOf(at(set, ...STRATEGY, key)),
        message: `${set.subject} refers to a RolloutStrategy, and also has ${quote(key)}`,
        fix: 'move it into the RolloutStrategy',
      });
    }
    if (found) declare(set, defined({ description, strategy: name }));
    else {
      const fix = `${didYouMean(
        name,
        near.map(({ document }) => document.name),
      )}Name a RolloutStrategy of this folder, in the set's namespace`;
      complain({
        rule: 'graph/missing',
        site: at(set, ...STRATEGY, 'name'),
        message: `${set.subject} refers to the RolloutStrategy ${quote(name)}, which does not exist`,
        consequence: 'It would have no strategy.',
        fix,
      });
    }
    edit(set, {
      path: STRATEGY,
      value: isIdle(strategy) ? undefined : strategy,
      origin: found && at(found.document, 'spec'),
    });
  }
}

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

function nodesOf(workspace: Workspace): (document: Document) => Node {
  const roots = new Map(
    rootModels(workspace)
      .toReversed()
      .flatMap((root) => root.children.map((child) => [child.document, root.document] as const)),
  );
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
        labels: APPLICATION.read(document).value.metadata.labels,
      };
    });
  return (document) => nodeOf(document);
}

function lowerDependencies(workspace: Workspace, documents: readonly Document[], editor: SourceEditor): void {
  const { edit, declare, complain } = editor;
  const nodeOf = nodesOf(workspace);
  const nodes = documents.filter((document) => APPLICATION.has(document)).map(nodeOf);
  // As upstream proposed it, only Applications of the same namespace and project can match.
  const circles = groupBy(nodes, ({ document }) => `${document.namespace}/${digText(document.raw, 'spec', 'project')}`);
  const edges: Dependency<Node>[] = [];
  for (const circle of circles.values()) {
    const pick = picker(circle);
    for (const from of circle.filter(({ document }) => dig(document.raw, ...DEPENDS_ON) !== undefined)) {
      const { document } = from;
      const { value, sound } = read<SourceApplication>('source-application', document, 'dependsOn', editor);
      const { dependsOn } = value.spec;
      edit(document, { path: DEPENDS_ON });
      if (!dependsOn || !sound) continue;
      reportIdleFields(document, dependsOn, editor);
      const site = (...path: (string | number)[]) => at(document, ...DEPENDS_ON, 'selectors', ...path);
      const picks = dependsOn.selectors.map(({ labelSelector, namePattern }, index): Pick => {
        for (const { path, message } of selectorFaults(labelSelector))
          complain({ rule: 'schema/invalid', site: site(index, 'labelSelector', ...path), message });
        return { requirements: requirementsOf(labelSelector), names: namePattern?.length ? namePattern : undefined };
      });
      const found = new Map(
        picks.flatMap((wanted, index) => pick(wanted).map((to) => [to, { from, to, site: site(index) }] as const)),
      );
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
  for (const [node, wave] of lowerWaves(nodes, edges, complain)) {
    if (wave > (node.floor ?? 0))
      edit((node as Node).document, { path: ['metadata', 'annotations', SYNC_WAVE], value: String(wave) });
  }
  for (const [from, own] of groupBy(edges, (edge) => edge.from))
    declare(from.document, {
      dependsOn: sorted(own.map(({ to }) => identity(to.kind, to.document.namespace, to.name))),
    });
}

/** Lowers the fields of the YAML source. `workspace` holds `documents` where they will stand, so that roots find their children. */
export function lowerArgoSource(workspace: Workspace, documents: readonly Document[], editor: SourceEditor): void {
  lowerStrategies(documents, editor);
  lowerDependencies(workspace, documents, editor);
}
