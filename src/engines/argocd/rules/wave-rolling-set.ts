import { at } from '../../../base/position';
import { infoIf } from '../../../model/finding';
import type { ExampleFiles, Rule } from '../../../model/rule';
import { application, wave } from '../../samples';
import { isAwaitedSet } from '../awaited-sets';
import { SYNC_WAVE } from '../kinds';
import { LAST_WAVE } from '../lower/waves';
import { rootsOf } from '../read-roots';
import { setsOf } from '../read-sets';
import { compareTurns, turnText } from '../sync-order';
import { editedSet } from './samples';

/** A root with the Application `api` in sync wave 0, and a set with a gate in `setWave`. */
function rootWithGatedSet(setWave: string): ExampleFiles {
  return {
    'root.yaml': application('root', '', 'apps'),
    'apps/web.yaml': editedSet(
      { from: 'maxUpdate: 50%', to: 'maxUpdate: 0' },
      { from: 'spec:', to: `${wave(setWave)}spec:` },
    ),
    'apps/api.yaml': application('api'),
  };
}

export const rule: Rule = {
  id: 'wave/rolling-set',
  severity: 'warning',
  summary: 'a root that waits for the whole rollout of an ApplicationSet',
  consequence:
    "A RollingSync set is not healthy while it waits at a gate or for a failed Application. Until it is healthy, the root's sync does not end, so the root cannot apply a later commit, not even one with the fix.",
  fix: `give the set the annotation ${SYNC_WAVE}: "${LAST_WAVE}", because a sync does not wait for its last sync wave`,
  details:
    'For a set without a gate the finding is info. It is not reported before Argo CD 3.2, where a root does not wait for a set.',
  upstream: 'Argo CD 3.5.1, resource_customizations/argoproj.io/ApplicationSet/health.lua',
  needsFinalForm: true,
  examples: () => [{ files: rootWithGatedSet('"-1"'), repair: ['"-1"', `"${LAST_WAVE}"`] }],
  nearMisses: () => [
    {
      why: 'The set has a gate, but it is in the last sync wave together with `api`, and a sync does not wait for its last sync wave.',
      files: rootWithGatedSet('"0"'),
    },
  ],
  *check(repository) {
    const sets = new Map(setsOf(repository).map((set) => [set.document, set]));
    for (const { document: root, children, lastTurn } of rootsOf(repository)) {
      for (const { document, turn } of children) {
        const isLast = compareTurns(turn, lastTurn) === 0;
        if (isLast || !isAwaitedSet(repository, document)) continue;
        const hasGate = sets.get(document)?.steps.some(({ isGate }) => isGate);
        const hasLaterHook = lastTurn.phase > turn.phase;
        yield {
          site: at(document, 'metadata', 'annotations', SYNC_WAVE),
          message: `${root.name} waits in ${turnText(turn)} until ${document.subject} has rolled out${hasGate ? ', including its gate' : ''}`,
          ...(hasLaterHook && {
            fix: `move the set out of ${root.name}, or remove the root's hook in a later phase: with that hook, the sync waits even for the last sync wave`,
          }),
          ...infoIf(!hasGate),
        };
      }
    }
  },
};
