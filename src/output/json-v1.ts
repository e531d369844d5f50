// Writes the released JSON of every command, field by field, so that no change to the model can alter it.

import type { ResourceSummary } from '../analysis/diff/resource-summary';
import type { ChangeSummary, Review } from '../analysis/diff/review';
import type { Graph } from '../analysis/graph';
import type { Plan, PlannedUnit } from '../analysis/plan';
import type { Simulation } from '../analysis/simulate';
import type { Explanation } from '../analysis/why';
import type { Link } from '../analysis/why/links';
import { cached, defined, unlessEmpty } from '../base/data';
import { timeText } from '../base/duration';
import type { Autofix } from '../base/finding';
import { startOf } from '../base/position';
import type { LintOutcome } from '../lint/outcome';
import type { FieldChange, Promotion, Turn } from '../model/change';
import type { DeclaredRelease } from '../model/declared-release';
import type { Ref } from '../model/edge';
import type { Expanded } from '../model/engine';
import type { Finding } from '../model/finding';
import { arithmeticText } from '../model/limit';
import type { Rule } from '../model/rule';
import type { Hold } from '../model/run';
import type { UnitOutline } from '../model/unit';
import type { UnitGraph } from '../model/unit-graph';
import type { BlastRadius, StepJsonWriter } from '../model/unit-type';
import type { SynthOutcome } from '../synth/outcome';
import { expansionErrorText } from './expand-text';
import type { ReleaseDeclaration, ReleasePromotion } from './json-v1-release-types';
import type * as V1 from './json-v1-types';
import { patchOf } from './patch';
import { declaredText, promotionText } from './promotion-text';
import { renderErrorText, type ShownRelease, type ShownTarget } from './render-text';
import { subjectText } from './why-text';

/** A copy with only the named fields, and without those that are undefined. */
function pick<T extends object, K extends keyof T>(value: T, ...fields: K[]): Pick<T, K> {
  const copy = {} as Pick<T, K>;
  for (const field of fields) if (value[field] !== undefined) copy[field] = value[field];
  return copy;
}

/** The text of a JSON document that a command prints. */
export function jsonText(result: object): string {
  return `${JSON.stringify({ version: 1, ...result }, null, 2)}\n`;
}

function autofixJson(autofix: Autofix): Autofix {
  return defined({
    ...pick(autofix, 'summary', 'effect', 'changesRollout'),
    edits: autofix.edits?.map((edit) => pick(edit, 'line', 'column', 'endLine', 'endColumn', 'text')),
  });
}

export function findingJson(finding: Finding): V1.Finding {
  return defined({
    ...pick(finding, 'rule', 'severity', 'message', 'consequence', 'fix'),
    ...pick(finding, 'file', 'line', 'column', 'length', 'subject', 'note'),
    related: finding.related?.map((other) => pick(other, 'file', 'line', 'column', 'length', 'note')),
    autofix: finding.autofix && autofixJson(finding.autofix),
    whyNotFixed: finding.whyNotFixed,
  });
}

export function lintJson({ findings, summary, fixes }: LintOutcome): V1.LintResult {
  return defined({
    findings: findings.map(findingJson),
    summary: {
      checked: summary.checked,
      unchecked: summary.unchecked.map((group) => pick(group, 'reason', 'remedy', 'subjects')),
      ...pick(summary, 'suppressed', 'baselined', 'staleBaseline'),
    },
    fixed: fixes?.isWritten ? fixes.mended.map(findingJson) : undefined,
    patch: patchOf(fixes?.files ?? []).text || undefined,
  });
}

function kindOf({ type }: UnitOutline): V1.UnitKind {
  return type.kind as V1.UnitKind;
}

function blastRadiusJson(radius: BlastRadius | undefined): V1.BlastRadius | undefined {
  return radius && pick(radius, 'update', 'inRace', 'firstInstall', 'total');
}

