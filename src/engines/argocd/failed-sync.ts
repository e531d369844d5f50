import { canonical, dig, digList, digText } from '../../base/data';

/** Whether a sync got as far as running a PostSync hook. */
function ranPostSyncHook(syncResult: unknown): boolean {
  return digList(syncResult, 'resources').some(
    (resource) =>
      digText(resource, 'syncPhase') === 'PostSync' &&
      digText(resource, 'hookPhase') &&
      digText(resource, 'status') !== 'SyncFailed',
  );
}

/** Whether the failed sync recorded a value, and the Application has another one now. */
function hasChanged(attempted: unknown, current: unknown): boolean {
  return Boolean(attempted) && canonical(attempted) !== canonical(current);
}

/**
 * Whether an Application's last, failed sync no longer counts: it was of other revisions or sources than the
 * Application has now, and did not fail in a PostSync hook. The health check and the wait Job have the same test.
 */
export function isObsoleteFailure(status: unknown): boolean {
  const result = dig(status, 'operationState', 'syncResult');
  const sync = dig(status, 'sync');
  if (!result || (digText(sync, 'status') === 'Synced' && ranPostSyncHook(result))) return false;

  const attemptedSources = digList(result, 'sources');
  const currentSources = digList(sync, 'comparedTo', 'sources');
  if (attemptedSources.length > 0 || currentSources.length > 0)
    return hasChanged(dig(result, 'revisions'), dig(sync, 'revisions')) || hasChanged(attemptedSources, currentSources);

  const attemptedSource = digText(result, 'source', 'repoURL') ? dig(result, 'source') : undefined;
  return (
    hasChanged(dig(result, 'revision'), dig(sync, 'revision')) ||
    hasChanged(attemptedSource, dig(sync, 'comparedTo', 'source'))
  );
}
