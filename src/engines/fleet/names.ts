import { posix } from 'node:path';
import { shortHash, toReleaseName } from '../../kube/release-name';

/** Converts text to a valid Helm release name as Fleet does. A hash keeps changed or shortened names distinct. */
export function releaseName(text: string): string {
  const dashed = text.replaceAll('/', '-');
  return toReleaseName(/^[a-z0-9-]*$/.test(dashed) ? dashed : `${dashed}-${shortHash(dashed, 8)}`);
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