function stepJson(step: Parameters<StepJsonWriter>[0], ownFields: Partial<V1.PlanStep> = {}): V1.PlanStep {
  return defined({
    name: step.name,
    targets: step.targets,
    limit: step.limit.value,
    arithmetic: arithmeticText(step.limit),
    selector: step.selector,
    gate: step.isGate || undefined,
    revisions: step.revisions,
    soak: step.soak,
    tolerance: step.tolerated?.value ?? undefined,
    at: startOf(step.at),
    ...pick(ownFields, 'barrier', 'weight', 'canary', 'stable', 'share', 'proceedAt', 'earliestAt'),
    ...pick(ownFields, 'precededBy', 'followedBy', 'pauses'),
  });
}

/** Targets that share a selector share one list of references, which can be long. */
const targetNamesIn = cached((refs: readonly Ref[]): string[] => refs.flatMap(({ target }) => target ?? []));

/** Version 1 has a field for each sort of edge. */
function edgesJson(unit: UnitOutline, graph: UnitGraph): Partial<V1.RolloutPlan> {
  const dependsOn = graph.dependenciesOf(unit).map((edge) =>
    defined({
      text: edge.text,
      rollouts: edge.to.map((ref) => ref.unit),
      yieldsNoBundle: edge.isNeverMet || undefined,
      acceptedStates: edge.acceptedStates ?? [],
      at: startOf(edge.at),
    }),
  );
  const externalWaits = graph
    .stepWaitsOf(unit)
    .map(({ text, from, at }) => ({ name: text, before: from.step ?? '', at: startOf(at) }));
  const declared = graph.targetDependenciesOf(unit).map(({ from, to }) => [from.target, targetNamesIn(to)]);
  const nested = [...graph.nestedIn(unit)].map(([name, { inner }]) => [name, inner.id]);
  return {
    dependsOn: unlessEmpty(dependsOn),
    externalWaits: unlessEmpty(externalWaits),
    declared: unlessEmpty(Object.fromEntries(declared)),
    nested: unlessEmpty(Object.fromEntries(nested)),
    independent: unlessEmpty(graph.startedAtOnceIn(unit)),
  };
}

function unitPlanJson({ unit, blastRadius }: PlannedUnit, graph: UnitGraph): V1.RolloutPlan {
  const { targets, closedGate, race } = unit;
  const ownFields: Partial<V1.RolloutPlan> = unit.type.planFields?.(unit, stepJson) ?? {};
  return defined({
    id: unit.id,
    kind: kindOf(unit),
    ...pick(unit, 'name', 'namespace', 'file'),
    at: startOf(unit.at),
    description: unit.description,
    strategy: unit.sharedStrategy,
    steps: ownFields.steps ?? unit.steps.map((step) => stepJson(step)),
    ...pick(ownFields, 'unweightedSteps', 'replicas', 'autoscaling', 'awaitsItself'),
    ...pick(ownFields, 'maxUnavailable', 'maxUnavailablePartitions', 'maxNew', 'declaredBy', 'windows'),
    ...pick(unit, 'unmatched', 'manual', 'offline', 'unawaited'),
    unknown: targets.unknown?.reason,
    remedy: targets.unknown?.remedy,
    error: targets.error,
    race: race && pick(race, 'cause', 'targets', 'passesGate'),
    promoted: unit.promotion && true,
    held: unit.held?.map((hold) => pick(hold, 'targets', 'reason')),
    paused: unit.isPaused || undefined,
    gate: closedGate && pick(closedGate, 'step', 'digest'),
    awaitingApproval: unlessEmpty(closedGate?.targets),
    ...edgesJson(unit, graph),
    ...pick(unit, 'assumptions', 'caveats'),
    blastRadius: blastRadiusJson(blastRadius),
  });
}

export function planJson({ units, graph }: Plan): V1.PlanResult {
  return { rollouts: units.map((planned) => unitPlanJson(planned, graph)) };
}

function holdJson(hold: Hold): V1.SimulationHold {
  return defined({ ...pick(hold, 'message', 'setting', 'approval'), at: hold.at && startOf(hold.at) });
}

