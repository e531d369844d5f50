import { at } from '../../../base/position';
import { formatList } from '../../../base/text';
import type { Rule } from '../../../model/rule';
import { APPLICATION_SET as SET } from '../../samples';
import { PROGRESSIVE_KEY, progressiveSyncs } from '../installation';
import { APPLICATION_SET } from '../kinds';
import { rollingStepsOf } from '../rolling-sync';

export const rule: Rule = {
  id: 'appset/progressive-syncs-off',
  severity: 'error',
  summary: "RollingSync without the controller's flag",
  consequence:
    'Without the flag the steps are ignored: Applications with `automated` all sync at once, and the others never do.',
  fix: `set ${PROGRESSIVE_KEY} to "true" in argocd-cmd-params-cm`,
  details:
    'It is an error where the flag is seen to be off, and info where it is not seen at all. It is said once for a repository.',
  upstream: 'Argo CD 3.5.1, `Reconcile` in applicationset/controllers/applicationset_controller.go',
  examples: () => [
    {
      files: {
        'params.yaml': `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: argocd-cmd-params-cm }\ndata:\n  ${PROGRESSIVE_KEY}: "false"\n`,
        'web.yaml': SET,
      },
      repair: ['"false"', '"true"'],
    },
  ],
  *check(repository) {
    const { on, site } = progressiveSyncs(repository);
    const rolling = repository
      .objects(APPLICATION_SET)
      .filter(({ value }) => rollingStepsOf(value.spec).length > 0)
      .map(({ document }) => document);
    const first = rolling.find(({ file }) => repository.isSelected(file));
    if (on || rolling.length === 0) return;
    const names = formatList(
      rolling.map(({ name }) => name),
      3,
    );
    const own = first && at(first, 'spec', 'strategy', 'type');
    const place = site && repository.isSelected(site.source.file) ? site : own;
    if (place && on === false)
      yield {
        site: place,
        message: `progressive syncs are off, so the steps of ${names} are ignored`,
        related: site && site !== place ? [{ site, note: 'turned off here' }] : [],
      };
    else if (own) {
      const fix = `check that ${PROGRESSIVE_KEY} is "true" in argocd-cmd-params-cm, then set \`installed: { progressiveSyncs: true }\` in waves.yaml`;
      yield {
        site: own,
        severity: 'info',
        message: `RollingSync in ${names} needs progressive syncs, which are off by default and not set in this repository`,
        fix,
      };
    }
  },
};
