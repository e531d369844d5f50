import { type Sharing, sharedResources } from '../../analysis/resources/shared';
import { groupBy, unique } from '../../base/data';
import { at } from '../../base/position';
import { formatList } from '../../base/text';
import { application, CONFIG_MAP, OWN_URL } from '../../engines/samples';
import { infoIf, type Report } from '../../model/finding';
import type { ExampleFiles, Rule } from '../../model/rule';

const MOST_RELATED = 4;

/** `sharings` have the same units as their owners, on different clusters. */
function reportOf(sharings: readonly Sharing[]): Report {
  const [{ names, owners, resources, isCertain }] = sharings;
  const [[first, ...copies]] = resources;
  const [cluster, ...otherClusters] = unique(sharings.map((sharing) => sharing.cluster));
  const elsewhere = otherClusters.length > 0 ? `; the same happens on ${formatList(otherClusters, 2)}` : '';
  const subjects = formatList(
    resources.map(([{ subject }]) => subject),
    2,
  );
  const who = names.length === 2 ? `${names.join(' and ')} both` : `${formatList(names, 3)} all`;
  const condition = isCertain ? '' : ', if they are installed together';
  return {
    site: at(first, 'metadata', 'name'),
    message: `${who} deploy ${subjects} to ${cluster}${condition}${elsewhere}`,
    related: [
      ...copies
        .filter((copy) => copy !== first)
        .map((copy) => ({ site: at(copy, 'metadata', 'name'), note: 'the same resource' })),
      ...owners.map(({ renderable }) => ({ site: at(renderable.document, 'metadata', 'name'), note: 'an owner' })),
    ].slice(0, MOST_RELATED),
    about: unique(owners.map(({ renderable }) => renderable.subject)).join(', '),
    ...infoIf(!isCertain || owners.some(({ rendering }) => rendering.isGuess)),
  };
}

/** A root with two Applications that deploy one folder to the given namespaces. */
function twoOwners(first: string, second: string): ExampleFiles {
  const child = (name: string, namespace: string): string =>
    application(name, '', 'web').replace(`namespace: ${name}`, `namespace: ${namespace}`);
  return {
    'apps/blue.yaml': child('blue', first),
    'apps/green.yaml': child('green', second),
    'root.yaml': application('root', '', 'apps'),
    'web/settings.yaml': CONFIG_MAP,
    ...OWN_URL,
  };
}

export const rule: Rule = {
  id: 'resource/shared',
  severity: 'warning',
  summary: 'two targets that own one resource on one cluster',
  consequence: 'Each overwrites what the other applied, and removing the resource from either one deletes it for both.',
  fix: 'deploy it from one target only, or give the two different names or namespaces',
  details:
    'Targets under different roots may belong to different installations, or be alternatives, so the finding is then info. CRDs and hooks are not reported.',
  upstream:
    'Argo CD 3.5.1, `CompareAppState` in controller/state.go; Fleet 0.16.1, `configureUpgradeAction` in internal/helmdeployer',
  onlyWarnsInSynth: true,
  examples: () => [{ files: twoOwners('shop', 'shop'), repair: ['namespace: shop', 'namespace: shop-blue'] }],
  nearMisses: () => [
    {
      why: 'Both Applications deploy the same files, but each to a namespace of its own.',
      files: twoOwners('shop-blue', 'shop-green'),
    },
  ],
  check(repository) {
    const unitsOf = ({ owners, isCertain }: Sharing): string =>
      JSON.stringify([isCertain, unique(owners.map(({ renderable }) => renderable.unit))]);
    return [...groupBy(sharedResources(repository), unitsOf).values()].map(reportOf);
  },
};
