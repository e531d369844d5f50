import { dig } from '../../../base/data';
import { at } from '../../../base/position';
import { didYouMean, quote } from '../../../base/text';
import type { Report } from '../../../model/finding';
import type { Rule } from '../../../model/rule';
import { brokenSet } from '../../samples';
import { leavesOf } from '../parameters';
import { type SetUnit, setsOf } from '../read-sets';
import { STEPS_PATH } from '../set-steps';
import type { RollingSyncStep } from '../types/application-set';
import { addedSpecField, setFiles } from './samples';
import { PROGRESSIVE_SYNC } from './upstream';

/** A patch can build labels from a parameter, and then does not contain the word "labels". */
const PATCH_MAY_SET_LABELS = /labels|\bto(Pretty|Raw)?(Json|Yaml)\b|\brange\b|^[^\S\r\n]*(metadata:\s*)?\{\{-?\s*[.$]/m;

/** Samples, or the few cluster Secrets that are in the repository, may not show every Application. */
function areAllApplicationsKnown({ expansion }: SetUnit): boolean {
  if (!expansion.generated?.length) return false;
  return !expansion.basis.has('samples') && !expansion.basis.has('partial-inventory');
}

/** The label keys that the set can give its Applications, or undefined if they depend on unknown parameters. */
function labelKeys(set: SetUnit): Set<string> | undefined {
  const { template, templatePatch, generators } = set.manifest.value.spec;
  const generatorTemplates = generators.flatMap((generator) =>
    Object.values(generator).map((settings) => dig(settings, 'template')),
  );
  const writtenKeys = [template, ...generatorTemplates].flatMap((item) =>
    Object.keys(dig(item, 'metadata', 'labels') ?? {}),
  );
  const dependsOnParameters =
    PATCH_MAY_SET_LABELS.test(templatePatch ?? '') || writtenKeys.some((key) => key.includes('{{'));
  if (dependsOnParameters && !areAllApplicationsKnown(set)) return undefined;
  const generated = set.expansion.generated ?? [];
  const generatedKeys = generated.flatMap(({ application }) => Object.keys(application.metadata.labels ?? {}));
  return new Set([...writtenKeys, ...generatedKeys]);
}

/** The template that copies the cluster label or parameter `key`. */
function templateFor(key: string, { manifest }: SetUnit): string {
  const { goTemplate, generators } = manifest.value.spec;
  if (leavesOf(generators).some(({ clusters }) => clusters))
    return goTemplate ? `{{ index .metadata.labels "${key}" }}` : `{{metadata.labels.${key}}}`;
  return goTemplate ? `{{ index . "${key}" }}` : `{{${key}}}`;
}

function* missingLabels(set: SetUnit): Iterable<Report> {
  const { document, manifest, rollingSteps } = set;
  const hasInvalidTemplate = manifest.faults.some(({ path }) => path[1] === 'template');
  if (rollingSteps.length === 0 || hasInvalidTemplate) return;
  // In most sets the template itself has every label that the steps test. The Applications then need no check.
  const ownLabels = manifest.value.spec.template.metadata.labels ?? {};
  const testsOwnLabels = ({ matchExpressions = [] }: RollingSyncStep): boolean =>
    matchExpressions.every(({ key = '' }) => Object.hasOwn(ownLabels, key));
  if (rollingSteps.every(testsOwnLabels)) return;
  const keys = labelKeys(set);
  if (!keys) return;
  for (const [step, { matchExpressions = [] }] of rollingSteps.entries()) {
    for (const [index, { key = '', operator }] of matchExpressions.entries()) {
      if (operator !== 'In' || keys.has(key)) continue;
      yield {
        site: at(document, ...STEPS_PATH, step, 'matchExpressions', index, 'key'),
        message: `the steps of ${document.subject} test the label ${quote(key)}, which its template never sets`,
        fix: `${didYouMean(key, keys)}Add \`${key}: '${templateFor(key, set)}'\` to template.metadata.labels`,
      };
      // Each missing label is reported once.
      keys.add(key);
    }
  }
}

export const rule: Rule = {
  id: 'appset/step-label',
  severity: 'error',
  summary: 'a step that needs a label which the template never sets',
  consequence:
    'Steps test the labels of the generated Application, not the labels of its cluster. The step selects nothing, and Applications that are not in any step are never synced.',
  fix: 'copy the label into `template.metadata.labels`',
  upstream: PROGRESSIVE_SYNC,
  needsFinalForm: true,
  examples: () => [brokenSet('labels: { env: "{{.env}}" }', 'labels: { team: web }')],
  nearMisses: () => [
    {
      why: 'The template has no labels, but a `templatePatch` adds the one that the steps need.',
      files: setFiles(
        { from: '      labels: { env: "{{.env}}" }\n', to: '' },
        addedSpecField(`templatePatch: 'metadata: { labels: { env: "{{.env}}" } }'`),
      ),
    },
    {
      why: '`NotIn` is true for an Application that does not have the label.',
      files: setFiles({
        from: 'values: [prod] }',
        to: 'values: [prod] }, { key: tier, operator: NotIn, values: [edge] }',
      }),
    },
  ],
  *check(repository) {
    for (const set of setsOf(repository)) yield* missingLabels(set);
  },
};
