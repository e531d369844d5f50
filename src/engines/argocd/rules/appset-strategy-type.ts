import { at } from '../../../base/position';
import { quote } from '../../../base/text';
import type { Manifest } from '../../../kube/manifest';
import type { Report } from '../../../model/finding';
import type { Repository } from '../../../model/repository';
import type { Rule } from '../../../model/rule';
import { brokenSet } from '../../samples';
import { APPLICATION_SET } from '../kinds';
import type { ApplicationSetManifest } from '../types/application-set';
import { setFiles } from './samples';
import { PROGRESSIVE_SYNC } from './upstream';

const KNOWN_TYPES = ['', 'AllAtOnce', 'RollingSync'];
/** In lower case, because the controller ignores the case of this field. */
const KNOWN_DELETION_ORDERS = ['reverse', 'allatonce'];

function* wrongType(repository: Repository, manifest: Manifest<ApplicationSetManifest>): Iterable<Report> {
  const { document, value, faults } = manifest;
  const { type = '', rollingSync } = value.spec.strategy ?? {};
  const site = at(document, 'spec', 'strategy', 'type');
  if (!KNOWN_TYPES.includes(type)) {
    yield { site, message: `${document.subject} has the strategy type ${quote(type)}, which Argo CD does not know` };
    return;
  }
  // The type or the steps may only seem to be missing, because a field is misspelt or a patch will add them.
  const hasSchemaFault = faults.some(({ path }) => path[1] === 'strategy' && path.length <= 4);
  if (hasSchemaFault || repository.isUnfinished(document)) return;
  const hasSteps = Boolean(rollingSync?.steps?.length);
  if (type !== 'RollingSync' && hasSteps) {
    const reason = type ? `its strategy type is ${type}` : 'its strategy has no type';
    yield { site, message: `the steps of ${document.subject} are ignored, because ${reason}` };
  }
  if (type === 'RollingSync' && !hasSteps)
    yield {
      site,
      message: `${document.subject} uses RollingSync, but has no steps`,
      consequence: 'The set does not sync in steps, and the controller rewrites its status in an endless loop.',
      fix: 'add `rollingSync.steps`, or remove `strategy`',
    };
}

function* unknownDeletionOrder({ document, value }: Manifest<ApplicationSetManifest>): Iterable<Report> {
  const deletionOrder = value.spec.strategy?.deletionOrder;
  if (!deletionOrder || KNOWN_DELETION_ORDERS.includes(deletionOrder.toLowerCase())) return;
  yield {
    site: at(document, 'spec', 'strategy', 'deletionOrder'),
    message: `${document.subject} has the deletionOrder ${quote(deletionOrder)}, which Argo CD does not know`,
    consequence: 'Its Applications are deleted all at once.',
    fix: 'write Reverse or AllAtOnce',
  };
}

export const rule: Rule = {
  id: 'appset/strategy-type',
  severity: 'error',
  summary: 'an unknown strategy type or deletion order, steps that the type ignores, or RollingSync with no steps',
  consequence: 'The set does not sync in steps: all its Applications sync at once.',
  fix: 'write `type: RollingSync`; the value is case-sensitive',
  upstream: PROGRESSIVE_SYNC,
  yieldsTo: ['source/uncompiled'],
  examples: () => [
    brokenSet('type: RollingSync', 'type: Rollingsync'),
    brokenSet('  strategy:\n', '  strategy:\n    deletionOrder: Backwards\n'),
  ],
  nearMisses: () => [
    {
      why: 'Unlike `type`, `deletionOrder` is not case-sensitive.',
      files: setFiles({ from: '  strategy:\n', to: '  strategy:\n    deletionOrder: reverse\n' }),
    },
  ],
  *check(repository) {
    for (const manifest of repository.objects(APPLICATION_SET)) {
      yield* wrongType(repository, manifest);
      yield* unknownDeletionOrder(manifest);
    }
  },
};
