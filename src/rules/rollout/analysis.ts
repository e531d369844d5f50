import { groupBy } from '../../core/data';
import type { Report } from '../../core/finding';
import { sharesNamespace } from '../../core/inventory';
import type { Document, Manifest } from '../../core/manifest';
import { at } from '../../core/position';
import { quote } from '../../core/text';
import { parentPath } from '../../core/tree';
import { type AnalysisUse, analysisUses, metricFault } from '../../rollouts/analysis';
import type { AnalysisTemplateManifest } from '../../rollouts/analysis-types';
import { ANALYSIS_TEMPLATE, CLUSTER_ANALYSIS_TEMPLATE, ROLLOUT } from '../../rollouts/kinds';
import type { AnalysisReference } from '../../rollouts/types';
import type { Rule } from '../rule';
import { brokenCanary } from '../samples';

type Template = Manifest<AnalysisTemplateManifest>;

function* ofMetrics({ document, value, faults }: Template): Iterable<Report> {
  const metrics = value.spec.metrics ?? [];
  for (const [index, metric] of metrics.entries()) {
    const isTwin = metrics.findIndex(({ name }) => name === metric.name) < index;
    const [what, fix] = (isTwin ? ['has the name of an earlier one', 'rename it'] : metricFault(metric)) ?? [];
    if (what && !faults.some(({ path }) => path[2] === index))
      yield {
        site: at(document, 'spec', 'metrics', index),
        message: `the metric ${quote(metric.name)} of ${document.subject} ${what}`,
        fix,
      };
  }
}

/** `find` gives a template only where there is no doubt which one is meant. */
function* ofUse(
  document: Document,
  { path, templates, args, awaited }: AnalysisUse,
  find: (reference: AnalysisReference) => Template | undefined,
): Iterable<Report> {
  const used = new Set(templates.map(find));
  for (const template of used) for (const inner of template?.value.spec.templates ?? []) used.add(find(inner));
  const known = [...used].filter((template) => template !== undefined);
  // The arguments of all templates are pooled, so one that is not here may supply any of them.
  const supplied = new Set(
    [...args, ...known.flatMap(({ value }) => value.spec.args ?? [])]
      .filter(({ value, valueFrom }) => value !== undefined || valueFrom)
      .map(({ name }) => name),
  );
  for (const template of known) {
    const { args: wanted = [], metrics = [] } = template.value.spec;
    for (const [index, { name }] of used.has(undefined) ? [] : wanted.entries()) {
      if (supplied.has(name)) continue;
      const related = [{ site: at(template.document, 'spec', 'args', index), note: 'has no default' }];
      yield {
        site: at(document, ...path),
        message: `${document.subject} does not pass the argument ${quote(name)} to ${template.document.subject}`,
        about: name,
        related,
      };
    }
    const endless = awaited ? metrics.find(({ interval, count }) => interval && !count) : undefined;
    if (endless) {
      const message = `${document.subject} waits for ${template.document.subject}, whose metric ${quote(endless.name)} has an interval and no count, so never ends`;
      yield {
        site: at(document, ...path),
        message,
        about: endless.name,
        fix: 'give the metric a `count`, or run it as background analysis',
      };
    }
  }
}

const TEMPLATE = `apiVersion: argoproj.io/v1alpha1
kind: AnalysisTemplate
metadata: { name: errors }
spec:
  args: [{ name: service }]
  metrics: [{ name: errors, provider: { web: { url: "http://{{args.service}}/errors" } } }]
`;

export const rule: Rule = {
  id: 'rollout/analysis',
  severity: 'error',
  summary: 'a missing analysis argument, or a metric that the controller refuses',
  consequence: 'The controller marks the Rollout InvalidSpec, and stops acting on it.',
  fix: 'pass it in `args`, or give it a `value` in the template',
  details: 'A template that is not in the repository is taken to be elsewhere.',
  upstream: 'Argo Rollouts 1.9.1, utils/analysis and pkg/apis/rollouts/validation',
  needsFinalForm: true,
  examples: () => [
    {
      ...brokenCanary('pause: { duration: 24h }', 'analysis: { templates: [{ templateName: errors }] }', {
        'errors.yaml': TEMPLATE,
      }),
      repair: ['errors }] }', 'errors }], args: [{ name: service, value: web }] }'],
    },
  ],
  *check(repository) {
    const templates = [...repository.objects(ANALYSIS_TEMPLATE), ...repository.objects(CLUSTER_ANALYSIS_TEMPLATE)];
    const byName = groupBy(templates, ({ document }) => document.subject);
    for (const template of templates) yield* ofMetrics(template);
    for (const { document, value } of repository.objects(ROLLOUT)) {
      const find = ({ templateName, clusterScope }: AnalysisReference): Template | undefined => {
        const named = (byName.get(`${clusterScope ? 'Cluster' : ''}AnalysisTemplate ${templateName}`) ?? []).filter(
          (other) => sharesNamespace(other.document.namespace, document.namespace),
        );
        const [only, second] =
          named.length > 1
            ? named.filter((other) => parentPath(other.document.file) === parentPath(document.file))
            : named;
        return only && !second && !repository.isUnfinished(only.document) ? only : undefined;
      };
      for (const use of analysisUses(value.spec)) yield* ofUse(document, use, find);
    }
  },
};
