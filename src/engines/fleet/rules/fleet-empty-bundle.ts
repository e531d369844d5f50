import { at } from '../../../base/position';
import { hasFile } from '../../../base/tree';
import { infoIf } from '../../../model/finding';
import type { Rule } from '../../../model/rule';
import { chart, GIT_REPO } from '../../samples';
import { scan } from '../bundles';

export const rule: Rule = {
  id: 'fleet/empty-bundle',
  severity: 'warning',
  summary: 'a folder with a fleet.yaml that yields no bundle',
  consequence:
    'Fleet drops a bundle that has no resources, so nothing is deployed, and whatever depends on it waits for ever.',
  fix: 'name a Helm chart in the fleet.yaml, or put the manifests beside it',
  details: 'Where no GitRepo here covers the folder, it is info.',
  upstream: 'Fleet 0.16.1, `bundleFromDir` in internal/cmd/cli/apply/apply.go',
  yieldsTo: ['schema/unknown-field', 'schema/invalid'],
  placeholders: 'nested',
  examples: () => [
    {
      files: { 'apps/web/fleet.yaml': 'name: web\n', 'gitrepo.yaml': GIT_REPO },
      repair: ['name: web\n', chart('web')],
    },
  ],
  *check(repository) {
    for (const { empty, folder, manifest, gitRepo } of scan(repository).bundles) {
      if (!empty || !hasFile(repository.tree, folder, 'fleet.yaml')) continue;
      yield {
        site: at(manifest.document),
        message: `${repository.tree.real(folder) || 'this folder'} yields no bundle: it has no chart, and no file that Fleet deploys`,
        ...infoIf(!gitRepo),
      };
    }
  },
};
