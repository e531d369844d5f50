const DNS_LABEL = /^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/;
const LABEL_NAME = /^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$/;

const overlong = (text: string, most: number): string | undefined =>
  text.length > most ? `has ${text.length} characters, and at most ${most} are allowed` : undefined;

/** Why Kubernetes would refuse this as an object's name. The other functions here answer in the same way. */
export function nameFault(name: string, most = 253): string | undefined {
  if (name === '') return 'is empty';
  if (name.length > most || name.split('.').every((part) => DNS_LABEL.test(part))) return overlong(name, most);
  return 'may hold only a-z, 0-9, "-" and ".", and must start and end with a letter or digit';
}

export function namespaceFault(name: string): string | undefined {
  return name.includes('.') ? 'may not hold a "."' : nameFault(name, 63);
}

export function serviceNameFault(name: string): string | undefined {
  return /^\d/.test(name) ? 'must start with a letter' : namespaceFault(name);
}

export function labelValueFault(value: string): string | undefined {
  if (value === '' || value.length > 63 || LABEL_NAME.test(value)) return overlong(value, 63);
  return 'may hold only letters, digits, "-", "_" and ".", and must start and end with a letter or digit';
}

export function labelKeyFault(key: string): string | undefined {
  const slash = key.indexOf('/');
  const name = key.slice(slash + 1);
  if (slash >= 0 && nameFault(key.slice(0, slash))) return 'needs a DNS name before its "/"';
  return name === '' ? 'has no name' : labelValueFault(name);
}
