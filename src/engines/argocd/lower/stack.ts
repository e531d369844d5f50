import { defined, groupBy, sortedBy, unlessEmpty } from '../../../base/data';
import { levelsOf } from '../../../base/graph';
import type { LabelSelectorRequirement as Requirement } from '../../../kube/types';
import { checkKeys } from '../../../model/check-keys';
import { cycleReports, type Dependency } from '../../../model/cycles';
import { invalidOptionsReporter } from '../../../model/invalid-options';
import { readSelector } from '../../../model/read-selector';
import type { DeclaredStep } from '../../../model/strategy';
import { COMPONENT_LABEL, LEVEL_LABEL } from '../frozen-source';
import { leavesOf, Parameters } from '../parameters';
import { frozenPartOfElement, type StackElement } from '../stack-element';
import type { ApplicationSetSpec, Generator } from '../types/application-set';
import type { SetTargets, StackOptions } from '../types/options';
import { type Component, type ComponentContext, toListElement } from './component';
import { checkDependencyIsPresent } from './dependency-scope';
import { checkWithoutReleases, checkWithReleases } from './release-advice';
import { isFreeOf, setObstacles } from './releases';
import type { LoweredSet } from './set';
import type { SetContext } from './set-context';
import { stackPatch } from './stack-patch';
import { releaseStack } from './stack-releases';
import { type LabelStep, labelSteps, rollingSync, stepLabels } from './steps';
import { clusterGenerator, lowerTargets, targetName } from './targets';
import { lowerWorkload } from './workload';

/** The stage of a stack that has no strategy. */
const ONLY_STAGE: LabelStep = { name: 'all', requirements: [], disjoint: [] };

/** With releases, that stage has a limit so that it is promoted. Only a promotion waits for dependencies. */
const ONLY_PROMOTED_STAGE: LabelStep = { ...ONLY_STAGE, maxUpdate: '100%' };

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
function checkDependenciesArePresent(context: StackContext, scopes: Scopes): void {
  const scoped = (component: Component) => ({ name: component.name, scope: scopes.get(component) ?? [] });
  for (const { from, to, site } of context.edges) {
    const consequence = `Where ${to.name} is absent, ${from.name} would be deployed without it.`;
    checkDependencyIsPresent(scoped(from), scoped(to), { ...context, site }, consequence);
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

function toDeclaredStep({ disjoint, ...step }: LabelStep): DeclaredStep {
  return step;
}

/** Components that are deployed to the same clusters share a matrix. `ownGenerators` replace the cluster generator. */
function toMatrices(
  elements: ReadonlyMap<Component, StackElement>,
  scopes: Scopes,
  ownGenerators?: Generator[],
): Generator[] {
  const groups = groupBy(elements, ([component]) => JSON.stringify(scopes.get(component)));
  return [...groups.values()].flatMap((members) => {
    const list = { elements: members.map(([, component]) => ({ component })) };
    const [[first]] = members;
    const generators = ownGenerators ?? [clusterGenerator(scopes.get(first) ?? [])];
    return generators.map((generator) => ({ matrix: { generators: [generator, { list }] } }));
  });
}

/** Lowers a stack to one ApplicationSet, which has an Application for each component on each target. */
export function lowerStack(options: StackOptions, unsorted: StackContext): LoweredSet {
  const components = sortedBy(unsorted.components, (component) => component.name);
  const context = { ...unsorted, components };
  const { name, strategy, releases, edges, complain } = context;
  const { deletionOrder = 'Reverse', preserveResourcesOnDeletion, applicationsSync } = options;
  const { generators, scope } = lowerTargets(options, context);
  const parameters = new Parameters(generators, true);
  const stages = strategy ? labelSteps(strategy, scope, context) : [];
  const scopes = readScopes(scope, context);
  const levels = levelsOf(components, edges);
  const levelOf = (component: Component): number => levels.get(component) ?? 0;
  const target = options.targetName ?? defaultTargetName(generators, parameters);

  for (const report of cycleReports(edges)) complain({ ...report, rule: 'graph/cycle' });
  checkDependenciesArePresent(context, scopes);
  checkOptions(options, target, context);

  const workloads = new Map(
    components.map((one) => [one, lowerWorkload(one.name, options, stages, parameters, context)]),
  );
  const stack: ComponentContext = { ...context, stages, parameters, workloads };
  const declared = new Map(components.map((one) => [one, toListElement(one, levelOf(one), stack)]));
  const metadata = options.template?.metadata ?? {};
  const labels = {
    ...stepLabels(stages, parameters),
    ...metadata.labels,
    [COMPONENT_LABEL]: '{{ .component.name }}',
    [LEVEL_LABEL]: '{{ .component.level }}',
  };
  const identity = { name: `${name}-{{ .component.name }}-${target}`, labels };
  const spec: ApplicationSetSpec = defined({
    generators,
    goTemplate: true,
    goTemplateOptions: ['missingkey=error'],
    syncPolicy: unlessEmpty(defined({ preserveResourcesOnDeletion, applicationsSync })),
    template: {
      metadata: { ...metadata, ...identity },
      spec: { project: '{{ .component.project }}', destination: {} },
    },
  });
  const matricesOf = (elements: ReadonlyMap<Component, StackElement>): Generator[] =>
    toMatrices(elements, scopes, options.generators || options.elements ? generators : undefined);

  if (strategy && releases)
    checkWithReleases(strategy, context, strategy.reverseDeletion || options.deletionOrder === 'Reverse');
  else if (strategy) checkWithoutReleases(strategy, context);
  const promoted = (stages.length > 0 ? stages : [ONLY_PROMOTED_STAGE]).map(toDeclaredStep);
  const released =
    releases && isFreeOf(setObstacles(spec), context)
      ? releaseStack(declared, edges, promoted, identity, { ...stack, releases })
      : undefined;
  if (released) {
    const templatePatch = released.preamble + stackPatch(released.sources, stack);
    return {
      steps: promoted,
      releases: released.releases,
      spec: { ...spec, generators: matricesOf(released.elements), templatePatch },
    };
  }
  const steps = stepsOf(stages, components, levelOf);
  return {
    steps: steps.map(toDeclaredStep),
    spec: defined({
      ...spec,
      generators: matricesOf(declared),
      strategy: rollingSync(steps, deletionOrder === 'Reverse'),
      templatePatch: stackPatch([...declared.values()].map(frozenPartOfElement), stack),
    }),
  };
}
