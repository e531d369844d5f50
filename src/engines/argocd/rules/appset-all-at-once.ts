import { at } from '../../../base/position';
import type { Rule } from '../../../model/rule';
import { runs, versionOf } from '../../../model/versions';
import { APPLICATION_SET as SET } from '../../samples';
import { progressiveSyncs } from '../installation';
import { APPLICATION_SET, ARGO_CD } from '../kinds';

const LOOPING = '>=2.7.4 <2.14.12 || 3.0.x';

export const rule: Rule = {
  id: 'appset/all-at-once',
  severity: 'error',
  summary: 'an explicit strategy that does not roll',
  consequence: "With progressive syncs on, the controller fills and clears the set's status in an endless loop.",
  fix: 'remove `strategy`: all at once is the default',
  details: 'It is an error on Argo CD 2.7.4 to 2.14.11 and 3.0, and otherwise info.',
  upstream: 'Argo CD, `Reconcile` in applicationset/controllers/applicationset_controller.go',
  yieldsTo: ['appset/strategy-type', 'source/uncompiled'],
  examples: () => [
    {
      files: {
        'web.yaml': SET.replace(/ {2}strategy:.*?50%\n/s, '  strategy: { type: AllAtOnce }\n'),
        'waves.yaml': 'versions: { argocd: "3.0" }\n',
      },
      repair: ['  strategy: { type: AllAtOnce }\n', ''],
    },
  ],
  *check(repository) {
    for (const { document, value } of repository.objects(APPLICATION_SET)) {
      const { strategy } = value.spec;
      if (!strategy || strategy.type === 'RollingSync' || repository.isUnfinished(document)) continue;
      const site = at(document, 'spec', 'strategy');
      const loops = runs(repository.settings, ARGO_CD, LOOPING) && progressiveSyncs(repository).on !== false;
      if (loops)
        yield {
          site,
          message: `the strategy of ${document.subject} does not roll, which makes Argo CD ${versionOf(repository.settings, ARGO_CD)} loop`,
        };
      else
        yield {
          site,
          severity: 'info',
          message: `the strategy of ${document.subject} does nothing`,
          consequence: 'It is harmless here, but makes Argo CD 2.7.4 to 2.14.11 and 3.0 loop.',
        };
    }
  },
};
