import { at } from '../../../base/position';
import { didYouMean, quote } from '../../../base/text';
import type { Document } from '../../../kube/manifest';
import { labelValueFault, nameFault } from '../../../kube/names';
import { hasPlaceholder } from '../../../kube/placeholders';
import type { Report } from '../../../model/finding';
import { infoIf } from '../../../model/finding';
import type { Rule } from '../../../model/rule';
import { brokenSet } from '../../samples';
import { elementText, type Generated } from '../expand';
import type { Cause } from '../expand/cause';
import { isParameterTag, templateFaults } from '../expand/template-faults';
import { setsOf } from '../read-sets';

const IN_CLUSTER_FIX =
  "Argo CD's own cluster has no labels unless it has a Secret; leave it out with the selector `argocd.argoproj.io/secret-type: cluster`";
const HELM_FIX =
  'these braces are meant for Helm, but the set renders them first. In a construct, wrap the text in `ApplicationSet.literal(…)`; in YAML, write {{ "{{" }} for {{';
const GENERAL_FIX = 'correct the template or the generator; `waves expand` shows the result';
const FIX_BY_CAUSE: Record<Cause, string | undefined> = {
  'helm-template': HELM_FIX,
  'in-cluster-has-no-labels': IN_CLUSTER_FIX,
  // The rule's own fix is for this cause.
  'missing-key': undefined,
};
const LEFT = 'The braces reach the Application as text, so it points at something that does not exist.';

function faultIn(
  document: Document,
  { name, application: { metadata, spec }, parameters, left }: Generated,
): Report | undefined {
  const whose = (): string => `${document.subject}, for ${elementText(parameters)},`;
  const stray = left.find(({ tag, path }) => isParameterTag(tag, path, (key) => parameters.has(key)));
  if (stray) {
    const fix = stray.tag.startsWith('.')
      ? 'set `goTemplate: true`, or remove the dot'
      : `${didYouMean(stray.tag, parameters.keys())}Use a parameter that every element has`;
    return {
      site: at(document, ...stray.path),
      message: `${whose()} leaves {{${stray.tag}}} in its Application`,
      consequence: LEFT,
      fix,
      about: stray.tag,
    };
  }
  const site = (...path: string[]) => at(document, 'spec', 'template', ...path);
  const refused = 'The API server refuses that Application.';
  const badName = nameFault(name);
  if (badName && !hasPlaceholder(name, false)) {
    return {
      site: site('metadata', 'name'),
      message: `${whose()} gives the name ${quote(name)}, which ${badName}`,
      consequence: refused,
      fix: 'pipe the parameter through `normalize`, or use its `…Normalized` twin',
    };
  }
  for (const [key, value] of Object.entries(metadata.labels ?? {})) {
    const fault = value === '<no value>' || !hasPlaceholder(value, false) ? labelValueFault(value) : undefined;
    if (fault)
      return {
        site: site('metadata', 'labels', key),
        message: `${whose()} gives the label value ${quote(value)}, which ${fault}`,
        consequence: refused,
        fix:
          parameters.get('name') === 'in-cluster'
            ? IN_CLUSTER_FIX
            : value === '<no value>'
              ? undefined
              : 'shorten or normalize the value',
      };
  }
  const fields = [
    spec.project,
    spec.destination.name,
    spec.destination.server,
    spec.destination.namespace,
    spec.source?.repoURL,
    spec.source?.path,
    spec.source?.targetRevision,
  ];
  const blank = [name, ...fields].find((text) => text?.includes('<no value>'));
  const fix = 'use a parameter that every element has, and set `goTemplateOptions: [missingkey=error]`';
  return blank
    ? {
        site: site('spec'),
        message: `${whose()} renders a missing parameter: ${quote(blank)}`,
        consequence: 'The Application points at something that does not exist.',
        fix,
      }
    : undefined;
}

export const rule: Rule = {
  id: 'appset/template',
  severity: 'error',
  summary: 'a generator or template that fails, or a placeholder left in the result',
  consequence: 'Any failure fails the whole set: the controller creates and updates none of its Applications.',
  fix: 'for a key that some elements lack, write `dig "key" "default" .`, or for a cluster label `index .metadata.labels "key"`; `default` comes too late under missingkey=error',
  details:
    "Braces in Helm values, annotations and patches are taken to be another tool's, unless they look like a generator's parameter.",
  upstream: 'Argo CD 3.5.1, `GenerateApplications` in applicationset/controllers/template/template.go',
  needsFinalForm: true,
  placeholders: 'expected',
  examples: () => [
    {
      ...brokenSet('path: web', `path: '{{ .dir | default "web" }}'`),
      repair: ['.dir | default "web"', 'dig "dir" "web" .'],
    },
    brokenSet('goTemplate: true', 'goTemplate: false'),
  ],
  *check(repository) {
    for (const { document, manifest, expansion } of setsOf(repository)) {
      const { error, generated, unknown } = expansion;
      if (error && !error.ofSchema) {
        const { cause, ...report } = error;
        yield { ...report, fix: cause ? FIX_BY_CAUSE[cause] : GENERAL_FIX };
      }
      // What is wrong for one element is usually wrong for all, so the first is enough.
      for (const item of generated ?? []) {
        const report = faultIn(document, item);
        if (!report) continue;
        yield report;
        break;
      }
      const [fault] = unknown
        ? [...templateFaults(manifest.value.spec)].sort(
            (a, b) => Number(a.possible ?? false) - Number(b.possible ?? false),
          )
        : [];
      if (fault)
        yield {
          site: at(document, ...fault.path),
          message: `${document.subject} ${fault.message}`,
          fix: fault.fix ?? 'correct the template',
          consequence: fault.fix && LEFT,
          ...infoIf(Boolean(fault.possible)),
        };
    }
  },
};
