// A small project with releases, for the examples of the release/* rules.

import { CLUSTERS, program } from '../../engines/samples';
import { releaseName } from '../../model/release-tracks';

const sourceAt = (targetRevision: string): Record<string, unknown> => ({
  source: { repoURL: 'https://git.example.com/web.git', path: 'deploy', targetRevision },
});
const nameAt = (revision: string): string => releaseName(revision, sourceAt(revision));
const releaseAt = (revision: string, number: number, reached: string): string => `      ${nameAt(revision)}:
        number: ${number}
        reached: { ${reached} }
        runs: { source: { repoURL: "https://git.example.com/web.git", path: deploy, targetRevision: ${revision} } }
`;

export const oldRelease = (): string => nameAt('v1.0.0');
export const newRelease = (): string => nameAt('v1.1.0');

/** The entry of the set `web`, in which `prod` runs this release. `reached` says where the new one has been. */
export const webEntry = (prod: string, reached = 'canary: declared'): string => `  ApplicationSet/argocd/web:
    steps:
      qa: { release: ${oldRelease()} }
      prod: { release: ${prod} }
    releases:
${releaseAt('v1.0.0', 1, 'qa: initial, prod: initial')}${releaseAt('v1.1.0', 2, reached)}`;

export function releasedProject(entries: string, releasesProp = 'releases'): Record<string, string> {
  return {
    'releases.yaml': `version: 1\nunits:\n${entries}`,
    ...program(`new waves.Inventory(app, 'clusters', { file: 'clusters.yaml' });
const releases = new waves.Releases(app, 'releases', { file: 'releases.yaml' });
new waves.ApplicationSet(new Chart(app, 'apps'), 'web', {
  ${releasesProp && `${releasesProp},\n  `}source: { ...source, targetRevision: 'v1.1.0' },
  strategy: { steps: [{ name: 'canary', select: { env: 'canary' } }, { name: 'qa', clusters: ['prod-1'] }, { name: 'prod' }] },
});`),
    'clusters.yaml': CLUSTERS,
  };
}
