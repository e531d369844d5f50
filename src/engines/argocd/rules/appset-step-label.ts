import { dig } from '../../../base/data';
import { at } from '../../../base/position';
import { didYouMean, quote } from '../../../base/text';
import type { Rule } from '../../../model/rule';
import { brokenSet } from '../../samples';
import { leavesOf } from '../parameters';
import { type SetUnit, setsOf } from '../read-sets';
import { STEPS_PATH } from '../set-steps';
import { PROGRESSIVE_SYNC } from './upstream';

/** The label keys that the set can give its Applications, or undefined if that takes the parameters to tell. */
function labelKeys({ manifest, expansion }: SetUnit): Set<string> | undefined {
  const { template, templatePatch, generators } = manifest.value.spec;
  const templates = [
    template,
    ...generators.flatMap((generator) => Object.values(generator).map((own) => dig(own, 'template'))),
  ];
  const written = templates.flatMap((own) => Object.keys(dig(own, 'metadata', 'labels') ?? {}));
  // A patch can build labels from any parameter, without ever spelling out the word.
  const patchMaySetLabels = /labels|\bto(Pretty|Raw)?(Json|Yaml)\b|\brange\b|^\s*(metadata:\s*)?\{\{-?\s*[.$]/m.test(
    templatePatch ?? '',
  );
  const dependsOnParameters = patchMaySetLabels || written.some((key) => key.includes('{{'));
  const generated = expansion.generated ?? [];
  // Samples, or the few clusters of the repository, may not show every label.
  const isWhole =
    generated.length > 0 &&
    expansion.generated &&
    !expansion.basis.has('samples') &&
    !expansion.basis.has('partial-inventory');
  if (dependsOnParameters && !isWhole) return undefined;
  return new Set([
    ...written,
    ...generated.flatMap(({ application }) => Object.keys(application.metadata.labels ?? {})),
  ]);
}

function templateFor(key: string, { manifest }: SetUnit): string {
  const { goTemplate, generators } = manifest.value.spec;
  if (leavesOf(generators).some(({ clusters }) => clusters))
    return goTemplate ? `{{ index .metadata.labels "${key}" }}` : `{{metadata.labels.${key}}}`;
  return goTemplate ? `{{ index . "${key}" }}` : `{{${key}}}`;
}

export const rule: Rule = {
  id: 'appset/step-label',
  severity: 'error',
  summary: 'a step that needs a label which the template never sets',
  consequence:
    "Steps test the labels of the generated Application, not its cluster's. The step selects nothing, and Applications in no step are never synced.",
  fix: 'copy the label into `template.metadata.labels`',
  upstream: PROGRESSIVE_SYNC,
  needsFinalForm: true,
  examples: () => [brokenSet('labels: { env: "{{.env}}" }', 'labels: { team: web }')],
  *check(repository) {
    for (const set of setsOf(repository)) {
      const { document, rollingSteps: steps } = set;
      const keys =
        steps.length > 0 && !set.manifest.faults.some(({ path }) => path[1] === 'template')
          ? labelKeys(set)
          : undefined;
      for (const [step, { matchExpressions = [] }] of steps.entries()) {
        for (const [index, { key = '', operator }] of matchExpressions.entries()) {
          if (!keys || operator !== 'In' || keys.has(key)) continue;
          const fix = `${didYouMean(key, keys)}Add \`${key}: '${templateFor(key, set)}'\` to template.metadata.labels`;
          yield {
            site: at(document, ...STEPS_PATH, step, 'matchExpressions', index, 'key'),
            message: `the steps of ${document.subject} test the label ${quote(key)}, which its template never sets`,
            fix,
          };
          keys.add(key);
        }
      }
    }
  },
};
