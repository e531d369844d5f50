import type { Path } from '../../../base/data';
import { at } from '../../../base/position';
import { quote } from '../../../base/text';
import type { Manifest } from '../../../kube/manifest';
import { OPERATORS } from '../../../kube/selector';
import type { Report } from '../../../model/finding';
import type { Rule } from '../../../model/rule';
import { brokenBundle, chart, STAGED_BUNDLE } from '../../samples';
import { hasCriteria } from '../clusters';
import { CLUSTER_GROUP, GIT_REPO, SCHEDULE } from '../kinds';
import type { Target as TargetEntry } from '../types';
import { writtenBundles } from './checked-bundles';
import { ADD_CRITERION_FIX } from './fixes';
import { withInventory } from './samples';
import { checkSelector, isChildPath } from './selectors';

/** Checks a list of entries that select clusters. */
function* checkEntries(
  manifest: Manifest<unknown>,
  listPath: Path,
  entries: readonly TargetEntry[] | undefined,
  { requireCriteria }: { requireCriteria: boolean },
): Iterable<Report> {
  for (const [index, entry] of (entries ?? []).entries()) {
    const path = [...listPath, index];
    for (const field of ['clusterSelector', 'clusterGroupSelector'] as const)
      yield* checkSelector(manifest, [...path, field], entry[field]);
    if (!requireCriteria || hasCriteria(entry)) continue;
    // A criterion that is misspelt or has the wrong type is already reported.
    if (manifest.faults.some((fault) => isChildPath(fault.path, path))) continue;
    const name = entry.name ? quote(entry.name) : `entry ${index + 1}`;
    yield {
      site: at(manifest.document, ...path),
      message: `${name} of ${listPath.at(-1)} has no criteria, so it matches no cluster`,
      consequence: 'It has no effect.',
      fix: ADD_CRITERION_FIX,
    };
  }
}

export const rule: Rule = {
  id: 'fleet/selector',
  severity: 'error',
  summary: 'a selector or target entry that Fleet rejects or misreads',
  consequence: 'Every reconcile of the bundle fails, so no cluster is installed or updated.',
  fix: `use valid labels, and one of the operators ${OPERATORS.join(', ')}`,
  upstream: 'Fleet 0.16.1, internal/cmd/controller/target/matcher/clustermatcher.go',
  placeholders: 'nested',
  examples: () => [brokenBundle('{ matchLabels: { env: prod } }', '{ env: prod }')],
  nearMisses: () => [
    {
      why: 'An empty `clusterSelector` is a criterion. It matches every cluster.',
      files: withInventory(chart('web', 'overrideTargets: [{ clusterSelector: {} }]\n')),
    },
    {
      why: 'Fleet ignores the case of the keys in a fleet.yaml, so it reads `matchlabels` as `matchLabels`.',
      files: withInventory(STAGED_BUNDLE.replace('matchLabels: { env: prod }', 'matchlabels: { env: prod }')),
    },
  ],
  autofix: {
    description:
      'It corrects a misspelt `matchLabels` or `matchExpressions` and the case of an operator, and puts bare labels under `matchLabels`. It leaves the selector of a ClusterGroup, and a selector of targets that would then match fewer clusters, because Fleet would uninstall the bundle from the others.',
    examples: () => [
      ...rule.examples(),
      brokenBundle('matchLabels: { env: prod }', 'matchLabel: { env: prod }'),
      {
        ...brokenBundle('matchLabels: { env: prod }', 'matchExpressions: [{ key: env, operator: IN, values: [prod] }]'),
        repair: ['IN', 'In'],
      },
    ],
  },
  *check(repository) {
    for (const { manifest, site, object } of writtenBundles(repository)) {
      const { targets, targetCustomizations, overrideTargets, rolloutStrategy } = manifest.value;
      const check = (path: Path, entries: readonly TargetEntry[] | undefined, requireCriteria: boolean) =>
        checkEntries(manifest, [...site.path, ...path], entries, { requireCriteria });
      // A patch may still add the criteria to an object.
      const isFinal = !object || !repository.isUnfinished(manifest.document);
      // fleet/shadowed-target reports a customization that has no criteria.
      yield* check(['targets'], targets, isFinal && object !== undefined && !object.spec.targetRestrictions?.length);
      yield* check(['targetCustomizations'], targetCustomizations, false);
      yield* check(['overrideTargets'], overrideTargets, true);
      yield* check(['targetRestrictions'], object?.spec.targetRestrictions, isFinal);
      yield* check(['rolloutStrategy', 'partitions'], rolloutStrategy?.partitions, isFinal);
    }
    for (const manifest of repository.objects(SCHEDULE)) {
      const requireCriteria = !repository.isUnfinished(manifest.document);
      const entries = manifest.value.spec?.targets?.clusters;
      for (const report of checkEntries(manifest, ['spec', 'targets', 'clusters'], entries, { requireCriteria }))
        yield { ...report, consequence: report.consequence ?? 'Fleet rejects the Schedule, so it gates no cluster.' };
    }
    for (const manifest of repository.objects(GIT_REPO)) {
      // A patch may still add the criteria.
      const requireCriteria = !repository.isUnfinished(manifest.document);
      yield* checkEntries(manifest, ['spec', 'targets'], manifest.value.spec?.targets, { requireCriteria });
    }
    for (const manifest of repository.objects(CLUSTER_GROUP))
      yield* checkSelector(manifest, ['spec', 'selector'], manifest.value.spec?.selector);
  },
};
