import { unique } from '../../../base/data';
import { at } from '../../../base/position';
import { didYouMean, quote } from '../../../base/text';
import type { Manifest } from '../../../kube/manifest';
import type { Report } from '../../../model/finding';
import type { AnalysisTemplateManifest, TemplateArgument } from '../types/analysis';
import { metricFault, tagsOf } from './metric';
import { FAILED_RUN } from './refusal';

export type Template = Manifest<AnalysisTemplateManifest>;

export const argumentsOf = ({ value }: Template): readonly TemplateArgument[] => value.spec.args ?? [];

/** Whether a metric has a fault of the schema, so that what is left of it says little. */
export function isMalformed({ faults }: Template, metric: number): boolean {
  return faults.some(({ path }) => path[1] === 'metrics' && path[2] === metric);
}

/** What is wrong with an analysis template wherever it is used. */
export function* validateTemplate(template: Template): Iterable<Report> {
  const { document, value } = template;
  const metrics = value.spec.metrics ?? [];
  for (const [index, metric] of metrics.entries()) {
    if (isMalformed(template, index)) continue;
    const site = at(document, 'spec', 'metrics', index);
    const subject = `the metric ${quote(metric.name)} of ${document.subject}`;
    const fault = metricFault(metric);
    const isRepeated = metrics.findIndex(({ name }) => name === metric.name) < index;
    if (isRepeated) yield { site, message: `${subject} has the name of an earlier one`, fix: 'rename it' };
    else if (fault) yield { site, message: `${subject} ${fault.message}`, fix: fault.fix, consequence: FAILED_RUN };
  }
}

/** Other tools write `{{ }}` too, and may fill theirs in before the controller sees the template. */
function isMeantAsArgument(tag: string, declared: readonly string[]): boolean {
  return /^[{.]?(args?|inputs)\./i.test(tag) || declared.includes(tag);
}

/** The tags in the metrics of a template that name none of the `declared` arguments. */
export function* unresolvedTags(template: Template, declared: readonly string[]): Iterable<Report> {
  const { document, value, faults } = template;
  if (faults.some(({ path }) => path[1] !== 'metrics')) return;
  const known = declared.map((name) => `args.${name}`);
  for (const [index, metric] of (value.spec.metrics ?? []).entries()) {
    for (const tag of unique(tagsOf(metric))) {
      if (known.includes(tag) || !isMeantAsArgument(tag, declared)) continue;
      const name = tag.replace(/^[{.]?\w+\./, '');
      let fix = `${didYouMean(name, declared)}Correct the name, or declare ${quote(name)} in the \`args\` of this template`;
      if (declared.includes(name))
        fix = tag.startsWith('{') ? 'put a space between the first brace and the other two' : `write {{args.${name}}}`;
      yield {
        site: at(document, 'spec', 'metrics', index),
        message: `the metric ${quote(metric.name)} of ${document.subject} uses {{${tag}}}, which is not one of its arguments`,
        fix,
        about: tag,
      };
    }
  }
}
