import type { Path } from '../../base/data';
import { formatList, pathText, quote } from '../../base/text';
import { application, broken, brokenBundle, brokenSet, chart } from '../../engines/samples';
import type { Kind, Manifest } from '../../kube/manifest';
import type { Proposal } from '../../model/autofix';
import type { Rule } from '../../model/rule';
import { holdsAnchors, versionedFaultReport } from '../../model/schema-faults';
import { consequencesOf, schemaFix } from '../../model/schema-fixes';
import { allManifests } from '../../repository/manifests';
import { writtenValue, type YamlEdit } from '../../yaml/edit';
import {
  explainsMissing,
  leavesListItem,
  type MisplacedFields,
  misplacedFields,
  misplacedReport,
} from '../misplaced-fields';

/** Whether a field is a top-level key that only holds anchors, or one that the controller reads without a schema. */
function isTolerated({ options }: Kind<unknown>, path: Path): boolean {
  if (path.length !== 1) return false;
  const key = String(path[0]);
  return holdsAnchors(key) || Boolean(options.toleratedFields?.includes(key));
}

/** Moves fields to the one map that they fit. */
function reindent({ document, kind, faults }: Manifest<unknown>, group: MisplacedFields): Proposal | undefined {
  const { intendedParent, startsWithKey, isAmbiguous } = group;
  const suppliesMissing = faults.some((fault) => fault.kind === 'missing' && explainsMissing(group, fault));
  if (isAmbiguous || (leavesListItem(group) && !suppliesMissing)) return undefined;
  const [first, ...others] = group.faults;
  const from = first.path.slice(0, -1);
  const keys = (startsWithKey ? others : group.faults).map(({ path }) => String(path.at(-1)));
  const move: YamlEdit = { type: 'move', path: from, keys, to: intendedParent };
  const place = intendedParent.length > 0 ? `under ${pathText(intendedParent)}` : 'at the top level';
  return {
    summary: `put ${formatList(keys.map(quote))} ${place}`,
    effect: `${keys.length === 1 ? 'that field now takes' : 'those fields now take'} effect`,
    edits: startsWithKey ? [{ type: 'remove', path: first.path }, move] : [move],
    ...consequencesOf(
      kind.options.fieldRoles,
      keys.map((key) => ({ path: [...intendedParent, key], value: writtenValue(document.raw, [...from, key]) })),
      suppliesMissing,
    ),
  };
}

export const rule: Rule = {
  id: 'schema/unknown-field',
  severity: 'error',
  summary: 'a field that the controller does not have',
  consequence: 'The field has no effect. It is silently dropped, or strict validation rejects the whole object.',
  fix: 'correct its spelling or its indentation',
  details:
    'The fields of an `.argocd-source.yaml` are checked too. Fields that share one indentation mistake give one finding. The finding is info if `versions` in waves.yaml names a newer version than waves models, because that version may have the field. For Argo CD and Argo Rollouts, a newer patch version does not count.',
  upstream: 'the CRDs of Argo CD 3.5.1, Argo Rollouts 1.9.1 and Fleet 0.16.1',
  examples: () => [brokenSet('maxUpdate:', 'maxUpdates:'), brokenBundle('rolloutStrategy:', 'rolloutStrategies:')],
  nearMisses: () => [
    {
      why: 'A top-level key that starts with `x-` is taken to be a place for YAML anchors.',
      files: { 'web/fleet.yaml': chart('web', 'x-labels: &labels { team: shop }\nlabels: *labels\n') },
    },
    {
      why: 'Helm values may have any keys.',
      files: brokenBundle('version: 1.0.0', 'version: 1.0.0, values: { rolloutStrategies: [] }').files,
    },
  ],
  autofix: {
    description:
      'It renames a key that has a single near match, and corrects the indentation of fields that fit only one place. It does not move a field out of one target or step, where it would then apply to all. It leaves a field that would then rename or delete something, such as `releaseName`, `namespace` or `prune`.',
    examples: () => [
      ...rule.examples(),
      broken('web.yaml', application('web'), 'repoURL', 'repoUrl'),
      {
        ...brokenSet(
          '        automated: { prune: true }\n',
          '        retry:\n        limit: 3\n        backoff: { factor: 2 }\n',
        ),
        repair: ['        limit: 3\n        backoff', '          limit: 3\n          backoff'],
      },
    ],
  },
  *check(repository) {
    for (const manifest of allManifests(repository)) {
      const { document, faults, kind } = manifest;
      const unknown = faults.filter((fault) => fault.kind === 'unknown' && !isTolerated(kind, fault.path));
      const misplaced = misplacedFields(manifest, repository.settings);
      for (const group of misplaced) yield { ...misplacedReport(document, group), autofix: reindent(manifest, group) };
      for (const fault of unknown.filter((fault) => !misplaced.some((group) => group.faults.includes(fault)))) {
        const report = versionedFaultReport(document, fault, repository.settings, kind.controller);
        const [fix] = repository.engines().flatMap((engine) => engine.foreignFieldFix?.(document, fault.path) ?? []);
        // A version of the controller that waves does not know may have the field.
        const autofix = report.severity === 'info' ? undefined : schemaFix(fault, faults, kind.options.fieldRoles);
        yield fix ? { ...report, fix } : { ...report, autofix };
      }
    }
  },
};
