import { at } from '../../../base/position';
import { didYouMean, quote } from '../../../base/text';
import type { Document } from '../../../kube/manifest';
import { labelValueFault, nameFault } from '../../../kube/names';
import { hasPlaceholder } from '../../../kube/placeholders';
import type { Report } from '../../../model/finding';
import { infoIf } from '../../../model/finding';
import type { Rule } from '../../../model/rule';
import { brokenSet } from '../../samples';
import { elementText, type Generated } from '../expand';
import type { Cause } from '../expand/cause';
import { isParameterTag, templateFaults } from '../expand/template-faults';
import type { SetUnit } from '../read-sets';
import { setsOf } from '../read-sets';
import { setFiles } from './samples';

const IN_CLUSTER_FIX =
  "Argo CD's own cluster has no labels unless it has a Secret; exclude it with the selector `argocd.argoproj.io/secret-type: cluster`";
const HELM_FIX =
  'these braces are meant for Helm, but the set renders them first. In a construct, wrap the text in `ApplicationSet.literal(…)`; in YAML, write {{ "{{" }} for {{';
const GENERAL_FIX = 'correct the template or the generator; `waves expand` shows the result';
const FIX_BY_CAUSE: Record<Cause, string | undefined> = {
  'helm-template': HELM_FIX,
  'in-cluster-has-no-labels': IN_CLUSTER_FIX,
  // The rule's own fix is for this cause.
  'missing-key': undefined,
};
const UNRESOLVED_CONSEQUENCE =
  'The braces stay in the Application as text, so it refers to something that does not exist.';
const REFUSED_CONSEQUENCE = 'The API server refuses that Application.';
/** What a Go template prints for a missing parameter. */
const NO_VALUE = '<no value>';

/** The start of a message about one generated Application. */
function elementSubject(set: Document, { parameters }: Generated): string {
  return `${set.subject}, for ${elementText(parameters)},`;
}

function unresolvedParameter(set: Document, generated: Generated): Report | undefined {
  const { parameters, left: unresolvedTags } = generated;
  const unresolved = unresolvedTags.find(({ tag, path }) => isParameterTag(tag, path, (key) => parameters.has(key)));
  if (!unresolved) return undefined;
  const { tag, path } = unresolved;
  const fix = tag.startsWith('.')
    ? 'set `goTemplate: true`, or remove the dot'
    : `${didYouMean(tag, parameters.keys())}Use a parameter that every element has`;
  return {
    site: at(set, ...path),
    message: `${elementSubject(set, generated)} leaves {{${tag}}} in its Application`,
    consequence: UNRESOLVED_CONSEQUENCE,
    fix,
    about: tag,
  };
}

function invalidName(set: Document, generated: Generated): Report | undefined {
  const { name } = generated;
  const fault = nameFault(name);
  if (!fault || hasPlaceholder(name, false)) return undefined;
  return {
    site: at(set, 'spec', 'template', 'metadata', 'name'),
    message: `${elementSubject(set, generated)} generates the name ${quote(name)}, which ${fault}`,
    consequence: REFUSED_CONSEQUENCE,
    fix: 'pipe the parameter through `normalize`, or use its `…Normalized` version',
  };
}

/** Undefined where the rule's own fix applies. */
function labelValueFix(value: string, { parameters }: Generated): string | undefined {
  if (parameters.get('name') === 'in-cluster') return IN_CLUSTER_FIX;
  return value === NO_VALUE ? undefined : 'shorten or normalize the value';
}

function invalidLabelValue(set: Document, generated: Generated): Report | undefined {
  const { labels } = generated.application.metadata;
  for (const [key, value] of Object.entries(labels ?? {})) {
    // "<no value>" looks like a placeholder, but no other tool will replace it.
    if (value !== NO_VALUE && hasPlaceholder(value, false)) continue;
    const fault = labelValueFault(value);
    if (!fault) continue;
    return {
      site: at(set, 'spec', 'template', 'metadata', 'labels', key),
      message: `${elementSubject(set, generated)} generates the label value ${quote(value)}, which ${fault}`,
      consequence: REFUSED_CONSEQUENCE,
      fix: labelValueFix(value, generated),
    };
  }
  return undefined;
}

