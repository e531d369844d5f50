import { groupBy } from '../../../base/data';
import { at } from '../../../base/position';
import { quote } from '../../../base/text';
import type { NearMiss, Rule } from '../../../model/rule';
import { broken, chart, GIT_REPO, unnamedChart } from '../../samples';
import { bundleUnitsOf } from '../read-bundles';

export const rule: Rule = {
  id: 'fleet/duplicate-name',
  severity: 'error',
  summary: 'two folders of one GitRepo that produce bundles with the same name',
  consequence: 'Fleet reports no error: each bundle replaces the other, and only one is deployed.',
  fix: 'set a different `name` in one fleet.yaml; renaming a deployed bundle reinstalls it, so choose the one that is not running',
  upstream: 'Fleet 0.16.1, `CreateBundles` in internal/cmd/cli/apply/apply.go',
  placeholders: 'nested',
  examples: () => [
    broken('apps/b/fleet.yaml', chart('db'), 'name: db', 'name: api', {
      'apps/a/fleet.yaml': chart('api'),
      'gitrepo.yaml': GIT_REPO,
    }),
  ],
  nearMisses: (): NearMiss[] => [
    {
      why: 'Folders with the same name under different parents are fine, because a default name includes the whole path.',
      files: {
        'apps/eu/web/fleet.yaml': unnamedChart('web'),
        'apps/us/web/fleet.yaml': unnamedChart('web'),
        'gitrepo.yaml': GIT_REPO,
      },
    },
    {
      why: 'GitRepos in different workspaces may each have a bundle with the same name.',
      files: {
        'apps/web/fleet.yaml': chart('web'),
        'local/web/fleet.yaml': chart('web'),
        'gitrepo.yaml': GIT_REPO,
        'gitrepo-local.yaml': GIT_REPO.replace('fleet-default', 'fleet-local').replace('[apps]', '[local]'),
      },
    },
  ],
  *check(repository) {
    const withGitRepo = bundleUnitsOf(repository)
      .map(({ bundle }) => bundle)
      .filter(({ gitRepo }) => gitRepo);
    const byGitRepoAndName = groupBy(withGitRepo, ({ name, gitRepo }) => `${gitRepo?.document.id}\0${name}`);
    for (const [first, ...others] of byGitRepoAndName.values()) {
      for (const { folder, manifest, name } of others) {
        if (manifest === first.manifest) continue;
        yield {
          site: at(manifest.document, 'name'),
          message: `${first.folder} and ${folder} both produce a bundle named ${quote(name)}`,
          related: [{ site: at(first.manifest.document, 'name'), note: 'the other bundle' }],
        };
      }
    }
  },
};
