import { defined, groupBy, sortedBy, unlessEmpty } from '../../../base/data';
import { levelsOf } from '../../../base/graph';
import { formatList } from '../../../base/text';
import { meetsAll, selectorText } from '../../../kube/selector';
import { implies, satisfiable } from '../../../kube/selector-logic';
import type { LabelSelectorRequirement as Requirement } from '../../../kube/types';
import { checkKeys } from '../../../model/check-keys';
import { cycleReports, type Dependency } from '../../../model/cycles';
import { invalidOptionsReporter } from '../../../model/invalid-options';
import { readSelector } from '../../../model/read-selector';
import type { DeclaredStep } from '../../../model/strategy';
import { leavesOf, Parameters } from '../parameters';
import type { Generator } from '../types/application-set';
import type { SetTargets, StackOptions } from '../types/options';
import { type Component, type ComponentContext, toListElement } from './component';
import type { LoweredSet } from './set';
import type { SetContext } from './set-context';
import { stackPatch } from './stack-patch';
import { type LabelStep, labelSteps, rollingSync, stepLabels } from './steps';
import { clusterGenerator, lowerTargets, targetName } from './targets';

const COMPONENT_LABEL = 'cdk8s-waves/component';
const LEVEL_LABEL = 'cdk8s-waves/level';

/** The stage of a stack that has no strategy. */
const ONLY_STAGE: LabelStep = { name: 'all', requirements: [], disjoint: [] };

export interface StackContext extends SetContext {
  readonly components: readonly Component[];
  readonly edges: readonly Dependency<Component>[];
  readonly elements?: SetTargets['elements'];
}

/** What is known about the labels of the clusters that each component is deployed to. */
type Scopes = ReadonlyMap<Component, readonly Requirement[]>;

function readScopes(stackScope: readonly Requirement[], { components, complain }: StackContext): Scopes {
  const scopes = new Map<Component, Requirement[]>();
  for (const component of components) {
    const { name, options, site } = component;
    scopes.set(component, [...stackScope, ...readSelector(options.clusters, `clusters of ${name}`, site, complain)]);
  }
  return scopes;
}

/** Reports a component that is deployed to clusters where one of its dependencies is not. */
function checkDependenciesArePresent({ edges, known, complain }: StackContext, scopes: Scopes): void {
  for (const { from, to, site } of edges) {
    const dependentScope = scopes.get(from) ?? [];
    const dependencyScope = scopes.get(to) ?? [];
    const missingFrom = known
      ?.filter(({ labels }) => meetsAll(dependentScope, labels) && !meetsAll(dependencyScope, labels))
      .map(({ name }) => name);
    if (implies(dependentScope, dependencyScope) || missingFrom?.length === 0) continue;
    const isCertain = missingFrom !== undefined || !satisfiable([...dependentScope, ...dependencyScope]);
    const where = missingFrom
      ? `is not deployed to ${formatList(missingFrom)}`
      : `runs only on clusters with ${selectorText(dependencyScope)}`;
    complain({
      rule: 'graph/not-targeted',
      severity: isCertain ? 'error' : 'warning',
      site,
      message: `${from.name} depends on ${to.name}, which ${where}`,
      consequence: `Where ${to.name} is absent, ${from.name} would be deployed without it.`,
      fix: `widen the \`clusters\` of ${to.name}, or narrow those of ${from.name}`,
    });
  }
}

function checkOptions({ generators, template }: StackOptions, target: string | undefined, context: StackContext): void {
  const { components, site, complain } = context;
  const reportInvalid = invalidOptionsReporter(context);
  if (components.length === 0) reportInvalid('has no components', 'call addComponent');
  if (!target) reportInvalid('has nothing to name its Applications after', "set `targetName: '{{ .someParameter }}'`");
  if (generators && components.some(({ options }) => options.clusters)) {
    reportInvalid('has its own generators, which a component cannot narrow', 'give the stack `clusters`');
  }
  const { subject } = site.source;
  const metadataKeys = ['labels', 'annotations', 'finalizers'];
  checkKeys(template ?? {}, ['metadata'], `template of ${subject}`, site, complain);
  checkKeys(template?.metadata ?? {}, metadataKeys, `template.metadata of ${subject}`, site, complain);
}

