import { at } from '../../../base/position';
import type { Document } from '../../../kube/manifest';
import { infoIf } from '../../../model/finding';
import type { ExampleFiles, Rule } from '../../../model/rule';
import { application, wave } from '../../samples';
import { isSameApplication } from '../child-names';
import { applicationHealth } from '../installation';
import { SYNC_WAVE } from '../kinds';
import { type Child, type RootUnit, rootsOf } from '../read-roots';
import { compareTurns, turnText } from '../sync-order';
import { SYNC } from './upstream';

/** Whether a child is `root`, or another root that contains `root` at any depth. */
function isOrContainsRoot(child: Child, root: Document, roots: ReadonlyMap<Document, RootUnit>): boolean {
  const reached = new Set([child.document]);
  for (const document of reached) {
    if (isSameApplication(document, root)) return true;
    for (const inner of roots.get(document)?.children ?? []) reached.add(inner.document);
  }
  return false;
}

/** A root in `rootWave` that syncs its own folder, in which `web` has sync wave 1. */
function selfManagedRoot(rootWave: string): ExampleFiles {
  return {
    'apps/root.yaml': application('root', wave(rootWave), 'apps'),
    'apps/web.yaml': application('web', wave('"1"')),
    'waves.yaml': 'installed: { applicationHealthCheck: true }\n',
  };
}

export const rule: Rule = {
  id: 'wave/self-wait',
  severity: 'error',
  summary: 'a root that waits for itself',
  consequence:
    "The root is not healthy until its sync has ended, and its sync waits for it to be healthy. The later sync waves are never applied, although the root's own status shows Healthy.",
  fix: 'give the root the highest sync wave in its folder, because a sync does not wait for its last sync wave; `ignore-healthcheck` does not help',
  details:
    'This happens only with a health check for Applications that waits for the sync. If waves cannot tell whether one is installed, the finding is info.',
  upstream: SYNC,
  needsFinalForm: true,
  examples: () => [{ files: selfManagedRoot('"0"'), repair: ['"0"', '"2"'] }],
  nearMisses: () => [
    {
      why: 'The root is its own child, but it shares the last sync wave with `web`, and a sync does not wait for its last sync wave.',
      files: selfManagedRoot('"1"'),
    },
  ],
  *check(repository) {
    const { isOn, ignoresSyncStatus } = applicationHealth(repository);
    if (isOn === false || ignoresSyncStatus) return;
    const condition = isOn ? '' : ', if Argo CD has a health check for Applications that waits for the sync';
    const roots = new Map(rootsOf(repository).map((root) => [root.document, root]));
    for (const { document, children, lastTurn } of roots.values()) {
      const awaitedChildren = children.filter(({ turn }) => compareTurns(turn, lastTurn) < 0);
      const child = awaitedChildren.find((candidate) => isOrContainsRoot(candidate, document, roots));
      if (!child) continue;
      const isDirect = isSameApplication(child.document, document);
      const through = isDirect ? '' : `, through its child ${child.document.name}`;
      const hasLaterHook = lastTurn.phase > child.turn.phase;
      const isFixedByLastWave = isDirect && !hasLaterHook;
      yield {
        site: at(child.document, 'metadata', 'annotations', SYNC_WAVE),
        message: `the root ${document.name} waits for itself in ${turnText(child.turn)}${through}${condition}`,
        ...(!isFixedByLastWave && {
          fix: `move the manifest of ${document.name} to a folder that neither it nor its children sync`,
        }),
        ...infoIf(!isOn),
      };
    }
  },
};
