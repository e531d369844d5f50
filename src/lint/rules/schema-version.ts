import { at, keyOf } from '../../base/position';
import { quote } from '../../base/text';
import { brokenSet } from '../../engines/samples';
import { newFieldReport, tooNewFields } from '../../model/new-fields';
import type { Rule } from '../../model/rule';
import { upgradeAdvice } from '../../model/versions';
import { allManifests } from '../../repository/manifests';

export const rule: Rule = {
  id: 'schema/version',
  severity: 'error',
  summary: 'a field that is newer than the configured controller',
  consequence: 'That version of the controller silently drops the field, so it has no effect.',
  fix: 'remove the field, or upgrade the controller and update `versions` in waves.yaml',
  details:
    'For every field that is newer than Argo CD 3.0, Argo Rollouts 1.7 and Fleet 0.13, waves knows which version added it. It also knows the new fields in the previews of Argo CD 3.6 and Argo Rollouts 1.10. You can use those fields once `versions` names those versions.',
  upstream: "each controller's source at its release tags",
  examples: () => [
    {
      ...brokenSet('    type: RollingSync\n', '    type: RollingSync\n    deletionOrder: Reverse\n', {
        'waves.yaml': 'versions: { argocd: "3.1" }\n',
      }),
      repair: ['"3.1"', '"3.2"'],
    },
  ],
  nearMisses: () => [
    {
      why: 'waves.yaml names exactly the version that added the field.',
      files: brokenSet('    type: RollingSync\n', '    type: RollingSync\n    deletionOrder: Reverse\n', {
        'waves.yaml': 'versions: { argocd: "3.2.0" }\n',
      }).files,
    },
  ],
  *check(repository) {
    const { settings } = repository;
    for (const { document, value, kind } of allManifests(repository)) {
      for (const { path, since } of tooNewFields(value, kind.schema, settings, kind.controller)) {
        const field = String(path.at(-1));
        const site = keyOf(at(document, ...path));
        const report = newFieldReport(site, quote(path.at(-1)), since, settings, kind.controller);
        // Synth may have written the field without being asked to, and then there is nothing for the user to remove.
        const howToAvoid = repository.intentOf(document)?.steps && kind.options.defaultedFields?.get(field);
        yield howToAvoid ? { ...report, fix: `${howToAvoid}, or ${upgradeAdvice(kind.controller, since)}` } : report;
      }
    }
  },
};
