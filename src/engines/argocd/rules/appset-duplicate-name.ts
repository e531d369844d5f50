import { remember } from '../../../base/data';
import type { Site } from '../../../base/position';
import { at } from '../../../base/position';
import { formatCount, quote } from '../../../base/text';
import type { Document } from '../../../kube/manifest';
import type { Report } from '../../../model/finding';
import type { Repository } from '../../../model/repository';
import type { Rule } from '../../../model/rule';
import { brokenSet } from '../../samples';
import { elementText } from '../expand';
import { APPLICATION } from '../kinds';
import type { SetUnit } from '../read-sets';
import { expandedSets, setsOf } from '../read-sets';
import { addedSpecField, setFiles } from './samples';

function nameSite(set: Document): Site {
  return at(set, 'spec', 'template', 'metadata', 'name');
}

/** Reports the first name that a set generates more than once. */
function* duplicateInSet({ document, expansion, applications }: SetUnit): Iterable<Report> {
  const generated = expansion.generated ?? [];
  const skippedCount = generated.length - applications.length;
  if (skippedCount === 0) return;
  // The list is sorted by name.
  const firstIndex = generated.findIndex(({ name }, index) => generated[index + 1]?.name === name);
  const first = generated[firstIndex];
  const second = generated[firstIndex + 1];
  yield {
    site: nameSite(document),
    message: `${document.subject} generates the name ${quote(first.name)} more than once; ${formatCount(skippedCount, 'Application')} are skipped`,
    note: `for ${elementText(first.parameters)}, and for ${elementText(second.parameters)}`,
  };
}

/** Reports a name without parameters in a set whose clusters are not known. */
function* constantName({ document, manifest, expansion }: SetUnit): Iterable<Report> {
  const { template, templatePatch, generators } = manifest.value.spec;
  const { name } = template.metadata;
  if (!expansion.unknown || templatePatch || name === undefined || name.includes('{{')) return;
  const usesNameForEachCluster = generators.some(
    ({ clusters }) => clusters && !clusters.flatList && !clusters.template,
  );
  if (!usesNameForEachCluster) return;
  yield {
    site: nameSite(document),
    severity: 'info',
    message: `${document.subject} uses the name ${quote(name)} for every cluster, which works only while it selects a single cluster`,
  };
}

/**
 * Reports a set that generates a name which another set or Application also has. Hand-written sets may belong to
 * different installations of Argo CD, so only objects in the same output of synth are compared.
 */
function* duplicatesAcrossSets(repository: Repository): Iterable<Report> {
  const ownersByOutput = new Map<object, Map<string, Document>>();
  /** Records `document` as the owner of `name` if that has no owner yet, and returns the owner. */
  const claimName = (document: Document, name: string): Document | undefined => {
    const output = repository.outputOf(document.file);
    if (!output) return undefined;
    const owners = remember(ownersByOutput, output, () => new Map());
    return remember(owners, `${document.namespace}/${name}`, () => document);
  };
  for (const { document } of repository.objects(APPLICATION)) claimName(document, document.name);
  for (const { document, applications } of expandedSets(repository)) {
    if (!repository.outputOf(document.file)) continue;
    const claims = applications.map(({ name }) => ({ name, owner: claimName(document, name) }));
    const conflict = claims.find(({ owner }) => owner && owner.subject !== document.subject);
    if (!conflict) continue;
    yield {
      site: nameSite(document),
      message: `${document.subject} and ${conflict.owner?.subject} both define the Application ${quote(conflict.name)}`,
      consequence: 'Both would try to manage the same Application.',
      fix: 'rename one of them',
    };
  }
}

export const rule: Rule = {
  id: 'appset/duplicate-name',
  severity: 'error',
  summary: 'two generated Applications with the same name',
  consequence: 'The controller skips every Application that shares its name with another.',
  fix: 'put a parameter in the name that is different for every element',
  details: 'If the name has no parameter and the clusters are not known, the finding is info.',
  upstream: 'Argo CD 3.5.1, `validateGeneratedApplications` in applicationset/controllers/applicationset_controller.go',
  needsFinalForm: true,
  yieldsTo: ['appset/template'],
  examples: () => [brokenSet('"web-{{.cluster}}"', '"web-{{.env}}"')],
  nearMisses: () => [
    {
      why: 'The name in the template has no parameter, but a `templatePatch` gives each Application its own name.',
      files: setFiles(
        { from: '"web-{{.cluster}}"', to: 'web' },
        addedSpecField(`templatePatch: 'metadata: { name: "web-{{.cluster}}" }'`),
      ),
    },
  ],
  *check(repository) {
    for (const set of setsOf(repository)) {
      yield* duplicateInSet(set);
      yield* constantName(set);
    }
    yield* duplicatesAcrossSets(repository);
  },
};
