// Stands in for `kubectl get applications -o json` in the examples of the manual, which have no cluster.

/** The time at which every example runs. */
export const NOW = '2027-01-05T09:30:00Z';
const LAST_SYNC = '2027-01-05T09:05:00Z';

function withStatus(application, isDegraded) {
  const { source } = application.spec;
  const revision = source.targetRevision;
  const health = isDegraded
    ? { status: 'Degraded', message: `Deployment "${source.chart}" exceeded its progress deadline` }
    : { status: 'Healthy' };
  const status = {
    reconciledAt: NOW,
    health: { status: health.status, lastTransitionTime: LAST_SYNC },
    sync: { status: 'Synced', revision: source.chart ? revision : '0'.repeat(40), comparedTo: { source } },
    resources: [{ kind: 'Deployment', name: source.chart, status: 'Synced', health }],
  };
  return { ...application, status };
}

/** A status in which every Application of `waves expand` has synced, and all but the one named `degraded` are healthy. */
export function statusOf(expansion, degraded) {
  const applications = JSON.parse(expansion).applicationSets.flatMap((set) => set.applications);
  const items = applications.map((application) => withStatus(application, application.metadata.name === degraded));
  return JSON.stringify({ apiVersion: 'v1', kind: 'List', items });
}
