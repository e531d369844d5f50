import { toList } from '../../../base/data';
import { quote } from '../../../base/text';
import { requirementsOf } from '../../../kube/selector';
import { implies } from '../../../kube/selector-logic';
import { infoIf, type Report } from '../../../model/finding';
import type { Repository } from '../../../model/repository';
import type { Rule } from '../../../model/rule';
import { chart } from '../../samples';
import { hasCriteria, hasOptions } from '../clusters';
import { EntryIndex } from '../criteria-index';
import { customizationCount } from '../object-targets';
import type { BundleUnit } from '../read-bundles';
import {
  criteriaText,
  customizationsOf,
  groupsFor,
  type Located,
  matchingClusters,
  matchingMembers,
} from '../targeting';
import type { TargetCustomization, Target as TargetEntry } from '../types';
import { acceptedBundles, mayHaveUnseenClusters } from './checked-bundles';
import { ADD_CRITERION_FIX } from './fixes';
import { withInventory } from './samples';

/** Whether `earlier` matches every cluster that `later` could ever match. */
function covers(earlier: TargetEntry, later: TargetEntry): boolean {
  const coversName = (field: 'clusterName' | 'clusterGroup'): boolean =>
    !earlier[field] || earlier[field] === later[field];
  const coversSelector = (field: 'clusterSelector' | 'clusterGroupSelector'): boolean =>
    implies(requirementsOf(later[field]), requirementsOf(earlier[field]));
  return (
    hasCriteria(earlier) &&
    coversName('clusterName') &&
    coversName('clusterGroup') &&
    coversSelector('clusterSelector') &&
    coversSelector('clusterGroupSelector')
  );
}

/** Entries of which a cluster gets only the first that matches. */
interface FirstMatchList {
  readonly entries: readonly Located<TargetEntry>[];
  readonly index: EntryIndex;
}

function firstMatchList(entries: readonly Located<TargetEntry>[]): FirstMatchList {
  return { entries, index: new EntryIndex(entries.map(({ entry }) => entry)) };
}

/** The first earlier entry that matches every cluster which the one at `position` could ever match. */
function findCertainCover({ entries, index }: FirstMatchList, position: number): Located<TargetEntry> | undefined {
  const wider = index.mayBeWider(position).map((other) => entries[other]);
  return wider.find((other) => covers(other.entry, entries[position].entry));
}

/** The first earlier entry that matches all the clusters which the one at `position` matches in the inventory. */
function findCoverInInventory(
  { workspace = [], clusters = [] }: BundleUnit,
  { entries, index }: FirstMatchList,
  position: number,
): Located<TargetEntry> | undefined {
  const { entry } = entries[position];
  // A wide customization after narrow ones is a fallback, so it is normal that no cluster uses it today.
  const isFallback = index.mayBeNarrower(position).some((other) => covers(entry, entries[other].entry));
  if (position === 0 || isFallback) return undefined;
  const matched = matchingClusters(workspace, clusters, entry);
  if (matched.length === 0) return undefined;
  const candidates = index.mayMatch(matched[0], position).map((other) => entries[other]);
  return candidates.find((other) => {
    const matches = matchingMembers(workspace, other.entry);
    return matched.every((member) => matches.has(member));
  });
}

/** One that matches only clusters which this GitRepo does not select may be for another GitRepo. */
function matchesNoCluster({ workspace, clusters = [] }: BundleUnit, entry: TargetEntry): boolean {
  return workspace !== undefined && clusters.length > 0 && matchingMembers(workspace, entry).size === 0;
}

function usesUnknownGroups(repository: Repository, { bundle }: BundleUnit, entry: TargetEntry): boolean {
  return Boolean(entry.clusterGroup || entry.clusterGroupSelector) && groupsFor(repository, bundle).length === 0;
}

