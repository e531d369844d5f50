import { source } from './manifests';

const destination = { server: 'https://kubernetes.default.svc', namespace: 'web' };
const hook = { kind: 'Job', name: 'smoke', syncPhase: 'PostSync', hookType: 'PostSync' };

/** A child that is Synced and Healthy at the revision `good`, and whose last sync ended with `result`. */
function failed(result, { phase = 'Failed', sources } = {}) {
  const spec = sources ? { destination, sources } : { destination, source };
  const comparedTo = sources ? { ...spec, source: { repoURL: '' } } : spec;
  const revisions = sources ? { revisions: sources.map(() => 'good') } : { revision: 'good' };
  const syncResult = result && { ...revisions, ...comparedTo, destination: undefined, ...result };
  return {
    spec,
    status: {
      sync: { status: 'Synced', comparedTo, ...revisions },
      health: { status: 'Healthy' },
      operationState: { phase, syncResult },
    },
  };
}

const twoSources = { sources: [source, { ...source, path: 'db' }] };

/** Each row has a description, the Application, and whether its root may continue with the next sync wave. */
export const FAILED_SYNCS = [
  ['of a revision that was reverted', failed({ revision: 'bad' }), true],
  ['with an error, of a revision that was reverted', failed({ revision: 'bad' }, { phase: 'Error' }), true],
  ['of a source that was reverted', failed({ source: { ...source, path: 'typo' } }), true],
  ['of one of several revisions that was reverted', failed({ revisions: ['good', 'bad'] }, twoSources), true],
  ['of one of several sources that was reverted', failed({ sources: [source, source] }, twoSources), true],
  [
    'in a PreSync hook, and was reverted',
    failed({ revision: 'bad', resources: [{ ...hook, syncPhase: 'PreSync', hookPhase: 'Failed', status: 'Synced' }] }),
    true,
  ],
  [
    'in the dry run of a PostSync hook, and was reverted',
    failed({ revision: 'bad', resources: [{ ...hook, hookPhase: 'Failed', status: 'SyncFailed' }] }),
    true,
  ],
  ['of the revision that it has now', failed({}), false],
  ['of the several revisions that it has now', failed({}, twoSources), false],
  ['with no result', failed(undefined), false],
  ['before it knew its revision', failed({ revision: '' }, { phase: 'Error' }), false],
  [
    'in a PostSync hook, before an unrelated commit',
    failed({ revision: 'earlier', resources: [{ ...hook, hookPhase: 'Failed', status: 'Synced' }] }),
    false,
  ],
];