/**
 * The controller takes a percentage of all the Applications in a step, and fills its slots in name order. With several
 * components in one step, the first would take every slot, and so reach more targets than the percentage allows.
 */
function needsStepPerComponent({ maxUpdate, manual }: DeclaredStep): boolean {
  return typeof maxUpdate === 'string' && maxUpdate !== '100%' && !manual;
}

/** The part of a step whose Applications have one value of a label. `suffix` is added to the step's name. */
function narrowStep(step: LabelStep, suffix: string, key: string, value: string): LabelStep {
  const requirement = { key, operator: 'In', values: [value] };
  return {
    ...step,
    name: `${step.name}, ${suffix}`,
    requirements: [...step.requirements, requirement],
    disjoint: [...step.disjoint, requirement],
  };
}

/** A step for each level of each stage. Each level of a manual stage is a gate, because a release may change only one. */
function stepsOf(
  stages: readonly LabelStep[],
  components: readonly Component[],
  levelOf: (component: Component) => number,
): LabelStep[] {
  const levels = [...groupBy(components, levelOf)].sort(([a], [b]) => a - b);
  const steps: LabelStep[] = [];
  for (const stage of stages.length > 0 ? stages : [ONLY_STAGE]) {
    for (const [level, members] of levels) {
      const step = narrowStep({ ...stage, stage: stage.name }, `level ${level}`, LEVEL_LABEL, String(level));
      if (members.length > 1 && needsStepPerComponent(stage)) {
        for (const { name } of members) steps.push(narrowStep(step, name, COMPONENT_LABEL, name));
      } else {
        steps.push(step);
      }
    }
  }
  return steps;
}

function defaultTargetName(generators: Generator[], parameters: Parameters): string | undefined {
  const hasPullRequests = leavesOf(generators).some(({ pullRequest }) => pullRequest);
  return targetName(parameters) ?? (hasPullRequests ? '{{ .number }}' : undefined);
}

/** Lowers a stack to one ApplicationSet, which has an Application for each component on each target. */
export function lowerStack(options: StackOptions, unsorted: StackContext): LoweredSet {
  const components = sortedBy(unsorted.components, (component) => component.name);
  const context = { ...unsorted, components };
  const { name, strategy, groups, edges, complain } = context;
  const { deletionOrder = 'Reverse', preserveResourcesOnDeletion, applicationsSync } = options;
  const { generators, scope } = lowerTargets(options, context);
  const parameters = new Parameters(generators, true);
  const stages = strategy ? labelSteps(strategy, scope, groups, complain) : [];
  const scopes = readScopes(scope, context);
  const levels = levelsOf(components, edges);
  const levelOf = (component: Component): number => levels.get(component) ?? 0;
  const target = options.targetName ?? defaultTargetName(generators, parameters);

  for (const report of cycleReports(edges)) complain({ ...report, rule: 'graph/cycle' });
  checkDependenciesArePresent(context, scopes);
  checkOptions(options, target, context);

  // Components that are deployed to the same clusters share a matrix.
  const stack: ComponentContext = { ...context, stages, parameters };
  const selectsClusters = !options.generators && !options.elements;
  const matrices: Generator[] = [];
  for (const members of groupBy(components, (component) => JSON.stringify(scopes.get(component))).values()) {
    const list = { elements: members.map((component) => toListElement(component, levelOf(component), stack)) };
    const targetGenerators = selectsClusters ? [clusterGenerator(scopes.get(members[0]) ?? [])] : generators;
    for (const generator of targetGenerators) matrices.push({ matrix: { generators: [generator, { list }] } });
  }

  const steps = stepsOf(stages, components, levelOf);
  const metadata = options.template?.metadata ?? {};
  const labels = {
    ...stepLabels(stages, parameters),
    ...metadata.labels,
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
        metadata: { ...metadata, name: `${name}-{{ .component.name }}-${target}`, labels },
        spec: { project: '{{ .component.project }}', destination: {} },
      },
      templatePatch: stackPatch(stack),
    }),
  };
}
