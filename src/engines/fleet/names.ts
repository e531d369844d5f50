import { createHash } from 'node:crypto';
import { posix } from 'node:path';

const md5 = (text: string, digits: number): string => createHash('md5').update(text).digest('hex').slice(0, digits);

/** A name as Fleet fits it to a Helm release. */
export function releaseName(text: string): string {
  const dashed = text.replaceAll('/', '-');
  const marked = /^[a-z0-9-]*$/.test(dashed) ? dashed : `${dashed}-${md5(dashed, 8)}`;
  const name = marked
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .replace(/^-|-$/g, '');
  return name.length <= 53 ? name : `${name.slice(0, 47).replace(/-$/, '')}-${md5(name, 5)}`;
}

/** The Helm release of a bundle. Fleet takes `helm.releaseName` as it is, and otherwise fits the bundle's name. */
export function releaseOf(bundleName: string, helm: { readonly releaseName?: string } | undefined): string {
  return helm?.releaseName || releaseName(bundleName);
}

/** The name of a bundle whose fleet.yaml pins none. */
export function derivedName(gitRepo: string, folder: string, optionsFile = ''): string {
  return releaseName(posix.join(gitRepo, folder, optionsFile.replace(/\.[^./]*$/, '')).replace(/\/$/, ''));
}
