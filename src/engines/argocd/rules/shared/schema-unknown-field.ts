import { baseName, UnreadablePath } from '../../../../base/tree';
import type { Document } from '../../../../kube/manifest';
import type { Report } from '../../../../model/finding';
import type { Repository } from '../../../../model/repository';
import { versionedFaultReport } from '../../../../model/schema-faults';
import { ARGO_CD } from '../../kinds';
import { isOverrideFile, readOverride } from '../../render/overrides';

/** A file that cannot be read is listed as not checked. */
function firstDocumentOf(repository: Repository, file: string): Document | undefined {
  try {
    return repository.documentsIn(file)[0];
  } catch (error) {
    if (error instanceof UnreadablePath) return undefined;
    throw error;
  }
}

/** Argo CD ignores a field of an `.argocd-source.yaml` that a source does not have. */
export function* unknownOverrides(repository: Repository): Iterable<Report> {
  for (const file of repository.files.filter((path) => isOverrideFile(baseName(path)))) {
    const document = firstDocumentOf(repository, file);
    if (!document) continue;
    const unknown = readOverride(document.raw).faults.filter(({ kind }) => kind === 'unknown');
    for (const fault of unknown)
      yield {
        ...versionedFaultReport(document, fault, repository.settings, ARGO_CD),
        consequence: 'Argo CD ignores the field, and reports nothing.',
        onlyWarnsInSynth: true,
      };
  }
}
