import { quote } from '../../../base/text';
import { requirementsOf } from '../../../kube/selector';
import { implies } from '../../../kube/selector-logic';
import { infoIf } from '../../../model/finding';
import type { Rule } from '../../../model/rule';
import { chart } from '../../samples';
import { hasCriteria } from '../clusters';
import { customizationsOf, matching } from '../targeting';
import type { Target } from '../types';
import { acceptedBundles, mayHaveUnseenClusters } from './subjects';

/** Whether `earlier` matches every cluster that `later` can. */
function covers(earlier: Target, later: Target): boolean {
  const same = (field: 'clusterName' | 'clusterGroup'): boolean => !earlier[field] || earlier[field] === later[field];
  const wider = (field: 'clusterSelector' | 'clusterGroupSelector'): boolean =>
    implies(requirementsOf(later[field]), requirementsOf(earlier[field]));
  return (
    hasCriteria(earlier) &&
    same('clusterName') &&
    same('clusterGroup') &&
    wider('clusterSelector') &&
    wider('clusterGroupSelector')
  );
}

const ALL = '  - { name: all, clusterSelector: {}, defaultNamespace: web }\n';
const PROD = '  - { name: prod, clusterSelector: { matchLabels: { env: prod } }, defaultNamespace: shop }\n';

export const rule: Rule = {
  id: 'fleet/shadowed-target',
  severity: 'warning',
  summary: 'a target customization that never applies',
  consequence: 'A cluster gets only the first customization that matches it, so these options are never used.',
  fix: 'move it above the wider one, or set `targetCustomizationMode: AllMatches`',
  upstream: 'Fleet 0.16.1, internal/cmd/controller/target/matcher/bundlematch.go',
  yieldsTo: ['fleet/selector', 'schema/unknown-field'],
  placeholders: 'nested',
  examples: () => [
    {
      files: { 'web/fleet.yaml': chart('web', `targetCustomizations:\n${ALL}${PROD}`) },
      repair: [ALL + PROD, PROD + ALL],
    },
  ],
  *check(repository) {
    for (const unit of acceptedBundles(repository)) {
      const { bundle, members = [], clusters = [] } = unit;
      const all = customizationsOf(bundle);
      for (const [index, { target, site }] of all.entries()) {
        const name = `the customization ${target.name ? quote(target.name) : index + 1}`;
        if (!hasCriteria(target)) {
          yield {
            site,
            message: `${name} has no criteria, so it matches no cluster`,
            consequence: 'Its options are never used.',
            fix: 'add a criterion; `clusterSelector: {}` matches every cluster',
          };
          continue;
        }
        const before = bundle.manifest.value.targetCustomizationMode === 'AllMatches' ? [] : all.slice(0, index);
        const always = before.find((earlier) => covers(earlier.target, target));
        // A wide customization after narrow ones is a fallback, and may well have no cluster today.
        const own =
          before.length === 0 || before.some((earlier) => covers(target, earlier.target))
            ? []
            : clusters.filter((member) => matching(members, target).has(member));
        const today =
          own.length > 0
            ? before.find((earlier) => own.every((member) => matching(members, earlier.target).has(member)))
            : undefined;
        const shadow = always ?? today;
        if (shadow)
          yield {
            site,
            message: `${name} never applies: an earlier one matches all its clusters`,
            related: [{ site: shadow.site, note: 'matches first' }],
            ...infoIf(!always && mayHaveUnseenClusters(repository, unit)),
          };
      }
    }
  },
};
