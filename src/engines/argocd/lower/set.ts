import { defined, digText, toList, unique, unlessEmpty } from '../../../base/data';
import type { Site } from '../../../base/position';
import { below } from '../../../base/position';
import { didYouMean, quote } from '../../../base/text';
import { selectorOf } from '../../../kube/selector';
import type { Labels, LabelSelectorRequirement as Requirement } from '../../../kube/types';
import type { Complain } from '../../../model/finding';
import type { Cluster, ClusterGroup } from '../../../model/inventory';
import type { Settings } from '../../../model/settings';
import { type DeclaredStep, readSelector, type Selector, type Strategy } from '../../../model/strategy';
import { SECRET_TYPE } from '../kinds';
import { goLiteral, Parameters } from '../parameters';
import type { ApplicationSource, ApplicationSpec, Destination } from '../types/application';
import type {
  ApplicationSetOptions,
  ApplicationSetSpec,
  ApplicationSetStrategy,
  ApplicationSetSyncPolicy,
  Generator,
  TemplateMetadata,
} from '../types/application-set';
import { type ApplicationOptions, checkSource, lowerApplicationSpec } from './application';
import { checkValuesObject } from './set-advice';
import { byStep, labelSteps, rollingSync } from './steps';

/** What a set runs over: at most one of these. */
export interface SetTargets {
  /**
   * The clusters to run on. The strategy only orders them.
   * @default every cluster that is registered with a Secret
   */
  readonly clusters?: Selector;
  /** One Application for each element. `cluster` or `name` names it; `server`, `url` or `cluster` is its destination. */
  readonly elements?: readonly Readonly<Record<string, unknown>>[];
  /** Any of Argo CD's generators. */
  readonly generators?: readonly Generator[];
}

/** Every string in the Application's fields is a template, as it is in Argo CD. */
export interface SetOptions
  extends SetTargets,
    ApplicationOptions,
    Readonly<ApplicationSetOptions>,
    Readonly<ApplicationSetSyncPolicy> {
  /**
   * The metadata of the generated Applications. The labels that the steps test are added, unless they are set here.
   * @default named after the set and the cluster or element
   */
  readonly template?: { readonly metadata?: TemplateMetadata };
  /**
   * A revision or chart version for each step, by its name. It goes to `source`, whose own `targetRevision` serves
   * the steps left out, or to those of `sources` that have none.
   */
  readonly revisions?: Readonly<Record<string, string>>;
  /** @default true */
  readonly goTemplate?: boolean;
  /** @default ['missingkey=error'] */
  readonly goTemplateOptions?: string[];
}

export interface SetContext {
  readonly name: string;
  readonly site: Site;
  readonly strategy?: Strategy;
  /** A strategy in Argo CD's own form, which is emitted as it is. */
  readonly verbatim?: ApplicationSetStrategy;
  readonly groups: readonly ClusterGroup[];
  /** From the inventory. */
  readonly known?: readonly Cluster[];
  readonly settings: Settings;
  readonly complain: Complain;
}

export function clusterGenerator(scope: readonly Requirement[]): Generator {
  return {
    clusters: {
      selector: selectorOf(scope.length > 0 ? scope : [{ key: SECRET_TYPE, operator: 'In', values: ['cluster'] }]),
    },
  };
}

export function lowerTargets(
  { clusters, elements, generators }: SetTargets,
  { site, strategy, known, complain }: SetContext,
): { generators: Generator[]; scope: Requirement[] } {
  const given = Object.keys(defined({ clusters, elements, generators }));
  if (given.length > 1) {
    const fix = 'keep one; to combine them, write a matrix or merge in `generators`';
    complain({
      rule: 'synth/invalid',
      site,
      message: `${site.source.subject} has both ${given[0]} and ${given[1]}`,
      fix,
    });
  }
  if (generators) return { generators: [...generators], scope: [] };
  if (elements) return { generators: [{ list: { elements: [...elements] } }], scope: [] };
  const names = known?.map(({ name }) => name);
  for (const [index, step] of (strategy?.steps ?? []).entries()) {
    for (const stray of step.clusters?.filter((name) => names && !names.includes(name)) ?? []) {
      const [message, fix] = [
        `step ${quote(step.name)} names the cluster ${quote(stray)}, which is not in the inventory`,
        `${didYouMean(stray, names ?? [])}Correct the name`,
      ];
      complain({
        rule: 'graph/missing',
        severity: 'warning',
        site: below(strategy?.site ?? site, 'steps', index),
        message,
        consequence: 'The cluster that was meant rolls in a later step.',
        fix,
      });
    }
  }
  const scope = readSelector(clusters, `clusters of ${site.source.subject}`, site, complain);
  return { generators: [clusterGenerator(scope)], scope };
}

