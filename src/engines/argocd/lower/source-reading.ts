import type { Document } from '../../../kube/manifest';
import { conform } from '../../../kube/schema';
import { faultReport } from '../../../model/schema-faults';
import type { SourceEditor } from '../../../model/source-editor';

const DEPENDS_ON_FIX = 'write it as `dependsOn: { selectors: [{ namePattern: [NAME] }] }`';

/** Reads a document through a schema of the source, and reports its faults under `field`. */
export function readThrough<T>(
  schema: string,
  document: Document,
  field: string | undefined,
  { complain }: SourceEditor,
): { value: T; sound: boolean } {
  const { value, faults } = conform<T>(schema, document.raw);
  const own = faults.filter(({ path }) => field === undefined || path[1] === field);
  for (const fault of own)
    complain({
      ...faultReport(document, fault),
      ...(fault.kind === 'type' && fault.path.at(-1) === 'dependsOn' && { fix: DEPENDS_ON_FIX }),
      rule: fault.kind === 'unknown' ? 'schema/unknown-field' : 'schema/invalid',
    });
  return { value, sound: own.length === 0 };
}