export function simulateJson(simulations: readonly Simulation[]): V1.SimulateResult {
  const rollouts = simulations.map((simulation) => ({
    id: simulation.unit.id,
    kind: kindOf(simulation.unit),
    ...pick(simulation.unit, 'name', 'file'),
    ...pick(simulation, 'rounds', 'roundNumbers', 'outcome', 'untouched', 'failed', 'offline', 'blocked'),
    holds: simulation.holds.map(holdJson),
    ...pick(simulation, 'awaitsApproval'),
  }));
  return { rollouts };
}

export function expandJson(sets: readonly Expanded[]): V1.ExpandResult {
  const applicationSets = sets.map((set) =>
    defined({
      ...pick(set.document, 'name', 'namespace', 'file'),
      applications: set.objects?.map(({ manifest }) => manifest as V1.GeneratedApplication),
      assumptions: unlessEmpty(set.assumptions),
      error: expansionErrorText(set),
      unknown: set.unknown?.reason,
      remedy: set.unknown?.remedy,
    }),
  );
  return { applicationSets };
}

function releaseJson({ release, values, origins, unknown }: ShownRelease): V1.ReleaseValues {
  return defined({
    release,
    values: values as V1.ReleaseValues['values'],
    origins: origins.map(({ path, source, site }) =>
      defined({ path: path.map(String), source, at: site && startOf(site) }),
    ),
    unknown: unknown?.reason,
  });
}

export function renderJson(shown: readonly ShownTarget[]): V1.RenderResult {
  const targets = shown.map((target) =>
    defined({
      ...pick(target, 'name', 'cluster', 'file', 'madeBy'),
      resources: target.resources as V1.RenderedTarget['resources'],
      releases: target.releases?.map(releaseJson),
      assumptions: unlessEmpty(target.assumptions),
      error: renderErrorText(target),
      unknown: target.unknown?.reason,
      remedy: target.unknown?.remedy,
    }),
  );
  return { targets };
}

export function fetchJson(
  results: readonly { readonly source: string; readonly status: string; readonly error?: string }[],
): object {
  return { sources: results.map((result) => pick(result, 'source', 'status', 'error')) };
}

function linkJson({ message, names, at, since, next }: Link): V1.WhyLink {
  return defined({ message, names, at: startOf(at), since: since === undefined ? undefined : timeText(since), next });
}

export function whyJson(name: string, explained: readonly Explanation[]): V1.WhyResult {
  const explanations = explained.map((explanation) =>
    defined({
      subject: subjectText(explanation),
      kind: kindOf(explanation.unit),
      rollout: explanation.unit.name,
      at: startOf(explanation.at),
      waitsFor: explanation.waitsFor.map(linkJson),
      awaitedBy: explanation.awaitedBy.map(linkJson),
      inferred: unlessEmpty(explanation.inferred.map(linkJson)),
      state: explanation.state,
      blockedBy: explanation.blockedBy?.map(linkJson),
    }),
  );
  return { name, explanations };
}

export function graphJson({ nodes, edges }: Graph): object {
  return {
    nodes: nodes.map((node) => ({ ...pick(node, 'id', 'label', 'detail', 'groups', 'junction'), rollout: node.unit })),
    edges: edges.map((edge) => pick(edge, 'from', 'to', 'cyclic', 'inferred')),
  };
}

function fieldJson(field: FieldChange): V1.DiffField {
  return pick(field, 'path', 'before', 'after', 'targets', 'varies');
}

function turnJson(turn: Turn): V1.DiffStep {
  return pick(turn, 'step', 'targets', 'pace');
}

function resourceJson(resource: ResourceSummary): V1.DiffResource {
  return defined({
    ...pick(resource, 'kind', 'name', 'namespace', 'change', 'targets', 'root', 'targetNamespace', 'reason'),
    loss: resource.isLoss || undefined,
    restarts: resource.restarts || undefined,
    move: resource.move && pick(resource.move, 'from', 'to', 'risk', 'fix'),
    fields: resource.fields.map(fieldJson),
  });
}

