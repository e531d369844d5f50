import { dig, digText, isData } from '../../../../base/data';
import { at } from '../../../../base/position';
import type { Document } from '../../../../kube/manifest';
import type { Report } from '../../../../model/finding';
import type { Repository } from '../../../../model/repository';
import { writtenContentsOf } from '../../contents';
import { APPLICATION } from '../../kinds';

const TYPE_FIELDS = ['apiVersion', 'kind'];

/** Tells an object from a values file or other data: it has a name, and a `spec`, `apiVersion` or `kind`. */
function looksLikeObject({ name, raw }: Document): boolean {
  return name !== '' && [...TYPE_FIELDS, 'spec'].some((field) => dig(raw, field) !== undefined);
}

/** Whether the file is a template for another tool, or tells Argo CD to skip it. */
function isSkippedFile(repository: Repository, file: string): boolean {
  if (repository.roles().isTemplate(file)) return true;
  return repository.tree.read(file)?.includes('+argocd:skip-file-rendering') ?? false;
}

function fixFor({ raw }: Document, missing: readonly string[]): string {
  const [first] = missing;
  const keys = Object.keys(isData(raw) ? raw : {});
  const keyInWrongCase = keys.find((key) => key !== first && key.toLowerCase() === first.toLowerCase());
  if (keyInWrongCase) return `rename ${keyInWrongCase} to ${first}`;
  return `add ${missing.map((field) => `\`${field}\``).join(' and ')}`;
}

/** Objects that an Application deploys, and that lack their `apiVersion` or `kind`. */
export function* untypedResources(repository: Repository): Iterable<Report> {
  const seen = new Set<Document>();
  for (const application of repository.objects(APPLICATION)) {
    const { untyped = [] } = writtenContentsOf(repository, application.value.spec);
    for (const document of untyped) {
      const { file, raw, name } = document;
      if (seen.has(document) || !looksLikeObject(document) || repository.isIgnored(file)) continue;
      seen.add(document);
      if (isSkippedFile(repository, file)) continue;
      const missing = TYPE_FIELDS.filter((field) => !digText(raw, field));
      yield {
        site: at(document),
        message: `${name}, which ${application.document.subject} deploys, has no ${missing.join(' and no ')}`,
        consequence: `Argo CD either skips the file silently, or fails the whole sync of ${application.document.name}.`,
        fix: fixFor(document, missing),
        about: name,
      };
    }
  }
}
