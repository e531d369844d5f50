import { canonical, dig, digList, digText } from '../../base/data';

/**
 * Whether an Application's last, failed sync no longer counts: it was of other revisions or sources than the
 * Application has now, and did not fail in a PostSync hook. The health check and the wait Job have the same test.
 */
export function isObsoleteFailure(status: unknown): boolean {
  const result = dig(status, 'operationState', 'syncResult');
  const sync = dig(status, 'sync');
  const ranPostSyncHook = digList(result, 'resources').some(
    (resource) =>
      digText(resource, 'syncPhase') === 'PostSync' &&
      digText(resource, 'hookPhase') &&
      digText(resource, 'status') !== 'SyncFailed',
  );
  if (!result || (digText(sync, 'status') === 'Synced' && ranPostSyncHook)) return false;
  const differs = (attempted: unknown, present: unknown): boolean =>
    Boolean(attempted) && canonical(attempted) !== canonical(present);
  const sources = digList(sync, 'comparedTo', 'sources');
  if (sources.length > 0 || digList(result, 'sources').length > 0)
    return differs(dig(result, 'revisions'), dig(sync, 'revisions')) || differs(digList(result, 'sources'), sources);
  const source = digText(result, 'source', 'repoURL') && dig(result, 'source');
  return differs(dig(result, 'revision'), dig(sync, 'revision')) || differs(source, dig(sync, 'comparedTo', 'source'));
}
