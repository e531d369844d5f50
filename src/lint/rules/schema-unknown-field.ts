import type { Path } from '../../base/data';
import { brokenBundle, brokenSet } from '../../engines/samples';
import type { Kind } from '../../kube/manifest';
import type { Rule } from '../../model/rule';
import { versionedFaultReport } from '../../model/schema-faults';
import { allManifests } from '../../repository/manifests';
import { misplacedFields, misplacedReport } from '../misplaced-fields';

/** Whether a field is a top-level key that only holds anchors, or one that the kind's controller makes use of. */
function isTolerated({ options }: Kind<unknown>, path: Path): boolean {
  if (path.length !== 1) return false;
  const key = String(path[0]);
  return /^(x-|[._])|anchors?$/i.test(key) || Boolean(options.toleratedFields?.includes(key));
}

export const rule: Rule = {
  id: 'schema/unknown-field',
  severity: 'error',
  summary: 'a field that upstream does not have',
  consequence:
    'The field is dropped without a word, or the object is refused under strict validation; either way it has no effect.',
  fix: 'correct its spelling or its indentation',
  details:
    'Fields that share one slip of indentation are one finding. It is info if `versions` in waves.yaml names a newer release than waves models, because that release may have the field. For Argo CD and Argo Rollouts, a newer patch release does not count.',
  upstream: 'the CRDs of Argo CD 3.5.1, Argo Rollouts 1.9.1 and Fleet 0.16.1',
  examples: () => [brokenSet('maxUpdate:', 'maxUpdates:'), brokenBundle('rolloutStrategy:', 'rolloutStrategies:')],
  *check(repository) {
    for (const manifest of allManifests(repository)) {
      const { document, faults, kind } = manifest;
      const unknown = faults.filter((fault) => fault.kind === 'unknown' && !isTolerated(kind, fault.path));
      const misplaced = misplacedFields(manifest, repository.settings);
      for (const group of misplaced) yield misplacedReport(document, group);
      for (const fault of unknown.filter((fault) => !misplaced.some((group) => group.faults.includes(fault))))
        yield versionedFaultReport(document, fault, repository.settings, kind.controller);
    }
  },
};