function missingParameter(set: Document, generated: Generated): Report | undefined {
  const { project, destination, source } = generated.application.spec;
  const fields = [
    generated.name,
    project,
    destination.name,
    destination.server,
    destination.namespace,
    source?.repoURL,
    source?.path,
    source?.targetRevision,
  ];
  const incompleteField = fields.find((text) => text?.includes(NO_VALUE));
  if (!incompleteField) return undefined;
  return {
    site: at(set, 'spec', 'template', 'spec'),
    message: `${elementSubject(set, generated)} renders a missing parameter: ${quote(incompleteField)}`,
    consequence: 'The Application refers to something that does not exist.',
    fix: 'use a parameter that every element has, and set `goTemplateOptions: [missingkey=error]`',
  };
}

function* failedExpansion({ expansion: { error } }: SetUnit): Iterable<Report> {
  if (!error || error.ofSchema) return;
  const { cause, ...report } = error;
  yield { ...report, fix: cause ? FIX_BY_CAUSE[cause] : GENERAL_FIX };
}

/** A mistake in one Application is usually in all of them, so only the first is reported. */
function* firstFaultyApplication({ document, expansion }: SetUnit): Iterable<Report> {
  for (const generated of expansion.generated ?? []) {
    const report =
      unresolvedParameter(document, generated) ??
      invalidName(document, generated) ??
      invalidLabelValue(document, generated) ??
      missingParameter(document, generated);
    if (!report) continue;
    yield report;
    return;
  }
}

/** Checks the template of a set whose parameters are not known. A certain fault is preferred to a possible one. */
function* faultWithoutParameters({ document, manifest, expansion }: SetUnit): Iterable<Report> {
  if (!expansion.unknown) return;
  const faults = [...templateFaults(manifest.value.spec)];
  const fault = faults.find(({ possible }) => !possible) ?? faults.at(0);
  if (!fault) return;
  yield {
    site: at(document, ...fault.path),
    message: `${document.subject} ${fault.message}`,
    fix: fault.fix ?? 'correct the template',
    // Only a fault about an unresolved tag has a fix of its own.
    consequence: fault.fix ? UNRESOLVED_CONSEQUENCE : undefined,
    ...infoIf(Boolean(fault.possible)),
  };
}

export const rule: Rule = {
  id: 'appset/template',
  severity: 'error',
  summary: 'a generator or template that fails, or a placeholder left in the result',
  consequence: 'One failure stops the whole set: the controller does not create or update any of its Applications.',
  fix: 'for a key that some elements do not have, write `dig "key" "default" .`, or for a cluster label `index .metadata.labels "key"`; with missingkey=error, the template fails before `default` runs',
  details:
    "Braces in Helm values, annotations and patches are assumed to be for another tool, unless they look like a generator's parameter.",
  upstream: 'Argo CD 3.5.1, `GenerateApplications` in applicationset/controllers/template/template.go',
  needsFinalForm: true,
  placeholders: 'expected',
  examples: () => [
    {
      ...brokenSet('path: web', `path: '{{ .dir | default "web" }}'`),
      repair: ['.dir | default "web"', 'dig "dir" "web" .'],
    },
    brokenSet('goTemplate: true', 'goTemplate: false'),
  ],
  nearMisses: () => [
    {
      why: 'Without `goTemplate`, braces that name no parameter stay as they are. In Helm values they are meant for the chart.',
      files: setFiles(
        { from: / {2}goTemplate:.*\n.*\n/, to: '' },
        { from: /\{\{\.cluster\}\}/g, to: '{{cluster}}' },
        { from: '{{.env}}', to: '{{env}}' },
        { from: 'path: web,', to: `path: web, helm: { values: 'alert: "{{ $labels.pod }} is down"' },` },
      ),
    },
  ],
  *check(repository) {
    for (const set of setsOf(repository)) {
      yield* failedExpansion(set);
      yield* firstFaultyApplication(set);
      yield* faultWithoutParameters(set);
    }
  },
};
