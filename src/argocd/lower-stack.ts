import { type Data, defined, groupBy, sortedBy, unique, unlessEmpty } from '../core/data';
import { cycleReports, type Dependency, levelsOf } from '../core/graph';
import type { Labels, LabelSelectorRequirement as Requirement } from '../core/kubernetes';
import type { Site } from '../core/position';
import { conform } from '../core/schema';
import { faultReport } from '../core/schema-text';
import { meetsAll, selectorText } from '../core/selector';
import { implies, satisfiable } from '../core/selector-logic';
import { readSelector, type Selector, type Step } from '../core/strategy';
import { didYouMean, quote, some } from '../core/text';
import { APPLICATION } from './kinds';
import { type ApplicationOptions, checkSource, lowerApplicationSpec } from './lower-application';
import {
  checkDestinations,
  checkStepNames,
  clusterGenerator,
  lowerTargets,
  type SetContext,
  type SetTargets,
  targetCluster,
  targetName,
  wiredLabels,
} from './lower-set';
import { byStep, type LabelStep, labelSteps, rollingSync } from './lower-steps';
import { goLiteral, goString, leavesOf, Parameters } from './parameters';
import type { ApplicationSetSpec, ApplicationSetSyncPolicy } from './set-types';

const COMPONENT_LABEL = 'cdk8s-waves/component';
const LEVEL_LABEL = 'cdk8s-waves/level';

/** Every string is a template, as in an ApplicationSet. */
export interface ComponentOptions extends ApplicationOptions {
  /**
   * Narrows the stack's clusters. What this depends on must be on all of them.
   * @default all of the stack's
   */
  readonly clusters?: Selector;
  /** Of the generated Applications, and for a dependency's selector. */
  readonly labels?: Labels;
  /** Helm values for the targets of a step, by its name. They are merged over `source.helm.valuesObject`. */
  readonly valuesByStep?: Readonly<Record<string, Data>>;
  /** The same by cluster name, merged over those of its step. */
  readonly valuesByCluster?: Readonly<Record<string, Data>>;
}

export interface StackOptions extends SetTargets, Readonly<ApplicationSetSyncPolicy> {
  /**
   * A template for the end of each name, `STACK-COMPONENT-TARGET`.
   * @default the cluster's name, or a pull request's number
   */
  readonly targetName?: string;
  /**
   * `Reverse` needs Argo CD 3.2.
   * @default 'Reverse'
   */
  readonly deletionOrder?: 'Reverse' | 'AllAtOnce';
}

export interface Component {
  readonly name: string;
  readonly options: ComponentOptions;
  readonly site: Site;
}

export interface StackContext extends SetContext {
  readonly components: readonly Component[];
  readonly edges: readonly Dependency<Component>[];
  readonly elements?: SetTargets['elements'];
}

function checkPresence(
  { edges, known, complain }: StackContext,
  scopes: ReadonlyMap<Component, readonly Requirement[]>,
): void {
  for (const { from, to, site } of edges) {
    const [mine = [], theirs = []] = [scopes.get(from), scopes.get(to)];
    const lacking = known
      ?.filter(({ labels }) => meetsAll(mine, labels) && !meetsAll(theirs, labels))
      .map(({ name }) => name);
    if (implies(mine, theirs) || lacking?.length === 0) continue;
    complain({
      rule: 'graph/not-targeted',
      severity: lacking || !satisfiable([...mine, ...theirs]) ? 'error' : 'warning',
      site,
      message: `${from.name} depends on ${to.name}, which ${lacking ? `is not deployed to ${some(lacking)}` : `runs only on clusters with ${selectorText(theirs)}`}`,
      consequence: `Where ${to.name} is absent, ${from.name} would be deployed without it.`,
      fix: `widen the \`clusters\` of ${to.name}, or narrow those of ${from.name}`,
    });
  }
}

/** A component as a list element, which the matrix renders with each target's parameters. */
function elementOf(
  { name, options, site }: Component,
  level: number,
  parameters: Parameters,
  stages: readonly Step[],
  context: StackContext,
): object {
  const { clusters, labels = {}, valuesByStep = {}, valuesByCluster = {}, ...application } = options;
  const { complain, known } = context;
  const invalid = (message: string, fix: string): void =>
    complain({ rule: 'synth/invalid', site, message: `${site.source.subject} ${message}`, fix });
  checkSource(application, site, complain);
  checkDestinations({ elements: context.elements, ...application }, parameters, { ...context, site });
  checkStepNames(valuesByStep, 'valuesByStep', stages, { ...context, site });
  if ((clusters || unlessEmpty(valuesByCluster)) && !parameters.overClusters)
    invalid('selects by cluster, but its stack does not run over clusters', 'remove `clusters` and `valuesByCluster`');
  if (
    unlessEmpty({ ...valuesByStep, ...valuesByCluster }) &&
    (!application.source || application.source.kustomize || application.source.directory)
  )
    invalid('has Helm values, but no single Helm source', 'give it a `source` with a chart');
  const names = known?.map((cluster) => cluster.name);
  for (const stray of Object.keys(valuesByCluster).filter((key) => names && !names.includes(key)))
    invalid(
      `has values for ${quote(stray)}, which is not in the inventory`,
      `${didYouMean(stray, names ?? [])}Name a cluster`,
    );
  const { project, ...spec } = lowerApplicationSpec(application, targetCluster(parameters));
  for (const fault of conform(APPLICATION.schema, {
    apiVersion: '',
    kind: '',
    metadata: {},
    spec: { project, ...spec },
  }).faults) {
    complain({
      ...faultReport(site.source, fault),
      rule: fault.kind === 'unknown' ? 'schema/unknown-field' : 'schema/invalid',
    });
  }
  // The generated name differs on every cluster, and may be too long for a release.
  const source =
    spec.source && (spec.source.chart || spec.source.helm) && parameters.overClusters
      ? { ...spec.source, helm: { releaseName: name, ...spec.source.helm } }
      : spec.source;
  const overrides = (all: Readonly<Record<string, Data>>) =>
    unlessEmpty(
      Object.fromEntries(
        Object.entries(all).map(([key, valuesObject]) => [goLiteral(key), { source: { helm: { valuesObject } } }]),
      ),
    );
  return {
    component: defined({
      name,
      level: String(level),
      project,
      labels,
      spec: defined({ ...spec, source }),
      steps: overrides(valuesByStep),
      clusters: overrides(valuesByCluster),
    }),
  };
}

