import { createHash } from 'node:crypto';

const LONGEST_RELEASE_NAME = 53;

export function shortHash(text: string, digits: number): string {
  return createHash('md5').update(text).digest('hex').slice(0, digits);
}

/** `text` in lower case with dashes between its words. If it is too long for a Helm release, a hash replaces its end. */
export function toReleaseName(text: string): string {
  const name = text
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .replace(/^-|-$/g, '');
  if (name.length <= LONGEST_RELEASE_NAME) return name;
  return `${name.slice(0, 47).replace(/-$/, '')}-${shortHash(name, 5)}`;
}
