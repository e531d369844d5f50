import { at } from '../../../base/position';
import type { Proposal } from '../../../model/autofix';
import type { Rule } from '../../../model/rule';
import { runs, versionOf } from '../../../model/versions';
import { progressiveSyncs } from '../installation';
import { APPLICATION_SET, ARGO_CD } from '../kinds';
import type { ApplicationSetSpec } from '../types/application-set';
import { editedSet, STRATEGY_FIELD, setFiles, WITHOUT_STRATEGY } from './samples';

/** The versions whose controller loops on such a strategy. */
const LOOPING_VERSIONS = '>=2.7.4 <2.14.12 || 3.0.x';

/** A strategy with steps, or with an order of deletion, was meant to do something, so it is not simply dropped. */
function dropStrategy({ strategy }: ApplicationSetSpec): Proposal | undefined {
  if (strategy?.rollingSync?.steps?.length || strategy?.deletionOrder?.toLowerCase() === 'reverse') return undefined;
  return { summary: 'remove `strategy`', edits: [{ type: 'remove', path: ['spec', 'strategy'] }] };
}

export const rule: Rule = {
  id: 'appset/all-at-once',
  severity: 'error',
  summary: 'an ApplicationSet with a `strategy` that is not RollingSync',
  consequence: "With progressive syncs on, the controller fills and clears the set's status in an endless loop.",
  fix: 'remove `strategy`; by default, all Applications sync at once',
  details: 'It is an error on Argo CD 2.7.4 to 2.14.11 and 3.0, and info on other versions.',
  upstream: 'Argo CD, `Reconcile` in applicationset/controllers/applicationset_controller.go',
  yieldsTo: ['appset/strategy-type', 'source/uncompiled'],
  examples: () => [
    {
      files: {
        'web.yaml': editedSet({ from: STRATEGY_FIELD, to: '  strategy: { type: AllAtOnce }\n' }),
        'waves.yaml': 'versions: { argocd: "3.0" }\n',
      },
      repair: ['  strategy: { type: AllAtOnce }\n', ''],
    },
  ],
  nearMisses: () => [
    {
      why: 'A set without a `strategy` also syncs all its Applications at once, but does not make Argo CD 3.0 loop.',
      files: { 'web.yaml': editedSet(WITHOUT_STRATEGY), 'waves.yaml': 'versions: { argocd: "3.0" }\n' },
    },
  ],
  autofix: {
    description:
      'It removes the strategy, unless that has steps or `deletionOrder: Reverse`. The Applications sync as before.',
    examples: () => [
      ...rule.examples(),
      {
        files: setFiles({ from: STRATEGY_FIELD, to: '  strategy:\n    type: AllAtOnce\n' }),
        repair: ['  strategy:\n    type: AllAtOnce\n', ''],
      },
    ],
  },
  *check(repository) {
    for (const { document, value, faults } of repository.objects(APPLICATION_SET)) {
      const { strategy } = value.spec;
      if (!strategy || strategy.type === 'RollingSync' || repository.isUnfinished(document)) continue;
      const site = at(document, 'spec', 'strategy');
      const autofix = faults.some(({ path }) => path[1] === 'strategy') ? undefined : dropStrategy(value.spec);
      const loops = runs(repository.settings, ARGO_CD, LOOPING_VERSIONS) && progressiveSyncs(repository).isOn !== false;
      if (loops)
        yield {
          site,
          message: `the strategy of ${document.subject} is not RollingSync, which makes Argo CD ${versionOf(repository.settings, ARGO_CD)} loop endlessly`,
          autofix,
        };
      else
        yield {
          site,
          severity: 'info',
          message: `the strategy of ${document.subject} has no effect`,
          consequence: 'It is harmless here, but makes Argo CD 2.7.4 to 2.14.11 and 3.0 loop endlessly.',
          autofix,
        };
    }
  },
};
