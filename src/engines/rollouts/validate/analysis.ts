import type { RE2JS } from 're2js';
import { at, below, type Site } from '../../../base/position';
import { formatList, quote } from '../../../base/text';
import type { Report } from '../../../model/finding';
import type { AnalysisUse } from '../analysis';
import type { Analysis } from './arguments';
import { FAILED_RUN } from './refusal';

/** The lists whose entries pick metrics by a pattern. */
const RULE_LISTS = ['dryRun', 'measurementRetention'] as const;
type RuleList = (typeof RULE_LISTS)[number];

interface Named {
  readonly name: string;
  readonly site: Site;
}

/** Each item whose name an earlier one has, with that earlier one. */
function* repeats(items: readonly Named[]): Iterable<{ first: Named; second: Named }> {
  const seen = new Map<string, Named>();
  for (const item of items) {
    const first = seen.get(item.name);
    if (first) yield { first, second: item };
    else seen.set(item.name, item);
  }
}

function metricsOf({ templates }: Analysis): Named[] {
  return templates.flatMap(({ document, value }) =>
    (value.spec.metrics ?? []).map(({ name }, index) => ({ name, site: at(document, 'spec', 'metrics', index) })),
  );
}

function* validateMetricNames(analysis: Analysis): Iterable<Report> {
  const { site } = analysis;
  for (const { first, second } of repeats(metricsOf(analysis))) {
    // A repeat inside one template is reported there.
    if (first.site.source === second.site.source) continue;
    yield {
      site,
      message: `${site.source.subject} runs two metrics named ${quote(first.name)} in one analysis, from ${first.site.source.subject} and ${second.site.source.subject}`,
      fix: 'rename one of them, or run the templates in separate analyses',
      about: `${first.name} twice`,
      related: [
        { site: first.site, note: 'one metric' },
        { site: second.site, note: 'the other' },
      ],
    };
  }
}

function rulesOfUse(use: AnalysisUse, list: RuleList, rollout: Site['source']): Named[] {
  // The analyses of an experiment share the experiment's list.
  const holder = at(rollout, ...(use.type === 'experiment' ? use.path.slice(0, -2) : use.path));
  return use[list].map(({ metricName }, index) => ({ name: metricName, site: below(holder, list, index) }));
}

function rulesOfTemplates({ templates }: Analysis, list: RuleList): Named[] {
  return templates.flatMap(({ document, value }) =>
    (value.spec[list] ?? []).map(({ metricName }, index) => ({
      name: metricName,
      site: at(document, 'spec', list, index),
    })),
  );
}

/** The controller joins the templates' rules with those of this analysis, and also tries them with those of each step. */
function* validateRepeatedRules(analysis: Analysis, list: RuleList, uses: readonly AnalysisUse[]): Iterable<Report> {
  const { use, site } = analysis;
  const steps = use.type === 'experiment' ? [] : uses.filter((other) => other.type === 'step' && other !== use);
  const ofTemplates = rulesOfTemplates(analysis, list);
  const clashes = [...repeats([...ofTemplates, ...rulesOfUse(use, list, site.source)])];
  for (const step of steps) {
    const rules = [...ofTemplates, ...rulesOfUse(step, list, site.source)];
    clashes.push(...[...repeats(rules)].filter(({ first }) => ofTemplates.includes(first)));
  }
  for (const { first, second } of clashes)
    yield {
      site,
      message: `${site.source.subject} has two ${list} rules for ${quote(first.name)}`,
      fix: 'remove one of them',
      about: `${list} ${first.name} twice`,
      related: [
        { site: first.site, note: 'one rule' },
        { site: second.site, note: 'the other' },
      ],
    };
}

function matchesAny(pattern: string, names: readonly string[]): boolean {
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

function* validateCoverage(analysis: Analysis): Iterable<Report> {
  const { use, site, templates, isComplete } = analysis;
  const names = metricsOf(analysis).map(({ name }) => name);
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
    for (const rule of [...rulesOfUse(use, list, site.source), ...rulesOfTemplates(analysis, list)]) {
      if (matchesAny(rule.name, names)) continue;
      yield {
        site,
        message: `the ${list} rule ${quote(rule.name)} matches no metric in an analysis of ${site.source.subject}`,
        fix: `write a regular expression that matches one of its metrics: ${formatList(names)}; \`.*\` matches all`,
        consequence: FAILED_RUN,
        about: `${list} ${rule.name}`,
        related: [{ site: rule.site, note: 'the rule' }],
      };
    }
  }
}

/** What goes wrong when the controller joins the templates of an analysis. `uses` are all those of the Rollout. */
export function* validateAnalysis(analysis: Analysis, uses: readonly AnalysisUse[]): Iterable<Report> {
  const { site, circular } = analysis;
  if (circular)
    yield {
      site,
      message: `${site.source.subject} uses ${circular.document.subject}, which includes itself through \`templates\``,
      fix: 'remove one of the references that form the circle',
      consequence: 'The controller follows the references without end, and crashes.',
      about: 'circle',
      related: [{ site: at(circular.document, 'spec', 'templates'), note: 'leads back to this template' }],
    };
  yield* validateMetricNames(analysis);
  for (const list of RULE_LISTS) yield* validateRepeatedRules(analysis, list, uses);
  yield* validateCoverage(analysis);
}
