import { at } from '../../../base/position';
import { hasFile } from '../../../base/tree';
import { infoIf } from '../../../model/finding';
import type { NearMiss, Rule } from '../../../model/rule';
import { chart, GIT_REPO } from '../../samples';
import { scanBundles } from '../bundles';

export const rule: Rule = {
  id: 'fleet/empty-bundle',
  severity: 'warning',
  summary: 'a folder with a fleet.yaml that produces no bundle',
  consequence:
    'Fleet drops a bundle that has no resources, so nothing is deployed, and any bundle that depends on it waits forever.',
  fix: 'name a Helm chart in the fleet.yaml, or put the manifests beside it',
  details: 'The severity is info if no GitRepo in this repository covers the folder.',
  upstream: 'Fleet 0.16.1, `bundleFromDir` in internal/cmd/cli/apply/apply.go',
  yieldsTo: ['schema/unknown-field', 'schema/invalid'],
  placeholders: 'nested',
  examples: () => [
    {
      files: { 'apps/web/fleet.yaml': 'name: web\n', 'gitrepo.yaml': GIT_REPO },
      repair: ['name: web\n', chart('web')],
    },
  ],
  nearMisses: (): NearMiss[] => [
    {
      why: 'A bundle is not empty if its manifests are in a subfolder.',
      files: {
        'apps/web/fleet.yaml': 'name: web\n',
        'apps/web/manifests/settings.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: settings }\n',
        'gitrepo.yaml': GIT_REPO,
      },
    },
    {
      why: 'A bundle is not empty if one of its target customizations names a chart.',
      files: {
        'apps/web/fleet.yaml': `name: web
targetCustomizations:
  - clusterSelector: {}
    helm: { repo: "https://charts.example.com", chart: web, version: 1.0.0 }
`,
        'gitrepo.yaml': GIT_REPO,
      },
    },
  ],
  *check(repository) {
    for (const { isEmpty, folder, manifest, gitRepo } of scanBundles(repository).bundles) {
      if (!isEmpty || !hasFile(repository.tree, folder, 'fleet.yaml')) continue;
      yield {
        site: at(manifest.document),
        message: `${repository.tree.real(folder) || 'this folder'} produces no bundle: it has no chart, and no file that Fleet deploys`,
        ...infoIf(!gitRepo),
      };
    }
  },
};
