import { at, type Site } from '../../../base/position';
import { quote } from '../../../base/text';
import type { Report } from '../../../model/finding';
import { type AnalysisUse, isAwaited } from '../analysis';
import type { UsedTemplates } from '../analysis-templates';
import type { TemplateArgument } from '../types/analysis';
import { isEndless, metricFault, substituteArguments } from './metric';
import { ANALYSIS_FAILS } from './refusal';
import { argumentsOf, hasSchemaFault, metricsOf, type Template, unresolvedTags } from './template';
import { hasPlaceholder } from './values';

/** One analysis of a Rollout, with its templates. */
export interface Analysis extends UsedTemplates {
  readonly use: AnalysisUse;
  /** Where the Rollout refers to it. */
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

/** All templates of an analysis share their arguments. For each name, the first declaration with a `value` is used, or else the last. */
function mergeDeclarations(declarations: readonly Declaration[]): Map<string, Declaration> {
  const merged = new Map<string, Declaration>();
  for (const declaration of declarations) {
    const { name } = declaration.argument;
    if (merged.get(name)?.argument.value === undefined) merged.set(name, declaration);
  }
  return merged;
}

const lacksDefault = ({ value, valueFrom }: TemplateArgument): boolean => value === undefined && !valueFrom;

function haveDifferentDefaults(argument: TemplateArgument, other: TemplateArgument): boolean {
  if (argument.value === undefined || argument.value === other.value) return false;
  return !hasPlaceholder(argument.value) && !hasPlaceholder(other.value);
}

function* validateDeclarations({ use, site, templates, isComplete }: Analysis): Iterable<Report> {
  const rollout = site.source.subject;
  const declarations = declarationsOf(templates);
  const merged = mergeDeclarations(declarations);
  // An argument that the Rollout lists without a value is passed as empty text.
  const passed = new Set(use.args.map(({ name }) => name));
  for (const { argument, site: declared } of declarations) {
    const { name, value, valueFrom } = argument;
    const effective = merged.get(name) ?? { argument, site: declared };
    // Background analysis is also checked one template at a time, so another template's default does not help there.
    const isUnresolved = use.type === 'background' || (isComplete && lacksDefault(effective.argument));
    if (lacksDefault(argument) && !passed.has(name) && isUnresolved)
      yield {
        site,
        message: `${rollout} does not pass the argument ${quote(name)} to ${declared.source.subject}`,
        about: name,
        related: [{ site: declared, note: 'has no default' }],
      };
    if (haveDifferentDefaults(argument, effective.argument))
      yield {
        site,
        message: `the templates of ${rollout} give the argument ${quote(name)} two different defaults`,
        fix: 'give both the same `value`, or remove one; passing the argument does not help',
        about: `${name} defaults`,
        related: [
          { site: effective.site, note: 'the first default' },
          { site: declared, note: 'a different default' },
        ],
      };
    if (value !== undefined && valueFrom && isAwaited(use))
      yield {
        site: declared,
        message: `the argument ${quote(name)} of ${declared.source.subject} has both value and valueFrom`,
        fix: 'remove one of them',
        related: [{ site, note: 'used here' }],
      };
  }
}

/** If the update waits for an analysis, the controller first checks each template with only that template's arguments. */
function* validateTags({ use, site, templates, isComplete }: Analysis): Iterable<Report> {
  if (!isAwaited(use) && !isComplete) return;
  for (const template of templates) {
    const templatesInScope = isAwaited(use) ? [template] : templates;
    const declared = templatesInScope.flatMap(argumentsOf).map(({ name }) => name);
    const consequence = isAwaited(use) ? undefined : ANALYSIS_FAILS;
    for (const report of unresolvedTags(template, declared))
      yield { ...report, consequence, related: [{ site, note: 'used here' }] };
  }
}

/**
 * An analysis that the update waits for must end. The controller checks this without the arguments that the Rollout
 * passes, so a `count` needs a number in the template itself.
 */
function* validateMetricsEnd({ site, templates }: Analysis): Iterable<Report> {
  for (const template of templates) {
    const defaults = new Map(argumentsOf(template).map(({ name, value }) => [name, value ?? 'unset']));
    for (const [index, metric] of metricsOf(template).entries()) {
      if (hasSchemaFault(template, index)) continue;
      const withDefaults = substituteArguments(metric, (name) => defaults.get(name));
      if (!isEndless(withDefaults)) continue;
      const opening = `${site.source.subject} waits for ${template.document.subject}, whose metric ${quote(metric.name)}`;
      if (isEndless(metric))
        yield {
          site,
          message: `${opening} has an interval and no count, so never ends`,
          fix: 'give the metric a `count`, or run it as background analysis',
          about: metric.name,
        };
      else
        yield {
          site,
          message: `${opening} takes its count from an argument that has no default above 0`,
          fix: 'give the argument a `value` in the template; the controller checks the count without the arguments that the Rollout passes',
          about: metric.name,
        };
    }
  }
}

/** Checks the metrics again with the values that they get in this analysis. */
function* validateValues({ use, site, templates, isComplete }: Analysis): Iterable<Report> {
  const merged = mergeDeclarations(declarationsOf(templates));
  const argumentValue = (name: string): string | undefined => {
    const declared = merged.get(name)?.argument;
    const passed = use.args.findLast((argument) => argument.name === name);
    if (!declared || declared.valueFrom || passed?.valueFrom) return undefined;
    if (passed) return passed.value ?? '';
    return isComplete ? declared.value : undefined;
  };
  for (const template of templates) {
    for (const [index, metric] of metricsOf(template).entries()) {
      const fault = metricFault(substituteArguments(metric, argumentValue));
      if (!fault || hasSchemaFault(template, index)) continue;
      // `validateTemplate` reports a metric that is invalid even without arguments.
      if (metricFault(metric)) continue;
      yield {
        site,
        message: `with the arguments of ${site.source.subject}, the metric ${quote(metric.name)} of ${template.document.subject} ${fault.message}`,
        fix: fault.fix,
        consequence: ANALYSIS_FAILS,
        about: `${metric.name} values`,
        related: [{ site: at(template.document, 'spec', 'metrics', index), note: 'the metric' }],
      };
    }
  }
}

/** Checks that the controller can substitute the arguments of an analysis into its metrics. */
export function* validateArguments(analysis: Analysis): Iterable<Report> {
  yield* validateDeclarations(analysis);
  yield* validateTags(analysis);
  if (isAwaited(analysis.use)) yield* validateMetricsEnd(analysis);
  yield* validateValues(analysis);
}
