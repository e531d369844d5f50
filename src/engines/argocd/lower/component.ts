import { type Data, defined, isData, toList, unlessEmpty } from '../../../base/data';
import type { Site } from '../../../base/position';
import { didYouMean, quote } from '../../../base/text';
import { conform } from '../../../kube/schema';
import type { Labels } from '../../../kube/types';
import { versionedFaultReport } from '../../../model/schema-faults';
import type { DeclaredStep, Selector } from '../../../model/strategy';
import { parseChunk, parseFirst, splitDocuments } from '../../../yaml/read';
import { APPLICATION, ARGO_CD } from '../kinds';
import { goLiteral, goString, type Parameters } from '../parameters';
import type { ApplicationSource, ApplicationSpec } from '../types/application';
import { type ApplicationOptions, checkSource, lowerApplicationSpec } from './application';
import { checkDestinations, checkStepNames, type SetContext, type SetTargets, targetCluster } from './set';
import { checkValuesObject, lostInValuesObject } from './set-advice';
import { byStep } from './steps';

/** Every string is a template, as in an ApplicationSet. */
export interface ComponentOptions extends ApplicationOptions {
  /**
   * Narrows the stack's clusters. What this depends on must be on all of them.
   * @default all of the stack's
   */
  readonly clusters?: Selector;
  /** Of the generated Applications, and for a dependency's selector. */
  readonly labels?: Labels;
  /** Of the generated Applications, over those of the stack's `template`. */
  readonly annotations?: Labels;
  /** Of the generated Applications, beside those that they get from the stack. */
  readonly finalizers?: readonly string[];
  /**
   * The Helm release of `source`, or of each of `sources` that has a `chart` or `helm`. Changing it renames what the
   * chart deploys.
   * @default the component's name, if the stack runs over clusters and `source` has a `chart` or `helm`; otherwise the
   * name of each Application
   */
  readonly releaseName?: string;
  /** Helm values for the targets of a step, by its name. They are merged over `source.helm.valuesObject` or `values`. */
  readonly valuesByStep?: Readonly<Record<string, Data>>;
  /** The same by cluster name, merged over those of its step. */
  readonly valuesByCluster?: Readonly<Record<string, Data>>;
}

export interface Component {
  readonly name: string;
  readonly options: ComponentOptions;
  readonly site: Site;
}

/** What a component needs to know about its stack. */
export interface ComponentContext extends SetContext {
  readonly components: readonly Component[];
  readonly elements?: SetTargets['elements'];
  readonly stages: readonly DeclaredStep[];
  readonly parameters: Parameters;
}

const isOtherTool = ({ kustomize, directory, plugin }: ApplicationSource): boolean =>
  Boolean(kustomize ?? directory ?? plugin);
const isHelm = ({ chart, helm }: ApplicationSource): boolean => Boolean(chart || helm);
const hasOverrides = ({ valuesByStep, valuesByCluster }: ComponentOptions): boolean =>
  unlessEmpty({ ...valuesByStep, ...valuesByCluster }) !== undefined;

/** The text of `helm.values`, if overrides must be merged over it. Argo CD ignores it once there is a `valuesObject`. */
function baseText(options: ComponentOptions): string | undefined {
  const { values, valuesObject } = options.source?.helm ?? {};
  return hasOverrides(options) && typeof values === 'string' && !valuesObject ? values : undefined;
}

/** Text with a template is YAML only once it is rendered, and a `valuesObject` would lose its nulls. */
function mustStayText(text: string | undefined): boolean {
  return text !== undefined && (text.includes('{{') || lostInValuesObject(parseFirst(text).value ?? {}) !== undefined);
}

function checkComponent(
  { options, site }: Component,
  application: ApplicationOptions,
  context: ComponentContext,
): void {
  const { clusters, releaseName, valuesByStep = {}, valuesByCluster = {}, source, sources } = options;
  const { complain, known, parameters, stages, elements } = context;
  const own = { ...context, site };
  const invalid = (message: string, fix: string): void =>
    complain({ rule: 'synth/invalid', site, message: `${site.source.subject} ${message}`, fix });
  checkSource(application, site, complain);
  checkDestinations({ elements, ...application }, parameters, own);
  checkStepNames(valuesByStep, 'valuesByStep', stages, own);
  checkValuesObject(valuesByStep, 'valuesByStep', own);
  checkValuesObject(valuesByCluster, 'valuesByCluster', own);
  for (const { helm } of [...toList(source), ...toList(sources)])
    checkValuesObject(helm?.valuesObject, 'valuesObject', own);
  if ((clusters || unlessEmpty(valuesByCluster)) && !parameters.overClusters)
    invalid('selects by cluster, but its stack does not run over clusters', 'remove `clusters` and `valuesByCluster`');
  if (hasOverrides(options) && (!source || source.kustomize || source.directory))
    invalid('has Helm values, but no single Helm source', 'give it a `source` with a chart');
  if (releaseName !== undefined && (source ? isOtherTool(source) : !toList(sources).some(isHelm)))
    invalid(
      'has a releaseName, but no Helm source',
      'add `helm: {}` to the source that is a chart, or remove `releaseName`',
    );
  const otherRelease = source?.helm?.releaseName ?? releaseName;
  if (releaseName !== undefined && otherRelease !== releaseName)
    invalid(
      `has the releaseName ${quote(releaseName)}, but its source has ${quote(otherRelease)}`,
      'remove one of the two',
    );
  const text = baseText(options);
  if (splitDocuments(text ?? '').filter((chunk) => parseChunk(chunk).value !== null).length > 1)
    invalid(
      'has several YAML documents in helm.values, and its other values can be merged over only one',
      'join them into one document',
    );
  const { value, fault } = parseFirst(text === undefined || text.includes('{{') ? '' : text);
  if (fault || !isData(value ?? {}))
    invalid(
      `has helm.values that are not a YAML map${fault ? ` (line ${fault.line}: ${fault.message})` : ''}`,
      'correct the text, or give `valuesObject` in its place',
    );
  const names = known?.map((cluster) => cluster.name);
  for (const stray of Object.keys(valuesByCluster).filter((key) => names && !names.includes(key)))
    invalid(
      `has values for ${quote(stray)}, which is not in the inventory`,
      `${didYouMean(stray, names ?? [])}Name a cluster`,
    );
}

