import { at, keyOf } from '../../../../base/position';
import { pathText } from '../../../../base/text';
import type { Report } from '../../../../model/finding';
import type { NewField } from '../../../../model/new-fields';
import { newFieldReport, tooNewFields } from '../../../../model/new-fields';
import type { Repository } from '../../../../model/repository';
import { ARGO_CD } from '../../kinds';
import { expandedSets } from '../../read-sets';

/** Fields in a templatePatch that are newer than the Argo CD in use. A patch is text, so this reads its results. */
export function* newFieldsInPatches(repository: Repository): Iterable<Report> {
  const { settings } = repository;
  for (const { document, manifest, applications } of expandedSets(repository)) {
    const { templatePatch, template } = manifest.value.spec;
    if (!templatePatch) continue;
    const newFieldsOf = (application: unknown): NewField[] =>
      tooNewFields(application, 'application', settings, ARGO_CD);
    const reported = new Set(newFieldsOf(template).map(({ path }) => pathText(path)));
    const newFields = applications.flatMap(({ application }) => newFieldsOf(application));
    for (const { path, since } of newFields) {
      const field = pathText(path);
      const isInPatch = templatePatch.includes(String(path.at(-1)));
      if (reported.has(field) || !isInPatch) continue;
      reported.add(field);
      const site = keyOf(at(document, 'spec', 'templatePatch'));
      yield { ...newFieldReport(site, `${field} in the templatePatch`, since, settings, ARGO_CD), about: field };
    }
  }
}
