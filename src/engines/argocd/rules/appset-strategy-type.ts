import { at } from '../../../base/position';
import { quote } from '../../../base/text';
import type { Rule } from '../../../model/rule';
import { brokenSet } from '../../samples';
import { APPLICATION_SET } from '../kinds';
import { PROGRESSIVE_SYNC } from './upstream';

export const rule: Rule = {
  id: 'appset/strategy-type',
  severity: 'error',
  summary: 'an unknown strategy type or deletion order, steps that the type ignores, or RollingSync with no steps',
  consequence: 'The set does not roll: all its Applications sync at once.',
  fix: 'write `type: RollingSync`, in exactly that case',
  upstream: PROGRESSIVE_SYNC,
  yieldsTo: ['source/uncompiled'],
  examples: () => [
    brokenSet('type: RollingSync', 'type: Rollingsync'),
    brokenSet('  strategy:\n', '  strategy:\n    deletionOrder: Backwards\n'),
  ],
  *check(repository) {
    for (const { document, value, faults } of repository.objects(APPLICATION_SET)) {
      const { type = '', rollingSync, deletionOrder } = value.spec.strategy ?? {};
      const site = (...path: string[]) => at(document, 'spec', 'strategy', ...path);
      const steps = rollingSync?.steps?.length ?? 0;
      // A misspelt field, or a patch that is still to come, explains what seems to be missing.
      const isWhole =
        !faults.some(({ path }) => path[1] === 'strategy' && path.length <= 4) && !repository.isUnfinished(document);
      if (!['', 'AllAtOnce', 'RollingSync'].includes(type)) {
        yield {
          site: site('type'),
          message: `${document.subject} has the strategy type ${quote(type)}, which Argo CD does not know`,
        };
      } else if (isWhole && type !== 'RollingSync' && steps > 0) {
        yield {
          site: site('type'),
          message: `the steps of ${document.subject} are ignored, because its strategy ${type ? `type is ${type}` : 'has no type'}`,
        };
      } else if (isWhole && type === 'RollingSync' && steps === 0) {
        const consequence = 'The set does not roll, and the controller rewrites its status in an endless loop.';
        yield {
          site: site('type'),
          message: `${document.subject} is RollingSync, but has no steps`,
          consequence,
          fix: 'add `rollingSync.steps`, or remove `strategy`',
        };
      }
      if (deletionOrder && !['reverse', 'allatonce'].includes(deletionOrder.toLowerCase())) {
        const message = `${document.subject} has the deletionOrder ${quote(deletionOrder)}, which Argo CD does not know`;
        yield {
          site: site('deletionOrder'),
          message,
          consequence: 'Its Applications are deleted all at once.',
          fix: 'write Reverse or AllAtOnce',
        };
      }
    }
  },
};