function withRelease(spec: ApplicationSpec, { name, options }: Component, parameters: Parameters): ApplicationSpec {
  const named = (source: ApplicationSource, releaseName: string | undefined): ApplicationSource =>
    releaseName === undefined ? source : { ...source, helm: { releaseName, ...source.helm } };
  // The generated name differs on every cluster, and may be too long for a release.
  const usual = spec.source && isHelm(spec.source) && parameters.overClusters ? name : undefined;
  return defined({
    ...spec,
    source: spec.source && named(spec.source, options.releaseName ?? usual),
    sources: spec.sources?.map((source) => (isHelm(source) ? named(source, options.releaseName) : source)),
  });
}

/** Moves the text of `helm.values` into `valuesObject`, where the overrides are merged over it. */
function withBaseValues(
  source: ApplicationSource | undefined,
  text: string | undefined,
): ApplicationSource | undefined {
  if (!source || text === undefined || mustStayText(text)) return source;
  const { values: _, ...helm } = source.helm ?? {};
  const { value } = parseFirst(text);
  return { ...source, helm: { ...helm, valuesObject: isData(value) ? value : {} } };
}

const usesAny = ({ components }: ComponentContext, option: keyof ComponentOptions): boolean =>
  components.some(({ options }) => unlessEmpty(options[option] as object | undefined));

/** A component as a list element, which the matrix renders with each target's parameters. */
export function elementOf(component: Component, level: number, context: ComponentContext): object {
  const { name, options, site } = component;
  const {
    clusters,
    releaseName,
    labels = {},
    annotations = {},
    finalizers = [],
    valuesByStep = {},
    valuesByCluster = {},
    ...application
  } = options;
  checkComponent(component, application, context);
  const lowered = lowerApplicationSpec(application, targetCluster(context.parameters));
  const manifest = { apiVersion: '', kind: '', metadata: { labels, annotations, finalizers }, spec: lowered };
  for (const fault of conform(APPLICATION.schema, manifest).faults) {
    context.complain({
      ...versionedFaultReport(site.source, fault, context.settings, ARGO_CD),
      rule: fault.kind === 'unknown' ? 'schema/unknown-field' : 'schema/invalid',
    });
  }
  const { project, ...spec } = withRelease(lowered, component, context.parameters);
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
      annotations: usesAny(context, 'annotations') ? annotations : undefined,
      finalizers: usesAny(context, 'finalizers') ? finalizers : undefined,
      spec: defined({ ...spec, source: withBaseValues(spec.source, baseText(options)) }),
      mergeIntoText: mustStayText(baseText(options)) || undefined,
      steps: overrides(valuesByStep),
      clusters: overrides(valuesByCluster),
    }),
  };
}

/** For a component whose values stay text: merges the overrides, which stand in `valuesObject` by now, into that text. */
const MERGE_INTO_TEXT = `{{ $helm := dig "source" "helm" (dict) $spec }}
{{- if and (hasKey .component "mergeIntoText") (hasKey $helm "valuesObject") }}
{{- $_ := set $helm "values" (toYaml (mergeOverwrite (fromYaml $helm.values) $helm.valuesObject)) }}
{{- $_ := unset $helm "valuesObject" }}
{{- end }}
`;

/** Puts the component's own metadata and spec in place. JSON keeps every value as it is. */
export function patchOf(context: ComponentContext): string {
  const { components, stages, parameters } = context;
  const byStage = usesAny(context, 'valuesByStep') && stages.length > 0;
  const overrides = [
    byStage && '(dig "steps" $step (dict) .component)',
    usesAny(context, 'valuesByCluster') && parameters.overClusters && '(dig "clusters" .name (dict) .component)',
  ].filter(Boolean);
  const merged = overrides.length > 0 ? `(mergeOverwrite .component.spec ${overrides.join(' ')})` : '.component.spec';
  const step = byStage
    ? `{{ $step := "" }}${byStep(stages, parameters, ({ name }) => `{{ $step = ${goString(name)} }}`)}\n`
    : '';
  const keepsText = components.some(({ options }) => mustStayText(baseText(options)));
  const preamble = keepsText ? `${step}{{ $spec := ${merged} }}${MERGE_INTO_TEXT}` : step;
  const metadata = ['labels', ...(['annotations', 'finalizers'] as const).filter((key) => usesAny(context, key))]
    .map((key) => `"${key}": {{ toJson .component.${key} }}`)
    .join(', ');
  return `${preamble}{ "metadata": { ${metadata} }, "spec": {{ toJson ${keepsText ? '$spec' : merged} }} }\n`;
}
