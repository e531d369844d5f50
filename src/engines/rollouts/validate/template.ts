import { unique } from '../../../base/data';
import { at } from '../../../base/position';
import { didYouMean, quote } from '../../../base/text';
import type { Manifest } from '../../../kube/manifest';
import type { Report } from '../../../model/finding';
import type { AnalysisTemplateManifest, Metric, TemplateArgument } from '../types/analysis';
import { metricFault, tagsOf } from './metric';
import { ANALYSIS_FAILS } from './refusal';

export type Template = Manifest<AnalysisTemplateManifest>;

export const argumentsOf = ({ value }: Template): readonly TemplateArgument[] => value.spec.args ?? [];

export const metricsOf = ({ value }: Template): readonly Metric[] => value.spec.metrics ?? [];

/** Whether a metric does not match the schema. Its invalid fields are dropped, so further checks would mislead. */
export function hasSchemaFault({ faults }: Template, metric: number): boolean {
  return faults.some(({ path }) => path[1] === 'metrics' && path[2] === metric);
}

/** Finds the errors in an analysis template that do not depend on where it is used. */
export function* validateTemplate(template: Template): Iterable<Report> {
  const { document } = template;
  const metrics = metricsOf(template);
  for (const [index, metric] of metrics.entries()) {
    if (hasSchemaFault(template, index)) continue;
    const site = at(document, 'spec', 'metrics', index);
    const subject = `the metric ${quote(metric.name)} of ${document.subject}`;
    const fault = metricFault(metric);
    const isRepeated = metrics.findIndex(({ name }) => name === metric.name) < index;
    if (isRepeated) yield { site, message: `${subject} has the name of an earlier one`, fix: 'rename it' };
    else if (fault) yield { site, message: `${subject} ${fault.message}`, fix: fault.fix, consequence: ANALYSIS_FAILS };
  }
}

/** Other tools also use `{{ }}`, and may replace their tags before the controller sees the template. */
function isMeantAsArgument(tag: string, declared: readonly string[]): boolean {
  return /^[{.]?(args?|inputs)\./i.test(tag) || declared.includes(tag);
}

function fixForTag(tag: string, declared: readonly string[]): string {
  const name = tag.replace(/^[{.]?\w+\./, '');
  if (!declared.includes(name))
    return `${didYouMean(name, declared)}Correct the name, or declare ${quote(name)} in the \`args\` of this template`;
  if (tag.startsWith('{')) return 'put a space between the first brace and the other two';
  return `write {{args.${name}}}`;
}

/** Reports the tags in the metrics of a template that name none of the `declared` arguments. */
export function* unresolvedTags(template: Template, declared: readonly string[]): Iterable<Report> {
  const { document, faults } = template;
  if (faults.some(({ path }) => path[1] !== 'metrics')) return;
  const known = declared.map((name) => `args.${name}`);
  for (const [index, metric] of metricsOf(template).entries()) {
    for (const tag of unique(tagsOf(metric))) {
      if (known.includes(tag) || !isMeantAsArgument(tag, declared)) continue;
      yield {
        site: at(document, 'spec', 'metrics', index),
        message: `the metric ${quote(metric.name)} of ${document.subject} uses {{${tag}}}, which is not one of its arguments`,
        fix: fixForTag(tag, declared),
        about: tag,
      };
    }
  }
}
