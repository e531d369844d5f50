import { at } from '../../../base/position';
import { infoIf } from '../../../model/finding';
import type { Rule } from '../../../model/rule';
import { APPLICATION_SET, application, wave } from '../../samples';
import { SYNC_WAVE } from '../kinds';
import { LAST_WAVE } from '../lower/waves';
import { isAwaitedSet, rootsOf } from '../read-roots';
import { setsOf } from '../read-sets';
import { compareTurns, turnText } from '../sync-order';

export const rule: Rule = {
  id: 'wave/rolling-set',
  severity: 'warning',
  summary: 'a root that waits for the whole rollout of an ApplicationSet',
  consequence:
    "A rolling set is not healthy while it stands at a gate or on a failed Application. Until it is, the root's sync does not end, and the root applies no later commit, not even the fix.",
  fix: `give the set the annotation ${SYNC_WAVE}: "${LAST_WAVE}", since the last wave is not awaited`,
  details: 'It is info for a set with no gate, and silent before Argo CD 3.2, where a root does not wait for a set.',
  upstream: 'Argo CD 3.5.1, resource_customizations/argoproj.io/ApplicationSet/health.lua',
  needsFinalForm: true,
  examples: () => [
    {
      files: {
        'root.yaml': application('root', '', 'apps'),
        'apps/web.yaml': APPLICATION_SET.replace('maxUpdate: 50%', 'maxUpdate: 0').replace(
          'spec:',
          `${wave('"-1"')}spec:`,
        ),
        'apps/api.yaml': application('api'),
      },
      repair: ['"-1"', `"${LAST_WAVE}"`],
    },
  ],
  *check(repository) {
    const sets = new Map(setsOf(repository).map((set) => [set.document, set]));
    for (const { document: root, children, lastTurn } of rootsOf(repository)) {
      for (const { document, turn } of children) {
        if (compareTurns(turn, lastTurn) === 0 || !isAwaitedSet(repository, document)) continue;
        const hasGate = sets.get(document)?.steps.some(({ isGate }) => isGate);
        yield {
          site: at(document, 'metadata', 'annotations', SYNC_WAVE),
          message: `${root.name} waits in ${turnText(turn)} until ${document.subject} has rolled out${hasGate ? ', gate included' : ''}`,
          ...(lastTurn.phase > turn.phase && {
            fix: `move the set out of ${root.name}, or remove the hook of its later phase: with that hook even the last wave is awaited`,
          }),
          ...infoIf(!hasGate),
        };
      }
    }
  },
};
