import { baseName } from '../../../../base/tree';
import type { Report } from '../../../../model/finding';
import type { Repository } from '../../../../model/repository';
import { versionedFaultReport } from '../../../../model/schema-faults';
import { ARGO_CD } from '../../kinds';
import { isOverrideFile, readOverride } from '../../render/overrides';

/** Argo CD ignores a field of an `.argocd-source.yaml` that a source does not have. */
export function* unknownOverrides(repository: Repository): Iterable<Report> {
  for (const file of repository.files.filter((path) => isOverrideFile(baseName(path)))) {
    const [document] = repository.documentsIn(file);
    const unknown = readOverride(document?.raw ?? {}).faults.filter(({ kind }) => kind === 'unknown');
    for (const fault of unknown)
      yield {
        ...versionedFaultReport(document, fault, repository.settings, ARGO_CD),
        consequence: 'Argo CD ignores the field, and reports nothing.',
        onlyWarnsInSynth: true,
      };
  }
}
