import { at } from '../../../base/position';
import { quote } from '../../../base/text';
import type { Manifest } from '../../../kube/manifest';
import { type Proposal, replacement, rolloutEffect } from '../../../model/autofix';
import type { Report } from '../../../model/finding';
import { onlyMatch } from '../../../model/misspelling';
import type { Repository } from '../../../model/repository';
import type { Rule } from '../../../model/rule';
import { brokenSet } from '../../samples';
import { APPLICATION_SET } from '../kinds';
import type { ApplicationSetManifest } from '../types/application-set';
import { STRATEGY_FIELD, setFiles } from './samples';
import { PROGRESSIVE_SYNC } from './upstream';

const KNOWN_TYPES = ['', 'AllAtOnce', 'RollingSync'];
/** In lower case, because the controller ignores the case of this field. */
const KNOWN_DELETION_ORDERS = ['reverse', 'allatonce'];

const TYPE_PATH = ['spec', 'strategy', 'type'];
const STARTS_ROLLING = rolloutEffect(
  'RollingSync now starts every sync, step by step, even of Applications that have no automated sync',
);
const DROP_STRATEGY: Proposal = {
  summary: 'remove `strategy`, which has no steps',
  effect: 'the Applications still sync all at once, so add steps if you meant to have some',
  edits: [{ type: 'remove', path: ['spec', 'strategy'] }],
};

function* wrongType(repository: Repository, manifest: Manifest<ApplicationSetManifest>): Iterable<Report> {
  const { document, value, faults } = manifest;
  const { type = '', rollingSync, deletionOrder } = value.spec.strategy ?? {};
  const site = at(document, ...TYPE_PATH);
  const hasSteps = Boolean(rollingSync?.steps?.length);
  if (!KNOWN_TYPES.includes(type)) {
    const meant = onlyMatch(type, ['AllAtOnce', 'RollingSync']);
    yield {
      site,
      message: `${document.subject} has the strategy type ${quote(type)}, which Argo CD does not know`,
      autofix: replacement(TYPE_PATH, meant, meant === 'RollingSync' && hasSteps ? STARTS_ROLLING : {}),
    };
    return;
  }
  // The type or the steps may only seem to be missing, because a field is misspelt or a patch will add them.
  const hasSchemaFault = faults.some(({ path }) => path[1] === 'strategy' && path.length <= 4);
  if (hasSchemaFault || repository.isUnfinished(document)) return;
  if (type !== 'RollingSync' && hasSteps) {
    const reason = type ? `its strategy type is ${type}` : 'its strategy has no type';
    yield {
      site,
      message: `the steps of ${document.subject} are ignored, because ${reason}`,
      autofix: replacement(TYPE_PATH, type ? undefined : 'RollingSync', {
        summary: 'add `type: RollingSync`',
        ...STARTS_ROLLING,
      }),
    };
  }
  if (type === 'RollingSync' && !hasSteps)
    yield {
      site,
      message: `${document.subject} uses RollingSync, but has no steps`,
      consequence: 'The set does not sync in steps, and the controller rewrites its status in an endless loop.',
      fix: 'add `rollingSync.steps`, or remove `strategy`',
      autofix: deletionOrder ? undefined : DROP_STRATEGY,
    };
}

function* unknownDeletionOrder({ document, value }: Manifest<ApplicationSetManifest>): Iterable<Report> {
  const deletionOrder = value.spec.strategy?.deletionOrder;
  if (!deletionOrder || KNOWN_DELETION_ORDERS.includes(deletionOrder.toLowerCase())) return;
  const site = at(document, 'spec', 'strategy', 'deletionOrder');
  const meant = onlyMatch(deletionOrder, ['Reverse', 'AllAtOnce']);
  const effect = meant === 'Reverse' ? 'if the set is deleted, its last step now goes first' : undefined;
  yield {
    site,
    message: `${document.subject} has the deletionOrder ${quote(deletionOrder)}, which Argo CD does not know`,
    consequence: 'Its Applications are deleted all at once.',
    fix: 'write Reverse or AllAtOnce',
    autofix: replacement(site.path, meant, { effect }),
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
  autofix: {
    description:
      'It corrects a misspelt type or deletion order, adds a missing `type: RollingSync` above steps, and removes a RollingSync strategy that has no steps. It leaves `type: AllAtOnce` beside steps, because either may be the mistake.',
    examples: () => [
      brokenSet('type: RollingSync', 'type: Rollingsync'),
      {
        files: setFiles({ from: '    type: RollingSync\n', to: '' }),
        repair: ['  strategy:\n', '  strategy:\n    type: RollingSync\n'],
      },
      {
        files: setFiles({ from: '  strategy:\n', to: '  strategy:\n    deletionOrder: Reversed\n' }),
        repair: ['Reversed', 'Reverse'],
      },
      {
        files: setFiles({ from: STRATEGY_FIELD, to: '  strategy: { type: RollingSync }\n' }),
        repair: ['  strategy: { type: RollingSync }\n', ''],
      },
    ],
  },
  *check(repository) {
    for (const manifest of repository.objects(APPLICATION_SET)) {
      yield* wrongType(repository, manifest);
      yield* unknownDeletionOrder(manifest);
    }
  },
};
