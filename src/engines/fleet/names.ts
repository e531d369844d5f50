import { createHash } from 'node:crypto';
import { posix } from 'node:path';

const MAX_RELEASE_NAME_LENGTH = 53;
const SUFFIX_DIGITS = 5;

const md5 = (text: string, digits: number): string => createHash('md5').update(text).digest('hex').slice(0, digits);

/** Converts text to a valid Helm release name as Fleet does. A hash keeps changed or shortened names distinct. */
export function releaseName(text: string): string {
  const dashed = text.replaceAll('/', '-');
  const withHash = /^[a-z0-9-]*$/.test(dashed) ? dashed : `${dashed}-${md5(dashed, 8)}`;
  const name = withHash
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .replace(/^-|-$/g, '');
  if (name.length <= MAX_RELEASE_NAME_LENGTH) return name;
  const suffix = `-${md5(name, SUFFIX_DIGITS)}`;
  const prefix = name.slice(0, MAX_RELEASE_NAME_LENGTH - suffix.length).replace(/-$/, '');
  return prefix + suffix;
}

/** The Helm release of a bundle. Fleet uses `helm.releaseName` unchanged, or else converts the bundle's name. */
export function releaseOf(bundleName: string, helm: { readonly releaseName?: string } | undefined): string {
  return helm?.releaseName || releaseName(bundleName);
}

/** The name of a bundle whose fleet.yaml does not set `name`. */
export function derivedName(gitRepo: string, folder: string, optionsFile = ''): string {
  const withoutExtension = optionsFile.replace(/\.[^./]*$/, '');
  const path = posix.join(gitRepo, folder, withoutExtension);
  return releaseName(path.replace(/\/$/, ''));
}
