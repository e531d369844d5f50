import { canonical, groupBy } from '../../../base/data';
import { below } from '../../../base/position';
import { formatList, quote } from '../../../base/text';
import type { Report } from '../../../model/finding';
import type { Rule } from '../../../model/rule';
import { chart, GIT_REPO, INVENTORY } from '../../samples';
import type { BundleUnit } from '../read-bundles';
import { namedTargetEntries } from '../render/options';
import { customizationFinder, customizationsOf, matchFinder } from '../targeting';
import type { TargetCustomization } from '../types';
import { acceptedBundles } from './checked-bundles';

/** The values of a customization as they are written, or undefined if it has none. */
function valuesText({ helm }: TargetCustomization): string | undefined {
  const { values = {}, valuesFiles = [] } = helm ?? {};
  return Object.keys(values).length + valuesFiles.length > 0 ? canonical([values, valuesFiles]) : undefined;
}

function* repeatedNames({ bundle }: BundleUnit): Iterable<Report> {
  const named = customizationsOf(bundle).filter(({ entry }) => entry.name);
  for (const [name, same] of groupBy(named, ({ entry }) => entry.name)) {
    const last = same.findLast(({ entry }) => valuesText(entry));
    const changed =
      last && same.find(({ entry }) => !entry.doNotDeploy && valuesText(entry) !== valuesText(last.entry));
    if (!last || !changed) continue;
    yield {
      site: below(changed.site, 'name'),
      message: `${same.length} customizations are named ${quote(name)}, so this one gets the values of another`,
      related: [{ site: below(last.site, 'helm'), note: 'these values are used' }],
    };
  }
}

function* namesOfTargets({ bundle, workspace, clusters = [] }: BundleUnit): Iterable<Report> {
  if (!workspace || customizationsOf(bundle).length === 0) return;
  const customizationsFor = customizationFinder(bundle, workspace);
  const entries = namedTargetEntries(bundle);
  const entriesFor = matchFinder(workspace, entries);
  const uncustomized = clusters.filter((member) => customizationsFor(member).length === 0);
  const byEntryName = groupBy(uncustomized, (member) => entries[entriesFor(member)[0]]?.name);
  for (const { entry, site } of customizationsOf(bundle)) {
    if (!entry.name || !valuesText(entry)) continue;
    const borrowers = byEntryName.get(entry.name) ?? [];
    if (borrowers.length === 0) continue;
    yield {
      site: below(site, 'name'),
      message: `the customization ${quote(entry.name)} has the name of a target of the GitRepo, so its values also reach ${formatList(borrowers.map(({ cluster }) => cluster.name))}, which it does not match`,
    };
  }
}

const customization = (name: string, env: string, replicas: number): string =>
  `  - { name: ${name}, clusterSelector: { matchLabels: { env: ${env} } }, helm: { values: { replicas: ${replicas} } } }\n`;

const bundleWith = (...lines: string[]): Record<string, string> => ({
  'apps/web/fleet.yaml': chart('web', `targetCustomizations:\n${lines.join('')}`),
  ...INVENTORY,
});

export const rule: Rule = {
  id: 'fleet/shared-name',
  severity: 'warning',
  summary: 'a customization that has the name of another, or of a target of its GitRepo',
  consequence: 'Fleet stores values by name, so some clusters get values that were meant for others.',
  fix: 'give the customization a name of its own',
  upstream: 'Fleet 0.16.1, `ExtractValues` and `SetValues` in pkg/helmvalues',
  examples: () => [
    {
      files: bundleWith(customization('size', 'canary', 1), customization('size', 'prod', 9)),
      repair: ['name: size', 'name: small'],
    },
    {
      files: {
        ...bundleWith(customization('shops', 'canary', 1)),
        'gitrepo.yaml': GIT_REPO.replace('{ clusterSelector', '{ name: shops, clusterSelector'),
      },
      repair: ['name: shops', 'name: small'],
    },
  ],
  nearMisses: () => [
    {
      why: 'The two customizations have the same values, so it does not matter whose are used.',
      files: bundleWith(customization('size', 'canary', 2), customization('size', 'prod', 2)),
    },
  ],
  *check(repository) {
    for (const unit of acceptedBundles(repository)) {
      // The values of an object stay where they are written.
      if (unit.bundle.object) continue;
      yield* repeatedNames(unit);
      yield* namesOfTargets(unit);
    }
  },
};
