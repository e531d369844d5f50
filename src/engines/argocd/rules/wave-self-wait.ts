import { at } from '../../../base/position';
import type { Document } from '../../../kube/manifest';
import { infoIf } from '../../../model/finding';
import type { Rule } from '../../../model/rule';
import { application, wave } from '../../samples';
import { applicationHealth } from '../installation';
import { SYNC_WAVE } from '../kinds';
import { type Child, isSameApplication, type RootUnit, rootsOf } from '../read-roots';
import { compareTurns, turnText } from '../sync-order';
import { SYNC } from './upstream';

/** Whether a child is `root`, or another root that holds `root` at any depth. */
function leadsBack(child: Child, root: Document, roots: ReadonlyMap<Document, RootUnit>): boolean {
  const reached = new Set([child.document]);
  for (const document of reached) {
    if (isSameApplication(document, root)) return true;
    for (const inner of roots.get(document)?.children ?? []) reached.add(inner.document);
  }
  return false;
}

export const rule: Rule = {
  id: 'wave/self-wait',
  severity: 'error',
  summary: 'a root that waits for itself',
  consequence:
    "The root is not healthy until its sync has ended, and its sync waits for it to be healthy. The later waves are never applied, while the root's own status reads Healthy.",
  fix: 'give the root the highest wave in its folder, since the last wave is not awaited; `ignore-healthcheck` does not help',
  details:
    'It takes a sound health check for Applications. Where waves cannot tell whether one is installed, it is info.',
  upstream: SYNC,
  needsFinalForm: true,
  examples: () => [
    {
      files: {
        'apps/root.yaml': application('root', wave('"0"'), 'apps'),
        'apps/web.yaml': application('web', wave('"1"')),
        'waves.yaml': 'installed: { applicationHealthCheck: true }\n',
      },
      repair: ['"0"', '"2"'],
    },
  ],
  *check(repository) {
    const { on, weak } = applicationHealth(repository);
    if (on === false || weak) return;
    const roots = new Map(rootsOf(repository).map((root) => [root.document, root]));
    for (const { document, children, lastTurn } of roots.values()) {
      const child = children.find((item) => compareTurns(item.turn, lastTurn) < 0 && leadsBack(item, document, roots));
      if (!child) continue;
      const isDirect = isSameApplication(child.document, document);
      const through = isDirect ? '' : `, through its child ${child.document.name}`;
      yield {
        site: at(child.document, 'metadata', 'annotations', SYNC_WAVE),
        message: `the root ${document.name} waits for itself in ${turnText(child.turn)}${through}${on ? '' : ', if Argo CD has a sound health check for Applications'}`,
        ...((!isDirect || lastTurn.phase > child.turn.phase) && {
          fix: `move the manifest of ${document.name} to a folder that neither it nor its children sync`,
        }),
        ...infoIf(!on),
      };
    }
  },
};
