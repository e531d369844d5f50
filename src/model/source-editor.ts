import { type Data, dig, isData, type Path } from '../base/data';
import type { Site } from '../base/position';
import type { Document } from '../kube/manifest';
import type { Complain } from './finding';
import type { Intent } from './intent';

/** Sets a field, or with no value deletes it. With no path it deletes the document. */
export interface Edit {
  readonly path: Path;
  readonly value?: unknown;
  /** Where the new value was written, if that is elsewhere. */
  readonly origin?: Site;
}

/** Where the lowering of the YAML source leaves its results. */
export interface SourceEditor {
  readonly edit: (document: Document, edit: Edit) => void;
  readonly declare: (document: Document, intent: Intent) => void;
  readonly complain: Complain;
}

/** A copy of `value` with an edit made. */
export function edited(value: unknown, { path: [key, ...path], value: next }: Edit): unknown {
  if (key === undefined) return next;
  const inner = edited(dig(value, key), { path, value: next });
  if (Array.isArray(value))
    return value.flatMap((item, index) => (index !== key ? [item] : inner === undefined ? [] : [inner]));
  const { [key]: _, ...rest } = (isData(value) ? value : {}) as Data;
  return inner === undefined ? rest : { ...(isData(value) ? value : {}), [key]: inner };
}
