import { at } from '../../../base/position';
import { formatList } from '../../../base/text';
import type { Rule } from '../../../model/rule';
import { APPLICATION_SET as SET } from '../../samples';
import { PROGRESSIVE_KEY, progressiveSyncs } from '../installation';
import { APPLICATION_SET } from '../kinds';
import { rollingStepsOf } from '../rolling-sync';

const PARAMETERS_HEADER = 'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: argocd-cmd-params-cm }\ndata:\n';

export const rule: Rule = {
  id: 'appset/progressive-syncs-off',
  severity: 'error',
  summary: "RollingSync while the controller's flag for progressive syncs is off",
  consequence:
    'Without the flag the steps are ignored: Applications with `automated` all sync at once, and the others never sync.',
  fix: `set ${PROGRESSIVE_KEY} to "true" in argocd-cmd-params-cm`,
  details:
    'It is an error if the repository turns the flag off, and info if the repository does not set it. It is reported once for the whole repository.',
  upstream: 'Argo CD 3.5.1, `Reconcile` in applicationset/controllers/applicationset_controller.go',
  examples: () => [
    {
      files: {
        'params.yaml': `${PARAMETERS_HEADER}  ${PROGRESSIVE_KEY}: "false"\n`,
        'web.yaml': SET,
      },
      repair: ['"false"', '"true"'],
    },
  ],
  nearMisses: () => [
    {
      why: 'The flag is off only in a line that is commented out.',
      files: {
        'params.yaml': `${PARAMETERS_HEADER}  # ${PROGRESSIVE_KEY}: "false"\n  ${PROGRESSIVE_KEY}: "true"\n`,
        'web.yaml': SET,
      },
    },
  ],
  *check(repository) {
    const { isOn, site: settingSite } = progressiveSyncs(repository);
    const rollingSets = repository
      .objects(APPLICATION_SET)
      .filter(({ value }) => rollingStepsOf(value.spec).length > 0)
      .map(({ document }) => document);
    if (isOn || rollingSets.length === 0) return;
    const setNames = rollingSets.map(({ name }) => name);
    const names = formatList(setNames, 3);
    const firstSet = rollingSets.find((document) => repository.selects(document));
    const strategySite = firstSet && at(firstSet, 'spec', 'strategy', 'type');
    const isSettingSelected = settingSite !== undefined && repository.isSelected(settingSite.source.file);
    const site = isSettingSelected ? settingSite : strategySite;
    if (site && isOn === false)
      yield {
        site,
        message: `progressive syncs are off, so the steps of ${names} are ignored`,
        related: settingSite && !isSettingSelected ? [{ site: settingSite, note: 'turned off here' }] : [],
      };
    else if (strategySite)
      yield {
        site: strategySite,
        severity: 'info',
        message: `RollingSync in ${names} needs progressive syncs, which are off by default and not set in this repository`,
        fix: `check that ${PROGRESSIVE_KEY} is "true" in argocd-cmd-params-cm, then set \`installed: { progressiveSyncs: true }\` in waves.yaml`,
      };
  },
};
