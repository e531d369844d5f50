import type { RE2JS } from 're2js';
import { at, below, type Site } from '../../../base/position';
import { formatList, quote } from '../../../base/text';
import type { Report } from '../../../model/finding';
import type { AnalysisUse } from '../analysis';
import type { Analysis } from './arguments';
import { ANALYSIS_FAILS } from './refusal';

/** The fields whose entries (rules) select metrics by a regular expression. */
const RULE_LISTS = ['dryRun', 'measurementRetention'] as const;
type RuleList = (typeof RULE_LISTS)[number];

interface Named {
  readonly name: string;
  readonly site: Site;
}

/** Pairs each repeated name with the first item that has the same name. */
function* duplicates(items: readonly Named[]): Iterable<{ first: Named; second: Named }> {
  const seen = new Map<string, Named>();
  for (const item of items) {
    const first = seen.get(item.name);
    if (first) yield { first, second: item };
    else seen.set(item.name, item);
  }
}

function namedMetrics({ templates }: Analysis): Named[] {
  return templates.flatMap(({ document, value }) =>
    (value.spec.metrics ?? []).map(({ name }, index) => ({ name, site: at(document, 'spec', 'metrics', index) })),
  );
}

function* validateMetricNames(analysis: Analysis): Iterable<Report> {
  const { site } = analysis;
  for (const { first, second } of duplicates(namedMetrics(analysis))) {
    // A duplicate inside one template is reported by `validateTemplate`.
    if (first.site.source === second.site.source) continue;
    yield {
      site,
      message: `${site.source.subject} runs two metrics named ${quote(first.name)} in one analysis, from ${first.site.source.subject} and ${second.site.source.subject}`,
      fix: 'rename one of them, or run the templates in separate analyses',
      about: `${first.name} twice`,
      related: [
        { site: first.site, note: 'the first metric' },
        { site: second.site, note: 'the second metric' },
      ],
    };
  }
}

function rulesOfUse(use: AnalysisUse, list: RuleList, rollout: Site['source']): Named[] {
  // The analyses of an experiment share the experiment's list.
  const parentPath = use.type === 'experiment' ? use.path.slice(0, -2) : use.path;
  const parent = at(rollout, ...parentPath);
  return use[list].map(({ metricName }, index) => ({ name: metricName, site: below(parent, list, index) }));
}

function rulesOfTemplates({ templates }: Analysis, list: RuleList): Named[] {
  return templates.flatMap(({ document, value }) =>
    (value.spec[list] ?? []).map(({ metricName }, index) => ({
      name: metricName,
      site: at(document, 'spec', list, index),
    })),
  );
}

/** The controller merges the rules of the templates with the rules of this analysis, and also with those of each step. */
function* validateRepeatedRules(analysis: Analysis, list: RuleList, uses: readonly AnalysisUse[]): Iterable<Report> {
  const { use, site } = analysis;
  const otherSteps = use.type === 'experiment' ? [] : uses.filter((other) => other.type === 'step' && other !== use);
  const templateRules = rulesOfTemplates(analysis, list);
  const conflicts = [...duplicates([...templateRules, ...rulesOfUse(use, list, site.source)])];
  for (const step of otherSteps) {
    const rules = [...templateRules, ...rulesOfUse(step, list, site.source)];
    for (const pair of duplicates(rules)) {
      if (templateRules.includes(pair.first)) conflicts.push(pair);
    }
  }
  for (const { first, second } of conflicts)
    yield {
      site,
      message: `${site.source.subject} has two ${list} rules for ${quote(first.name)}`,
      fix: 'remove one of them',
      about: `${list} ${first.name} twice`,
      related: [
        { site: first.site, note: 'the first rule' },
        { site: second.site, note: 'the second rule' },
      ],
    };
}

function matchesAny(pattern: string, names: readonly string[]): boolean {
  // A plain name needs no regular expression, which saves loading re2js.
  if (names.includes(pattern) && /^[\w.-]+$/.test(pattern)) return true;
  const re2: { RE2JS: typeof RE2JS; RE2JSException: ErrorConstructor } = require('re2js');
  try {
    const regex = re2.RE2JS.compile(pattern);
    return names.some((name) => regex.matcher(name).find());
  } catch (error) {
    // For the controller, a pattern that does not compile matches nothing.
    if (error instanceof re2.RE2JSException) return false;
    throw error;
  }
}

/** An analysis needs at least one metric, and each of its rules must match a metric. */
function* validateRulesMatchMetrics(analysis: Analysis): Iterable<Report> {
  const { use, site, templates, isComplete } = analysis;
  const names = namedMetrics(analysis).map(({ name }) => name);
  const isKnown = isComplete && templates.length > 0 && templates.every(({ faults }) => faults.length === 0);
  if (!isKnown || names.some((name) => name.includes('{{'))) return;
  if (names.length === 0) {
    const message = `${site.source.subject} runs an analysis whose templates have no metrics`;
    yield {
      site,
      message,
      fix: 'add a metric',
      consequence: 'The controller cannot run the analysis, so the update does not finish.',
      about: 'no metrics',
    };
    return;
  }
  for (const list of RULE_LISTS) {
    const rules = [...rulesOfUse(use, list, site.source), ...rulesOfTemplates(analysis, list)];
    for (const rule of rules) {
      if (matchesAny(rule.name, names)) continue;
      yield {
        site,
        message: `the ${list} rule ${quote(rule.name)} matches no metric in an analysis of ${site.source.subject}`,
        fix: `write a regular expression that matches one of its metrics: ${formatList(names)}; \`.*\` matches all`,
        consequence: ANALYSIS_FAILS,
        about: `${list} ${rule.name}`,
        related: [{ site: rule.site, note: 'the rule' }],
      };
    }
  }
}

/** Checks that the controller can merge the templates of an analysis. `uses` lists every analysis of the Rollout. */
export function* validateAnalysis(analysis: Analysis, uses: readonly AnalysisUse[]): Iterable<Report> {
  const { site, circular } = analysis;
  if (circular)
    yield {
      site,
      message: `${site.source.subject} uses ${circular.document.subject}, which includes itself through \`templates\``,
      fix: 'remove one of the references that form the cycle',
      consequence: 'The controller follows the references forever, and crashes.',
      about: 'circle',
      related: [{ site: at(circular.document, 'spec', 'templates'), note: 'leads back to this template' }],
    };
  yield* validateMetricNames(analysis);
  for (const list of RULE_LISTS) yield* validateRepeatedRules(analysis, list, uses);
  yield* validateRulesMatchMetrics(analysis);
}
