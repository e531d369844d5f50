import { dig, digText, isData } from '../../../../base/data';
import { at } from '../../../../base/position';
import type { Document } from '../../../../kube/manifest';
import type { Report } from '../../../../model/finding';
import type { Repository } from '../../../../model/repository';
import { contentsOf } from '../../contents';
import { APPLICATION } from '../../kinds';

const FIELDS = ['apiVersion', 'kind'];

/** Values files and other data lie among manifests too. An object has a name, and a spec or one of the two fields. */
function looksLikeObject({ name, raw }: Document): boolean {
  return name !== '' && [...FIELDS, 'spec'].some((field) => dig(raw, field) !== undefined);
}

/** Objects that an Application deploys, and that lack their `apiVersion` or `kind`. */
export function* untypedResources(repository: Repository): Iterable<Report> {
  const seen = new Set<Document>();
  for (const application of repository.objects(APPLICATION)) {
    for (const document of contentsOf(repository, application.value.spec).untyped ?? []) {
      const { file, raw, name } = document;
      if (seen.has(document) || !looksLikeObject(document) || repository.isIgnored(file)) continue;
      seen.add(document);
      if (repository.roles().isTemplate(file) || repository.tree.read(file)?.includes('+argocd:skip-file-rendering'))
        continue;
      const missing = FIELDS.filter((field) => !digText(raw, field));
      const slip = Object.keys(isData(raw) ? raw : {}).find(
        (key) => key !== missing[0] && key.toLowerCase() === missing[0].toLowerCase(),
      );
      yield {
        site: at(document),
        message: `${name}, which ${application.document.subject} deploys, has no ${missing.join(' and no ')}`,
        consequence: `Argo CD either skips the file without a word, or fails the whole sync of ${application.document.name}.`,
        fix: slip ? `rename ${slip} to ${missing[0]}` : `add ${missing.map((field) => `\`${field}\``).join(' and ')}`,
        about: name,
      };
    }
  }
}
