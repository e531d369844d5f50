import { defined, groupBy, sortedBy, unlessEmpty } from '../../../base/data';
import { levelsOf } from '../../../base/graph';
import { formatList } from '../../../base/text';
import { meetsAll, selectorText } from '../../../kube/selector';
import { implies, satisfiable } from '../../../kube/selector-logic';
import type { LabelSelectorRequirement as Requirement } from '../../../kube/types';
import { cycleReports, type Dependency } from '../../../model/cycles';
import { checkKeys, type DeclaredStep, readSelector } from '../../../model/strategy';
import { leavesOf, Parameters } from '../parameters';
import type { ApplicationSetSpec, ApplicationSetSyncPolicy, TemplateMetadata } from '../types/application-set';
import { type Component, elementOf, patchOf } from './component';
import { clusterGenerator, lowerTargets, type SetContext, type SetTargets, targetName, wiredLabels } from './set';
import { type LabelStep, labelSteps, rollingSync } from './steps';

const COMPONENT_LABEL = 'cdk8s-waves/component';
const LEVEL_LABEL = 'cdk8s-waves/level';

export interface StackOptions extends SetTargets, Readonly<ApplicationSetSyncPolicy> {
  /**
   * A template for the end of each name, `STACK-COMPONENT-TARGET`.
   * @default the cluster's name, or a pull request's number
   */
  readonly targetName?: string;
  /** Labels, annotations and finalizers for every generated Application. */
  readonly template?: { readonly metadata?: Pick<TemplateMetadata, 'labels' | 'annotations' | 'finalizers'> };
  /**
   * `Reverse` needs Argo CD 3.2.
   * @default 'Reverse'
   */
  readonly deletionOrder?: 'Reverse' | 'AllAtOnce';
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
      message: `${from.name} depends on ${to.name}, which ${lacking ? `is not deployed to ${formatList(lacking)}` : `runs only on clusters with ${selectorText(theirs)}`}`,
      consequence: `Where ${to.name} is absent, ${from.name} would be deployed without it.`,
      fix: `widen the \`clusters\` of ${to.name}, or narrow those of ${from.name}`,
    });
  }
}

/**
 * The controller takes a percentage of all the Applications in a step, and fills its slots in name order. With several
 * components in one step, the first would take every slot, and so reach more targets than the percentage allows.
 */
function needsStepPerComponent({ maxUpdate, manual }: DeclaredStep): boolean {
  return typeof maxUpdate === 'string' && maxUpdate !== '100%' && !manual;
}

function narrowed(step: LabelStep, name: string, key: string, value: string): LabelStep {
  const own = { key, operator: 'In', values: [value] };
  return { ...step, name, requirements: [...step.requirements, own], disjoint: [...step.disjoint, own] };
}

/** Every level of every stage, stage first. Each level of a manual stage is a gate, as a release may change only one. */
function stepsOf(stages: readonly LabelStep[], levels: readonly [number, readonly Component[]][]): LabelStep[] {
  return (stages.length > 0 ? stages : [{ name: 'all', requirements: [], disjoint: [] }]).flatMap((stage) =>
    levels.flatMap(([level, members]) => {
      const step = narrowed(
        { ...stage, stage: stage.name },
        `${stage.name}, level ${level}`,
        LEVEL_LABEL,
        String(level),
      );
      return members.length > 1 && needsStepPerComponent(stage)
        ? members.map(({ name }) => narrowed(step, `${step.name}, ${name}`, COMPONENT_LABEL, name))
        : [step];
    }),
  );
}

/** One ApplicationSet of target × component, whose steps are stage × level. */
export function lowerStack(
  options: StackOptions,
  context: StackContext,
): { spec: ApplicationSetSpec; steps: readonly DeclaredStep[] } {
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
  const metadata = options.template?.metadata ?? {};
  checkKeys(options.template ?? {}, ['metadata'], `template of ${site.source.subject}`, site, complain);
  checkKeys(
    metadata,
    ['labels', 'annotations', 'finalizers'],
    `template.metadata of ${site.source.subject}`,
    site,
    complain,
  );
  const ofStack = { ...context, stages, parameters };
  const matrices = [...groupBy(components, (component) => JSON.stringify(scopes.get(component))).values()].flatMap(
    (members) => {
      const list = {
        elements: members.map((component) => elementOf(component, levels.get(component) ?? 0, ofStack)),
      };
      const bases =
        options.generators || options.elements ? generators : [clusterGenerator(scopes.get(members[0]) ?? [])];
      return bases.map((base) => ({ matrix: { generators: [base, { list }] } }));
    },
  );
  const byLevel = [...groupBy(components, (component) => levels.get(component) ?? 0)].sort(([a], [b]) => a - b);
  const steps = stepsOf(stages, byLevel);
  const labels = {
    ...wiredLabels(stages, parameters),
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
      templatePatch: patchOf(ofStack),
    }),
  };
}
