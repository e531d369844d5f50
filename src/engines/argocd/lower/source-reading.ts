import type { Document } from '../../../kube/manifest';
import { conform } from '../../../kube/schema';
import { faultReport } from '../../../model/schema-faults';
import type { SourceEditor } from '../../../model/source-editor';

const DEPENDS_ON_FIX = 'write it as `dependsOn: { selectors: [{ namePattern: [NAME] }] }`';

/**
 * Reads a document with one of the schemas of the YAML source. It reports the faults in one field of the spec, or all
 * faults if `field` is undefined.
 */
export function readWithSchema<T>(
  schema: string,
  document: Document,
  field: string | undefined,
  { complain }: SourceEditor,
): { value: T; isValid: boolean } {
  const { value, faults } = conform<T>(schema, document.raw);
  const faultsInField = faults.filter(({ path }) => field === undefined || path[1] === field);
  for (const fault of faultsInField) {
    const report = faultReport(document, fault);
    const hasWrongForm = fault.kind === 'type' && fault.path.at(-1) === 'dependsOn';
    complain({
      ...report,
      fix: hasWrongForm ? DEPENDS_ON_FIX : report.fix,
      rule: fault.kind === 'unknown' ? 'schema/unknown-field' : 'schema/invalid',
    });
  }
  return { value, isValid: faultsInField.length === 0 };
}
