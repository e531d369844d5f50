// Each function here says why Kubernetes would reject a name, or returns undefined if the name is valid.
// The result continues a sentence that starts with the name. Baselines identify some findings by that text.

const DNS_LABEL = /^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/;
const LABEL_NAME = /^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$/;

function lengthFault(text: string, maxLength: number): string {
  return `has ${text.length} characters, and at most ${maxLength} are allowed`;
}

export function nameFault(name: string, maxLength = 253): string | undefined {
  if (name === '') return 'is empty';
  if (name.length > maxLength) return lengthFault(name, maxLength);
  if (DNS_LABEL.test(name) || name.split('.').every((part) => DNS_LABEL.test(part))) return undefined;
  return 'may hold only a-z, 0-9, "-" and ".", and must start and end with a letter or digit';
}

export function namespaceFault(name: string): string | undefined {
  return name.includes('.') ? 'may not hold a "."' : nameFault(name, 63);
}

export function serviceNameFault(name: string): string | undefined {
  return /^\d/.test(name) ? 'must start with a letter' : namespaceFault(name);
}

export function labelValueFault(value: string): string | undefined {
  if (value.length > 63) return lengthFault(value, 63);
  if (value === '' || LABEL_NAME.test(value)) return undefined;
  return 'may hold only letters, digits, "-", "_" and ".", and must start and end with a letter or digit';
}

export function labelKeyFault(key: string): string | undefined {
  const slash = key.indexOf('/');
  const name = key.slice(slash + 1);
  if (slash >= 0 && nameFault(key.slice(0, slash))) return 'needs a DNS name before its "/"';
  return name === '' ? 'has no name' : labelValueFault(name);
}
