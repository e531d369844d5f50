// Hides credentials in what `waves render` prints.
import { isSecretAt, looksSecret, maskCredentials } from '../../base/credentials';
import { dig, isData, mapValues, type Path } from '../../base/data';

const MASK = '***';

/** Tools keep a copy of the whole object in these annotations. */
const OBJECT_COPY = /last-applied|\/original|\/applied$/;

/** Hides the data of each Secret in a resource, at any depth, and the password in each URL. */
export function maskResource(value: unknown): unknown {
  if (typeof value === 'string') return maskCredentials(value);
  if (Array.isArray(value)) return value.map(maskResource);
  if (!isData(value)) return value;
  const masked = mapValues(value, maskResource);
  if (value.kind !== 'Secret') return masked;
  for (const field of ['data', 'stringData']) {
    const data = value[field];
    if (data) masked[field] = isData(data) ? mapValues(data, () => MASK) : MASK;
  }
  const annotations = dig(masked, 'metadata', 'annotations');
  if (isData(annotations))
    for (const key of Object.keys(annotations)) if (OBJECT_COPY.test(key)) annotations[key] = MASK;
  return masked;
}

/** Such a key says where a credential is, or how long it lasts. */
const NAMES_SOMETHING_ELSE = /^existing[A-Z]|(Secret|secret)Name$|(TTL|Ttl|Path)$|^passwordKey$/;

/** Values have no kind, so this hides those whose names or form suggest a credential. */
export function maskValues(values: unknown): unknown {
  const mask = (value: unknown, path: Path): unknown => {
    if (Array.isArray(value)) return value.map((item, index) => mask(item, [...path, index]));
    if (isData(value)) return mapValues(value, (item, key) => mask(item, [...path, key]));
    if (value === '' || value === null || typeof value === 'boolean') return value;
    const isReference = NAMES_SOMETHING_ELSE.test(String(path.at(-1)));
    if ((isSecretAt(values, path) && !isReference) || looksSecret(String(value))) return MASK;
    return typeof value === 'string' ? maskCredentials(value) : value;
  };
  return mask(values, []);
}