/** Reports an entry that matches no cluster, or whose clusters all match an entry before `position` in `list`. */
function unusedReport(
  repository: Repository,
  unit: BundleUnit,
  { entry, site }: Located<TargetEntry>,
  name: string,
  list: FirstMatchList | undefined,
  position: number,
): Report | undefined {
  if (matchesNoCluster(unit, entry)) {
    return {
      site,
      message: `${name} matches no cluster in the inventory: it selects ${criteriaText(entry)}`,
      consequence: 'Its options are not used, so the clusters that it was meant for get those of the bundle.',
      fix: 'correct its criteria; if it is for clusters that do not exist yet, suppress this finding',
      ...infoIf(mayHaveUnseenClusters(repository, unit) || usesUnknownGroups(repository, unit, entry)),
    };
  }
  if (!list) return undefined;
  const certainCover = findCertainCover(list, position);
  const cover = certainCover ?? findCoverInInventory(unit, list, position);
  return (
    cover && {
      site,
      message: `${name} never applies: an earlier one matches all its clusters`,
      related: [{ site: cover.site, note: 'matches first' }],
      ...infoIf(!certainCover && mayHaveUnseenClusters(repository, unit)),
    }
  );
}

/**
 * The targets of an object that no cluster gets. Two of them may overlap on purpose, unless the later one has options
 * or keeps the bundle off its clusters.
 */
function* shadowedTargets(
  repository: Repository,
  unit: BundleUnit,
  targets: readonly Located<TargetCustomization>[],
): Iterable<Report> {
  const list = firstMatchList(targets);
  for (const [index, { entry, site }] of targets.entries()) {
    if (!hasCriteria(entry) || !(hasOptions(entry) || entry.doNotDeploy)) continue;
    const name = `the target ${entry.name ? quote(entry.name) : Number(site.path.at(-1)) + 1}`;
    const report = unusedReport(repository, unit, { entry, site }, name, list, index);
    if (report) yield { fix: 'move it above the wider one', ...report };
  }
}

const ALL = '  - { name: all, clusterSelector: {}, defaultNamespace: web }\n';
const PROD = '  - { name: prod, clusterSelector: { matchLabels: { env: prod } }, defaultNamespace: shop }\n';

export const rule: Rule = {
  id: 'fleet/shadowed-target',
  severity: 'warning',
  summary:
    'a target customization that never applies, because an earlier one matches first or because it matches no cluster',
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
    {
      files: withInventory(chart('web', `targetCustomizations:\n${PROD.replace('env: prod', 'env: prdo')}`)),
      repair: ['prdo', 'prod'],
    },
  ],
  nearMisses: () => [
    {
      why: 'With `targetCustomizationMode: AllMatches`, a cluster gets every customization that matches it.',
      files: withInventory(chart('web', `targetCustomizationMode: AllMatches\ntargetCustomizations:\n${ALL}${PROD}`)),
    },
    {
      why: 'A wide customization after narrower ones is a fallback, even if no cluster uses it today.',
      files: {
        ...withInventory(chart('web', `targetCustomizations:\n${PROD}${ALL}`)),
        'clusters.yaml': 'clusters: [{ name: prod-1, labels: { env: prod } }]\n',
      },
    },
  ],
  *check(repository) {
    for (const unit of acceptedBundles(repository)) {
      const { object } = unit.bundle;
      const all = customizationsOf(unit.bundle);
      const customizations = object ? all.slice(0, customizationCount(object.spec)) : all;
      yield* shadowedTargets(repository, unit, all.slice(customizations.length));
      const usesAllMatches = unit.bundle.manifest.value.targetCustomizationMode === 'AllMatches';
      const list = usesAllMatches ? undefined : firstMatchList(customizations);
      for (const [index, { entry, site }] of customizations.entries()) {
        const name = `the customization ${entry.name ? quote(entry.name) : index + 1}`;
        if (!hasCriteria(entry)) {
          yield {
            site,
            message: `${name} has no criteria, so it matches no cluster`,
            consequence: 'Its options are never used.',
            fix: ADD_CRITERION_FIX,
          };
          continue;
        }
        yield* toList(unusedReport(repository, unit, { entry, site }, name, list, index));
      }
    }
  },
};
