import { digText } from '../../../base/data';
import type { Document } from '../../../kube/manifest';
import type { Order } from '../../../model/rendering';
import type { Repository } from '../../../model/repository';
import { isAwaitedSet } from '../awaited-sets';
import { applicationHealth } from '../installation';
import { APPLICATION, APPLICATION_SET } from '../kinds';
import { compareTurns, turnOf } from '../sync-order';
import type { ApplicationSpec } from '../types/application';

const SKIP_DRY_RUN = 'SkipDryRunOnMissingResource=true';

/** Whether the next sync wave certainly waits until a resource works. */
function isAwaited(repository: Repository, resource: Document): boolean {
  if (APPLICATION_SET.has(resource)) return isAwaitedSet(repository, resource);
  if (!APPLICATION.has(resource)) return true;
  const { isOn, ignoresSyncStatus } = applicationHealth(repository);
  return isOn === true && !ignoresSyncStatus;
}

/** `lacksKind` says that the consumer's own kind is not served until the provider, a child Application, has synced. */
export function orderInSync(
  repository: Repository,
  spec: ApplicationSpec,
  provider: Document,
  consumer: Document,
  lacksKind: boolean,
): Order {
  const [provided, needed] = [provider, consumer].map((document) => turnOf({ document }));
  if (!provided || !needed) return 'together';
  const ownOptions = digText(consumer.raw, 'metadata', 'annotations', 'argocd.argoproj.io/sync-options') ?? '';
  const skipsDryRun = [ownOptions, ...(spec.syncPolicy?.syncOptions ?? [])].some((options) =>
    options.includes(SKIP_DRY_RUN),
  );
  // A kind that the cluster does not serve fails the sync before its first wave.
  if (lacksKind && !skipsDryRun) return 'never';
  const difference = compareTurns(provided, needed);
  if (difference <= 0) return difference < 0 ? 'before' : 'together';
  return isAwaited(repository, consumer) ? 'never' : 'after';
}
