import { startsWith } from '../../../base/data';
import { at } from '../../../base/position';
import type { Report } from '../../../model/finding';
import type { Rule } from '../../../model/rule';
import { brokenCanary } from '../../samples';
import { analysisUses } from '../analysis';
import { AnalysisTemplates } from '../analysis-templates';
import { ROLLOUT } from '../kinds';
import { validateAnalysis } from '../validate/analysis';
import { validateArguments } from '../validate/arguments';
import { argumentsOf, type Template, unresolvedTags, validateTemplate } from '../validate/template';

/** A template that no Rollout here is known to use may still get an argument from a template that runs beside it. */
function* suspectTags(template: Template, declaredAnywhere: ReadonlySet<string>): Iterable<Report> {
  const declared = argumentsOf(template).map(({ name }) => name);
  for (const report of unresolvedTags(template, declared)) {
    if (!declaredAnywhere.has(report.about ?? ''))
      yield {
        ...report,
        severity: 'warning',
        consequence:
          'A Rollout that waits for this template is marked InvalidSpec. Background analysis fails, unless another of its templates declares the argument.',
      };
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
  summary: 'an analysis argument, metric or set of templates that the controller refuses',
  consequence: 'The controller marks the Rollout InvalidSpec, and stops acting on it.',
  fix: 'pass it in `args`, or give it a `value` in the template',
  details:
    'It checks each template, and each analysis of a Rollout with all the templates that it joins. A template that is not in the repository is taken to be elsewhere. A `{{args.NAME}}` that nothing declares is a warning if no Rollout here is known to use its template. Other `{{ }}` tags are taken to belong to another tool.',
  upstream: 'Argo Rollouts 1.9.1, utils/analysis and pkg/apis/rollouts/validation',
  needsFinalForm: true,
  examples: () => [
    {
      ...brokenCanary('pause: { duration: 24h }', 'analysis: { templates: [{ templateName: errors }] }', {
        'errors.yaml': TEMPLATE,
      }),
      repair: ['errors }] }', 'errors }], args: [{ name: service, value: web }] }'],
    },
    {
      ...brokenCanary(
        'pause: { duration: 24h }',
        'analysis: { templates: [{ templateName: errors }], args: [{ name: service, value: web }] }',
        { 'errors.yaml': TEMPLATE.replace('args.service', 'args.servce') },
      ),
      repair: ['args.servce', 'args.service'],
    },
  ],
  *check(repository) {
    const templates = new AnalysisTemplates(repository);
    const judged = new Set<Template>();
    for (const { document, value, faults } of repository.objects(ROLLOUT)) {
      if (repository.isUnfinished(document)) continue;
      const uses = analysisUses(value.spec);
      for (const use of uses) {
        // A field that is misspelt or mistyped only seems to be missing.
        if (faults.some(({ path }) => startsWith(path, use.path))) continue;
        const analysis = { ...templates.usedBy(document, use.templates), use, site: at(document, ...use.path) };
        yield* validateAnalysis(analysis, uses);
        yield* validateArguments(analysis);
        for (const template of analysis.templates) judged.add(template);
      }
    }
    const declaredAnywhere = new Set(templates.all.flatMap(argumentsOf).map(({ name }) => `args.${name}`));
    for (const template of templates.all) {
      yield* validateTemplate(template);
      if (!judged.has(template)) yield* suspectTags(template, declaredAnywhere);
    }
  },
};
