import { at, type Site } from '../../../base/position';
import { quote } from '../../../base/text';
import type { Report } from '../../../model/finding';
import { type AnalysisUse, isAwaited } from '../analysis';
import type { UsedTemplates } from '../analysis-templates';
import type { TemplateArgument } from '../types/analysis';
import { isEndless, metricFault, withArguments } from './metric';
import { FAILED_RUN } from './refusal';
import { argumentsOf, isMalformed, type Template, unresolvedTags } from './template';
import { hasGap } from './values';

/** One analysis of a Rollout, with its templates. */
export interface Analysis extends UsedTemplates {
  readonly use: AnalysisUse;
  /** Where the Rollout asks for it. */
  readonly site: Site;
}

interface Declaration {
  readonly argument: TemplateArgument;
  readonly site: Site;
}

function declarationsOf(templates: readonly Template[]): Declaration[] {
  return templates.flatMap((template) =>
    argumentsOf(template).map((argument, index) => ({ argument, site: at(template.document, 'spec', 'args', index) })),
  );
}

/** The templates share their arguments. For each name, the first declaration with a `value` counts, or else the last. */
function pooled(declarations: readonly Declaration[]): Map<string, Declaration> {
  const pool = new Map<string, Declaration>();
  for (const declaration of declarations) {
    const { name } = declaration.argument;
    if (pool.get(name)?.argument.value === undefined) pool.set(name, declaration);
  }
  return pool;
}

const isBare = ({ value, valueFrom }: TemplateArgument): boolean => value === undefined && !valueFrom;

function* validateDeclarations({ use, site, templates, isComplete }: Analysis): Iterable<Report> {
  const rollout = site.source.subject;
  const declarations = declarationsOf(templates);
  const pool = pooled(declarations);
  // An argument that the Rollout lists without a value is passed as empty text.
  const passed = new Set(use.args.map(({ name }) => name));
  for (const { argument, site: declared } of declarations) {
    const { name, value, valueFrom } = argument;
    const winner = pool.get(name) ?? { argument, site: declared };
    // Background analysis is also checked one template at a time, so another template's default does not help there.
    const isUnresolved = use.type === 'background' || (isComplete && isBare(winner.argument));
    if (isBare(argument) && !passed.has(name) && isUnresolved)
      yield {
        site,
        message: `${rollout} does not pass the argument ${quote(name)} to ${declared.source.subject}`,
        about: name,
        related: [{ site: declared, note: 'has no default' }],
      };
    if (value !== undefined && value !== winner.argument.value && ![value, winner.argument.value].some(hasGap))
      yield {
        site,
        message: `the templates of ${rollout} give the argument ${quote(name)} two different defaults`,
        fix: 'give both the same `value`, or remove one; passing the argument does not help',
        about: `${name} defaults`,
        related: [
          { site: winner.site, note: 'one default' },
          { site: declared, note: 'the other' },
        ],
      };
    if (value !== undefined && valueFrom && isAwaited(use))
      yield {
        site: declared,
        message: `the argument ${quote(name)} of ${declared.source.subject} has both value and valueFrom`,
        fix: 'remove one',
        related: [{ site, note: 'used here' }],
      };
  }
}

/** Before it starts an awaited analysis, the controller checks each template with that template's own arguments. */
function* validateTags({ use, site, templates, isComplete }: Analysis): Iterable<Report> {
  if (!isAwaited(use) && !isComplete) return;
  for (const template of templates) {
    const declared = (isAwaited(use) ? [template] : templates).flatMap(argumentsOf).map(({ name }) => name);
    const consequence = isAwaited(use) ? undefined : FAILED_RUN;
    for (const report of unresolvedTags(template, declared))
      yield { ...report, consequence, related: [{ site, note: 'used here' }] };
  }
}

/** That check does not see what the Rollout passes, so a `count` needs a number in the template itself. */
function* validateEnds({ site, templates }: Analysis): Iterable<Report> {
  for (const template of templates) {
    const defaults = new Map(argumentsOf(template).map(({ name, value }) => [name, value ?? 'unset']));
    for (const [index, metric] of (template.value.spec.metrics ?? []).entries()) {
      if (isMalformed(template, index) || !isEndless(withArguments(metric, (name) => defaults.get(name)))) continue;
      const waits = `${site.source.subject} waits for ${template.document.subject}, whose metric ${quote(metric.name)}`;
      yield isEndless(metric)
        ? {
            site,
            message: `${waits} has an interval and no count, so never ends`,
            fix: 'give the metric a `count`, or run it as background analysis',
            about: metric.name,
          }
        : {
            site,
            message: `${waits} takes its count from an argument that has no default above 0`,
            fix: 'give the argument a `value` in the template; the controller checks the count without what the Rollout passes',
            about: metric.name,
          };
    }
  }
}

/** Checks the metrics again with the values that they get in this analysis. */
function* validateValues({ use, site, templates, isComplete }: Analysis): Iterable<Report> {
  const pool = pooled(declarationsOf(templates));
  const textOf = (name: string): string | undefined => {
    const declared = pool.get(name)?.argument;
    const passed = use.args.findLast((argument) => argument.name === name);
    if (!declared || declared.valueFrom || passed?.valueFrom) return undefined;
    if (passed) return passed.value ?? '';
    return isComplete ? declared.value : undefined;
  };
  for (const template of templates) {
    for (const [index, metric] of (template.value.spec.metrics ?? []).entries()) {
      const fault = metricFault(withArguments(metric, textOf));
      if (!fault || isMalformed(template, index) || metricFault(metric)) continue;
      yield {
        site,
        message: `with the arguments of ${site.source.subject}, the metric ${quote(metric.name)} of ${template.document.subject} ${fault.message}`,
        fix: fault.fix,
        consequence: FAILED_RUN,
        about: `${metric.name} values`,
        related: [{ site: at(template.document, 'spec', 'metrics', index), note: 'the metric' }],
      };
    }
  }
}

/** What goes wrong when the controller fills the arguments of an analysis into its metrics. */
export function* validateArguments(analysis: Analysis): Iterable<Report> {
  yield* validateDeclarations(analysis);
  yield* validateTags(analysis);
  if (isAwaited(analysis.use)) yield* validateEnds(analysis);
  yield* validateValues(analysis);
}