/** A template for the part of a generated name that tells the targets apart. */
export function targetName(parameters: Parameters): string | undefined {
  if (parameters.overClusters) return parameters.field('nameNormalized');
  const key = parameters.elementKey('cluster', 'name');
  return key && parameters.field(key);
}

export function targetCluster(parameters: Parameters): Destination | undefined {
  const server = parameters.overClusters ? 'server' : parameters.elementKey('server', 'url');
  if (server) return { server: parameters.field(server) };
  return parameters.elementKey('cluster') ? { name: parameters.field('cluster') } : undefined;
}

/** Without this, elements that name their destinations in different ways would all go to Argo CD's own cluster. */
export function checkDestinations(
  { elements = [], destination }: SetTargets & ApplicationOptions,
  parameters: Parameters,
  { site, complain }: SetContext,
): void {
  const used = ['server', 'url', 'cluster'].find((key) => elements.some((element) => key in element));
  if (
    !used ||
    destination?.name !== undefined ||
    destination?.server !== undefined ||
    parameters.elementKey('server', 'url', used)
  )
    return;
  const message = `element ${elements.findIndex((element) => !(used in element)) + 1} of ${site.source.subject} has no ${quote(used)}, and others have`;
  complain({
    rule: 'synth/invalid',
    site,
    message,
    consequence: 'Its Applications could go to the wrong cluster.',
    fix: `give every element a ${quote(used)}, or set the cluster in \`destination\``,
  });
}

/** A template label for each label that the steps test. */
export function wiredLabels(steps: readonly DeclaredStep[], parameters: Parameters): Labels {
  const keys = unique(steps.flatMap((step) => step.requirements.map(({ key }) => key)));
  return Object.fromEntries(keys.map((key) => [key, parameters.label(key)]));
}

/** Reports the keys of a by-step option that name no step. */
export function checkStepNames(
  byName: object,
  option: string,
  steps: readonly DeclaredStep[],
  { site, complain }: SetContext,
): void {
  const names = steps.map(({ name }) => name);
  for (const name of Object.keys(byName).filter((key) => !names.includes(key))) {
    const fix = `${didYouMean(name, names)}${names.length > 0 ? `The steps are ${names.join(', ')}` : 'Give it a strategy with steps'}`;
    complain({
      rule: 'synth/invalid',
      site,
      message: `${option} of ${site.source.subject} names ${quote(name)}, which is no step of its strategy`,
      fix,
    });
  }
}

