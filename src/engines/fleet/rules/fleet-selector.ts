import { type Path, startsWith } from '../../../base/data';
import { at, keyOf } from '../../../base/position';
import { nearest, quote } from '../../../base/text';
import type { Manifest } from '../../../kube/manifest';
import { OPERATORS, selectorFaults } from '../../../kube/selector';
import type { LabelSelector } from '../../../kube/types';
import type { Report } from '../../../model/finding';
import type { Rule } from '../../../model/rule';
import { brokenBundle } from '../../samples';
import { hasCriteria } from '../clusters';
import { CLUSTER_GROUP, GIT_REPO } from '../kinds';
import type { Target } from '../types';
import { fleetYamls } from './subjects';

const isAt = (path: Path, parent: Path): boolean => path.length === parent.length + 1 && startsWith(path, parent);

export function* judgeSelector(
  { document, faults }: Manifest<unknown>,
  path: Path,
  selector: LabelSelector | undefined,
): Iterable<Report> {
  const stray = faults.find((fault) => fault.kind === 'unknown' && isAt(fault.path, path));
  const key = String(stray?.path.at(-1));
  const near = nearest(key, ['matchLabels', 'matchExpressions']);
  if (stray) {
    const matchesAll = !selector?.matchLabels && !selector?.matchExpressions;
    yield {
      site: keyOf(at(document, ...stray.path)),
      message: `Fleet drops ${quote(key)} from this ${path.at(-1)}${matchesAll ? ', which then matches everything' : ''}`,
      consequence: 'A selector has only matchLabels and matchExpressions, so this one selects more than was meant.',
      fix: near ? `rename it to ${near}` : 'put the labels under `matchLabels`',
      claims: [path],
    };
  }
  const [fault] = faults.some((other) => path.every((step, index) => other.path[index] === step))
    ? []
    : selectorFaults(selector);
  if (fault)
    yield {
      site: at(document, ...path, ...fault.path),
      message: `Fleet refuses this ${path.at(-1)}: ${fault.message}`,
    };
}

function* judgeTargets(
  manifest: Manifest<unknown>,
  path: Path,
  targets: readonly Target[] = [],
  needCriteria = true,
): Iterable<Report> {
  for (const [index, target] of targets.entries()) {
    const place = [...path, index];
    for (const field of ['clusterSelector', 'clusterGroupSelector'] as const)
      yield* judgeSelector(manifest, [...place, field], target[field]);
    if (!needCriteria || hasCriteria(target) || manifest.faults.some((fault) => isAt(fault.path, place))) continue;
    const message = `${target.name ? quote(target.name) : `entry ${index + 1}`} of ${path.at(-1)} has no criteria, so it matches no cluster`;
    yield {
      site: at(manifest.document, ...place),
      message,
      consequence: 'It has no effect.',
      fix: 'add a criterion; `clusterSelector: {}` matches every cluster',
    };
  }
}

export const rule: Rule = {
  id: 'fleet/selector',
  severity: 'error',
  summary: 'a selector or target that Fleet rejects or misreads',
  consequence: 'Every reconcile of the bundle fails, so no cluster is installed or updated.',
  fix: `use valid labels, and one of the operators ${OPERATORS.join(', ')}`,
  upstream: 'Fleet 0.16.1, internal/cmd/controller/target/matcher/clustermatcher.go',
  placeholders: 'nested',
  examples: () => [brokenBundle('{ matchLabels: { env: prod } }', '{ env: prod }')],
  *check(repository) {
    for (const manifest of fleetYamls(repository)) {
      const { targets, targetCustomizations, overrideTargets, rolloutStrategy } = manifest.value;
      yield* judgeTargets(manifest, ['targets'], targets, false);
      yield* judgeTargets(manifest, ['targetCustomizations'], targetCustomizations, false);
      yield* judgeTargets(manifest, ['overrideTargets'], overrideTargets);
      yield* judgeTargets(manifest, ['rolloutStrategy', 'partitions'], rolloutStrategy?.partitions);
    }
    for (const manifest of repository.objects(GIT_REPO))
      yield* judgeTargets(
        manifest,
        ['spec', 'targets'],
        manifest.value.spec?.targets,
        !repository.isUnfinished(manifest.document),
      );
    for (const manifest of repository.objects(CLUSTER_GROUP))
      yield* judgeSelector(manifest, ['spec', 'selector'], manifest.value.spec?.selector);
  },
};
