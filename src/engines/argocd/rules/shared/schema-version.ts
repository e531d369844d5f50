import { at, keyOf } from '../../../../base/position';
import { pathText } from '../../../../base/text';
import type { Report } from '../../../../model/finding';
import type { NewField } from '../../../../model/new-fields';
import { newFieldReport, tooNewFields } from '../../../../model/new-fields';
import type { Repository } from '../../../../model/repository';
import { ARGO_CD } from '../../kinds';
import { expandedSets } from '../../read-sets';

/** A templatePatch is text, so its fields show only in the Applications. */
export function* newFieldsInPatches(repository: Repository): Iterable<Report> {
  const { settings } = repository;
  for (const { document, manifest, applications } of expandedSets(repository)) {
    const { templatePatch, template } = manifest.value.spec;
    if (!templatePatch) continue;
    const fieldsOf = (application: unknown): NewField[] => tooNewFields(application, 'application', settings, ARGO_CD);
    const reported = new Set(fieldsOf(template).map(({ path }) => pathText(path)));
    for (const { path, since } of applications.flatMap(({ application }) => fieldsOf(application))) {
      const field = pathText(path);
      if (reported.has(field) || !templatePatch.includes(String(path.at(-1)))) continue;
      reported.add(field);
      const site = keyOf(at(document, 'spec', 'templatePatch'));
      yield { ...newFieldReport(site, `${field} in the templatePatch`, since, settings, ARGO_CD), about: field };
    }
  }
}