/** Puts the component's own spec in place. JSON keeps every value as it is. */
function patchOf({ components }: StackContext, stages: readonly Step[], parameters: Parameters): string {
  const has = (option: 'valuesByStep' | 'valuesByCluster'): boolean =>
    components.some(({ options }) => unlessEmpty(options[option]));
  const byStage = has('valuesByStep') && stages.length > 0;
  const overrides = [
    byStage && '(dig "steps" $step (dict) .component)',
    has('valuesByCluster') && parameters.overClusters && '(dig "clusters" .name (dict) .component)',
  ].filter(Boolean);
  const spec = overrides.length > 0 ? `(mergeOverwrite .component.spec ${overrides.join(' ')})` : '.component.spec';
  const step = byStage
    ? `{{ $step := "" }}${byStep(stages, parameters, ({ name }) => `{{ $step = ${goString(name)} }}`)}\n`
    : '';
  return `${step}{ "metadata": { "labels": {{ toJson .component.labels }} }, "spec": {{ toJson ${spec} }} }\n`;
}

/** Every level of every stage, stage first. Each level of a manual stage is a gate, as a release may change only one. */
function stepsOf(stages: readonly LabelStep[], levels: readonly number[]): LabelStep[] {
  return (stages.length > 0 ? stages : [{ name: 'all', requirements: [], disjoint: [] }]).flatMap((stage) =>
    levels.map((level) => {
      const own = { key: LEVEL_LABEL, operator: 'In', values: [String(level)] };
      return {
        ...stage,
        name: `${stage.name}, level ${level}`,
        stage: stage.name,
        requirements: [...stage.requirements, own],
        disjoint: [...stage.disjoint, own],
      };
    }),
  );
}

/** One ApplicationSet of target × component, whose steps are stage × level. */
export function lowerStack(
  options: StackOptions,
  context: StackContext,
): { spec: ApplicationSetSpec; steps: readonly Step[] } {
  const { name, site, strategy, groups, edges, complain } = context;
  const { deletionOrder = 'Reverse', preserveResourcesOnDeletion, applicationsSync } = options;
  const invalid = (message: string, fix: string): void =>
    complain({ rule: 'synth/invalid', site, message: `${site.source.subject} ${message}`, fix });
  const components = sortedBy(context.components, (component) => component.name);
  const { generators, scope } = lowerTargets(options, context);
  const parameters = new Parameters(generators, true);
  const stages = strategy ? labelSteps(strategy, scope, groups, complain) : [];
  const scopes = new Map(
    components.map((component) => [
      component,
      [
        ...scope,
        ...readSelector(component.options.clusters, `clusters of ${component.name}`, component.site, complain),
      ],
    ]),
  );
  const levels = levelsOf(components, edges);
  const target =
    options.targetName ??
    targetName(parameters) ??
    (leavesOf(generators).some(({ pullRequest }) => pullRequest) ? '{{ .number }}' : undefined);
  for (const report of cycleReports(edges)) complain({ ...report, rule: 'graph/cycle' });
  checkPresence(context, scopes);
  if (components.length === 0) invalid('has no components', 'call addComponent');
  if (!target) invalid('has nothing to name its Applications after', "set `targetName: '{{ .someParameter }}'`");
  if (options.generators && components.some((component) => component.options.clusters))
    invalid('has its own generators, which a component cannot narrow', 'give the stack `clusters`');
  const matrices = [...groupBy(components, (component) => JSON.stringify(scopes.get(component))).values()].flatMap(
    (members) => {
      const list = {
        elements: members.map((component) =>
          elementOf(component, levels.get(component) ?? 0, parameters, stages, context),
        ),
      };
      const bases =
        options.generators || options.elements ? generators : [clusterGenerator(scopes.get(members[0]) ?? [])];
      return bases.map((base) => ({ matrix: { generators: [base, { list }] } }));
    },
  );
  const steps = stepsOf(
    stages,
    unique(levels.values()).sort((a, b) => a - b),
  );
  const labels = {
    ...wiredLabels(stages, parameters),
    [COMPONENT_LABEL]: '{{ .component.name }}',
    [LEVEL_LABEL]: '{{ .component.level }}',
  };
  return {
    steps: steps.map(({ disjoint, ...step }) => step),
    spec: defined({
      generators: matrices,
      goTemplate: true,
      goTemplateOptions: ['missingkey=error'],
      strategy: rollingSync(steps, deletionOrder === 'Reverse'),
      syncPolicy: unlessEmpty(defined({ preserveResourcesOnDeletion, applicationsSync })),
      template: {
        metadata: { name: `${name}-{{ .component.name }}-${target}`, labels },
        spec: { project: '{{ .component.project }}', destination: {} },
      },
      templatePatch: patchOf(context, stages, parameters),
    }),
  };
}
