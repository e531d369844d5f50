import { groupBy } from '../../../base/data';
import { at } from '../../../base/position';
import { quote } from '../../../base/text';
import type { Rule } from '../../../model/rule';
import { broken, chart, GIT_REPO } from '../../samples';
import { bundleUnitsOf } from '../read-bundles';

export const rule: Rule = {
  id: 'fleet/duplicate-name',
  severity: 'error',
  summary: 'two folders of one GitRepo that give one bundle name',
  consequence: 'Fleet raises no error: each replaces the other, and only one is deployed.',
  fix: 'set a different `name` in one fleet.yaml; renaming a deployed bundle reinstalls it, so choose the one that is not running',
  upstream: 'Fleet 0.16.1, `CreateBundles` in internal/cmd/cli/apply/apply.go',
  placeholders: 'nested',
  examples: () => [
    broken('apps/b/fleet.yaml', chart('db'), 'name: db', 'name: api', {
      'apps/a/fleet.yaml': chart('api'),
      'gitrepo.yaml': GIT_REPO,
    }),
  ],
  *check(repository) {
    const covered = bundleUnitsOf(repository)
      .map(({ bundle }) => bundle)
      .filter(({ gitRepo }) => gitRepo);
    for (const [first, ...others] of groupBy(
      covered,
      ({ name, gitRepo }) => `${gitRepo?.document.id}\0${name}`,
    ).values()) {
      for (const { folder, manifest, name } of others.filter((other) => other.manifest !== first.manifest)) {
        yield {
          site: at(manifest.document, 'name'),
          message: `${first.folder} and ${folder} both give the bundle name ${quote(name)}`,
          related: [{ site: at(first.manifest.document, 'name'), note: 'the other' }],
        };
      }
    }
  },
};
