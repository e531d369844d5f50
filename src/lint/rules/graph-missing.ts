import { distance } from 'fastest-levenshtein';
import { nearest, quote } from '../../base/text';
import { baseName } from '../../base/tree';
import { scan } from '../../engines/fleet/bundles';
import { releaseName } from '../../engines/fleet/names';
import { bundleModels } from '../../engines/fleet/read';
import { chart, GIT_REPO, program } from '../../engines/samples';
import { FLEET_AGENT } from '../../engines/support';
import type { Rule } from '../../model/rule';

export const rule: Rule = {
  id: 'graph/missing',
  severity: 'error',
  summary: 'a dependency or strategy reference that matches nothing',
  consequence: 'What depends on it is deployed without it, or waits for ever.',
  fix: 'correct the name or selector',
  details:
    'A selector without `blockOnEmpty` gives a warning. A Fleet dependency may live in another repository, so it is a warning where a bundle here seems to be meant, and otherwise info.',
  upstream: FLEET_AGENT,
  yieldsTo: ['fleet/depends-on'],
  examples: () => [
    {
      files: {
        'apps/api/fleet.yaml': chart('api', 'dependsOn: [{ name: db }]\n'),
        'apps/db/fleet.yaml': chart('db').replace('name: db\n', ''),
        'gitrepo.yaml': GIT_REPO,
      },
      repair: ['{ name: db }', '{ name: edge-apps-db }'],
    },
    {
      files: program(`const root = new waves.AppOfApps(app, 'root');
new waves.Application(root, 'database', { source });
new waves.Application(root, 'api', { source, dependsOn: [{ names: ['databse'], blockOnEmpty: true }] });`),
      repair: ['databse', 'database'],
    },
  ],
  *check(repository) {
    const { bundles } = scan(repository);
    for (const { bundle, needs } of bundleModels(repository)) {
      for (const {
        reference: { name = '' },
        text,
        site,
      } of needs.filter(({ matches }) => matches.length === 0)) {
        const others =
          name === ''
            ? []
            : bundles.filter((other) => other !== bundle && (!other.gitRepo || other.gitRepo === bundle.gitRepo));
        const byFolder = others
          .filter(({ folder }) => `-${name}`.endsWith(`-${releaseName(baseName(folder))}`))
          .sort((a, b) => b.folder.length - a.folder.length);
        // Without its GitRepo, the bundle in a folder of that name may well be the one.
        if (byFolder.some(({ named }) => !named)) continue;
        const meant =
          byFolder[0]?.name ??
          nearest(
            name,
            others.filter(({ named }) => named).map((other) => other.name),
          );
        const isSlip =
          meant !== undefined &&
          bundle.gitRepo !== undefined &&
          (byFolder.length > 0 || (name.replace(/\d/g, '') !== meant.replace(/\d/g, '') && distance(name, meant) <= 2));
        yield {
          site,
          severity: isSlip ? 'warning' : 'info',
          message: `${bundle.name} depends on ${text}, and no bundle in this repository is that`,
          consequence: 'Unless another GitRepo supplies it, the bundle waits for ever on every cluster.',
          fix: meant
            ? `write ${quote(meant)}, if that is the bundle that is meant; a bundle is named after its GitRepo and its path, unless it sets \`name\``
            : 'check that another GitRepo deploys it to the same clusters',
        };
      }
    }
  },
};