export function promotionJson(promotion: Promotion): ReleasePromotion {
  const fields = pick(promotion, 'name', 'from', 'to', 'targets', 'remaining');
  return defined({ ...fields, rollback: promotion.isRollback || undefined, message: promotionText(promotion) });
}

export function declarationJson(declared: DeclaredRelease): ReleaseDeclaration {
  return { ...pick(declared, 'name', 'release', 'previous', 'step', 'targets'), message: declaredText(declared) };
}

function changeJson(change: ChangeSummary): V1.DiffChange {
  const { before, after, change: own } = change.blastRadius;
  return defined({
    kind: change.kind as V1.DiffChange['kind'],
    ...pick(change, 'name', 'namespace', 'file', 'root', 'status', 'unknown', 'created'),
    deleted: change.deleted.map((deletion) => pick(deletion, 'name', 'cascades', 'replacedBy', 'movedTo', 'reason')),
    ...pick(change, 'abandoned', 'changed'),
    fields: change.fields.map(fieldJson),
    moves: change.moves.map((move) => pick(move, 'targets', 'from', 'to', 'why')),
    controls: change.controls.map((control) => pick(control, 'what', 'before', 'after')),
    edges: change.edges.map((edge) => pick(edge, 'dependent', 'dependency', 'added')),
    blastRadius: unlessEmpty(
      defined({
        before: blastRadiusJson(before),
        after: blastRadiusJson(after),
        change: own && pick(own, 'update', 'inRace', 'total'),
      }),
    ),
    order: change.order.map(turnJson),
    versions: change.versions.map((version) => ({
      ...pick(version, 'type', 'name', 'before', 'after'),
      targets: version.places.flatMap(({ target }) => target || []),
      order: version.order.map(turnJson),
    })),
    promotions: unlessEmpty(change.promotions.map(promotionJson)),
    declared: unlessEmpty(change.declared.map(declarationJson)),
    gate: change.gate && {
      ...pick(change.gate, 'updated', 'waiting', 'waitsAt', 'digest', 'approved', 'released', 'versions'),
      approvedAtOnce: change.gate.isApprovedAtOnce,
    },
  });
}

export function diffJson(review: Review): V1.DiffResult {
  return {
    verdict: review.verdict,
    changes: review.changes.map(changeJson),
    resources: review.resources.map(resourceJson),
    settings: review.settings.map((edit) => pick(edit, 'path', 'before', 'after')),
    sharedStrategies: review.sharedStrategies.map(({ strategy, units }) => ({ strategy, rollouts: units })),
    unknown: review.unknown,
    findings: review.findings.map(findingJson),
  };
}

export function synthJson({ findings, output, isWritten, changes, gates }: SynthOutcome): object {
  const { added = [], changed = [], removed = [] } = changes ?? {};
  return {
    findings: findings.map(findingJson),
    output,
    written: isWritten,
    added,
    changed,
    removed,
    gates: gates.map((gate) => pick(gate, 'file', 'step', 'digest')),
  };
}

export function explainJson(rules: readonly Rule[]): object {
  const ruleJson = (rule: Rule): object => ({
    ...pick(rule, 'id', 'severity', 'summary', 'consequence', 'fix', 'details', 'upstream'),
    examples: rule.examples().map((example) => pick(example, 'files', 'repair')),
  });
  return { rules: rules.map(ruleJson) };
}

export function importJson(imported: {
  readonly code: string;
  readonly differences: readonly string[];
  readonly notes: readonly string[];
  readonly errors: readonly string[];
}): object {
  return pick(imported, 'code', 'differences', 'notes', 'errors');
}

export function reportJson(report: {
  readonly output: string;
  readonly unitCount: number;
  readonly findingCount: number;
  readonly uncheckedCount: number;
  readonly notes: readonly string[];
  readonly verdict?: string;
  readonly stuckCount?: number;
}): object {
  return {
    output: report.output,
    rollouts: report.unitCount,
    findings: report.findingCount,
    unchecked: report.uncheckedCount,
    notes: report.notes,
    verdict: report.verdict,
    stuck: report.stuckCount,
  };
}
