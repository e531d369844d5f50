import { remember } from '../../../base/data';
import { at } from '../../../base/position';
import { formatCount, quote } from '../../../base/text';
import type { Document } from '../../../kube/manifest';
import type { Report } from '../../../model/finding';
import type { Repository } from '../../../model/repository';
import type { Rule } from '../../../model/rule';
import { brokenSet } from '../../samples';
import { elementText } from '../expand';
import { APPLICATION } from '../kinds';
import { expandedSets, setsOf } from '../read-sets';

const nameSite = (document: Document) => at(document, 'spec', 'template', 'metadata', 'name');

/** Hand-written sets may serve different installations, but one output of synth serves one. */
function* acrossSets(repository: Repository): Iterable<Report> {
  const owners = new Map<object, Map<string, Document>>();
  const claim = (document: Document, name: string): Document | undefined => {
    const output = repository.outputOf(document.file);
    return (
      output &&
      remember(
        remember(owners, output, () => new Map()),
        `${document.namespace}/${name}`,
        () => document,
      )
    );
  };
  for (const { document } of repository.objects(APPLICATION)) claim(document, document.name);
  for (const { document, applications } of expandedSets(repository).filter((set) =>
    repository.outputOf(set.document.file),
  )) {
    const [taken] = applications
      .map(({ name }) => ({ name, owner: claim(document, name) }))
      .filter(({ owner }) => owner && owner.subject !== document.subject);
    if (taken)
      yield {
        site: nameSite(document),
        message: `${document.subject} and ${taken.owner?.subject} both give the Application ${quote(taken.name)}`,
        consequence: 'The two would fight over it.',
        fix: 'rename one of them',
      };
  }
}

export const rule: Rule = {
  id: 'appset/duplicate-name',
  severity: 'error',
  summary: 'two generated Applications of one name',
  consequence: 'The controller skips every Application that shares a name.',
  fix: 'put a parameter in the name that differs between all elements',
  details: 'A constant name over clusters that are not known is info.',
  upstream: 'Argo CD 3.5.1, `validateGeneratedApplications` in applicationset/controllers/applicationset_controller.go',
  needsFinalForm: true,
  yieldsTo: ['appset/template'],
  examples: () => [brokenSet('"web-{{.cluster}}"', '"web-{{.env}}"')],
  *check(repository) {
    for (const { document, manifest, expansion, applications } of setsOf(repository)) {
      const generated = expansion.generated ?? [];
      const index =
        generated.length > applications.length
          ? generated.findIndex(({ name }, at) => generated[at + 1]?.name === name)
          : -1;
      if (index >= 0) {
        const message = `${document.subject} gives the name ${quote(generated[index].name)} more than once; ${formatCount(generated.length - applications.length, 'Application')} are lost`;
        yield {
          site: nameSite(document),
          message,
          note: `for ${elementText(generated[index].parameters)}, and for ${elementText(generated[index + 1].parameters)}`,
        };
      }
      const { template, templatePatch, generators } = manifest.value.spec;
      const { name = '{{' } = template.metadata;
      if (
        expansion.unknown &&
        !name.includes('{{') &&
        !templatePatch &&
        generators.some(({ clusters }) => clusters && !clusters.flatList && !clusters.template)
      ) {
        yield {
          site: nameSite(document),
          severity: 'info',
          message: `${document.subject} gives every cluster the name ${quote(name)}, which works only while it selects one`,
        };
      }
    }
    yield* acrossSets(repository);
  },
};