function pinRevisions(
  spec: ApplicationSpec,
  options: SetOptions,
  steps: readonly DeclaredStep[],
  parameters: Parameters,
  context: SetContext,
): ApplicationSpec {
  const { site, complain } = context;
  const { revisions = {} } = options;
  const invalid = (message: string, fix: string): void =>
    complain({ rule: 'synth/invalid', site, message: `${site.source.subject} ${message}`, fix });
  checkStepNames(revisions, 'revisions', steps, context);
  if (steps.length === 0) return spec;
  if (!parameters.goTemplate) invalid('has revisions, which need Go templates', 'remove `goTemplate: false`');
  const own = Object.keys(wiredLabels(steps, parameters)).find(
    (key) => ![undefined, parameters.label(key)].includes(digText(options.template, 'metadata', 'labels', key)),
  );
  if (own)
    invalid(
      `has revisions and sets the step label ${quote(own)} itself, so the two could disagree`,
      'remove that label from `template`; it is wired in for you',
    );
  const open = spec.sources?.filter((source) => source.targetRevision === undefined) ?? [];
  if (open.some(({ chart }) => chart) && open.some(({ chart }) => !chart))
    invalid(
      'would pin both a chart and a Git source to its revisions',
      'give the source that should not be pinned a `targetRevision`',
    );
  if (!spec.source && open.length === 0)
    invalid(
      'has revisions, but no source that takes them',
      'remove `targetRevision` from the sources that should be pinned',
    );
  const pin = (source: ApplicationSource): ApplicationSource => ({
    ...source,
    targetRevision: byStep(steps, parameters, ({ name }) => {
      const revision = digText(revisions, name);
      if (!revision && !source.targetRevision)
        invalid(`has no revision for step ${quote(name)}`, `add ${quote(name)} to \`revisions\`, as text`);
      return revision ? goLiteral(revision) : (source.targetRevision ?? '');
    }),
  });
  return defined({
    ...spec,
    source: spec.source && pin(spec.source),
    sources: spec.sources?.map((source) => (source.targetRevision === undefined ? pin(source) : source)),
  });
}

export function lowerSet(
  options: SetOptions,
  context: SetContext,
): { spec: ApplicationSetSpec; steps: readonly DeclaredStep[] } {
  const {
    clusters,
    elements,
    generators: _,
    template,
    revisions,
    goTemplate = true,
    goTemplateOptions,
    templatePatch,
    applyNestedSelectors,
    preservedFields,
    ignoreApplicationDifferences,
    preserveResourcesOnDeletion,
    applicationsSync,
    ...application
  } = options;
  const { name, site, strategy, groups, complain } = context;
  const { generators, scope } = lowerTargets(options, context);
  const parameters = new Parameters(generators, goTemplate);
  const steps = strategy ? labelSteps(strategy, scope, groups, complain) : [];
  const target = targetName(parameters);
  if (!template?.metadata?.name && !target) {
    const fix =
      "set `template: { metadata: { name: 'web-{{ .someParameter }}' } }`, or give every element a `cluster` or `name`";
    complain({
      rule: 'synth/invalid',
      site,
      message: `${site.source.subject} has nothing to name its Applications after`,
      consequence: 'They would all get one name.',
      fix,
    });
  }
  if (!templatePatch && !options.generators) checkSource(application, site, complain);
  checkDestinations(options, parameters, context);
  for (const source of [...toList(application.source), ...toList(application.sources)])
    checkValuesObject(source.helm?.valuesObject, 'valuesObject', context);
  if (steps.length > 0 && application.autoSync === false && !application.syncPolicy?.automated) {
    const fix = 'for a gate, mark a step as `manual`; to sync without pruning, write `syncPolicy: { automated: {} }`';
    complain({
      rule: 'synth/invalid',
      severity: 'warning',
      site,
      message: `${site.source.subject} has autoSync: false, but its steps sync by themselves`,
      consequence: 'The option only turns pruning off.',
      fix,
    });
  }
  const spec = lowerApplicationSpec(application, targetCluster(parameters));
  const labels = { ...wiredLabels(steps, parameters), ...template?.metadata?.labels };
  return {
    steps: steps.map(({ disjoint, ...step }) => defined({ ...step, revision: digText(revisions, step.name) })),
    spec: defined({
      generators,
      goTemplate: goTemplate || undefined,
      goTemplateOptions: unlessEmpty(goTemplateOptions ?? (goTemplate ? ['missingkey=error'] : [])),
      strategy: context.verbatim ?? rollingSync(steps, strategy?.reverseDeletion ?? false),
      syncPolicy: unlessEmpty(defined({ preserveResourcesOnDeletion, applicationsSync })),
      template: {
        ...template,
        metadata: defined({ name: `${name}-${target}`, ...template?.metadata, labels: unlessEmpty(labels) }),
        spec: revisions ? pinRevisions(spec, options, steps, parameters, context) : spec,
      },
      templatePatch,
      applyNestedSelectors,
      preservedFields,
      ignoreApplicationDifferences,
    }),
  };
}
