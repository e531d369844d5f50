import { cached, dig, digList, digText, groupBy, sortedBy, toList } from '../../base/data';
import { shellWord } from '../../base/text';
import type { Document } from '../../kube/manifest';
import { sharesNamespace } from '../../model/inventory';
import { conditionOf, liveObjects, liveObjectsNamed, quoteMessage, timeAt } from '../../model/live';
import type { Cause, CauseReader, Live, StatusReader, UnitName } from '../../model/status';
import { FLEET_GROUP } from './kinds';

const kindNamed = (name: string): { group: string; name: string } => ({ group: FLEET_GROUP, name });

export function fleetLabel({ raw }: Document, name: string): string | undefined {
  return digText(raw, 'metadata', 'labels', `${FLEET_GROUP}/${name}`);
}

const deploymentsByBundle = cached((live: Live) =>
  groupBy(liveObjects(live, kindNamed('BundleDeployment')), (one) => fleetLabel(one, 'bundle-name') ?? one.name),
);
const deploymentsByCluster = cached((deployments: readonly Document[]) =>
  groupBy(deployments, (one) => fleetLabel(one, 'cluster')),
);

const isInWorkspace = (deployment: Document, { namespace }: UnitName): boolean =>
  sharesNamespace(fleetLabel(deployment, 'bundle-namespace'), namespace);

export function deploymentsOf(live: Live, bundle: UnitName): Document[] {
  return (deploymentsByBundle(live).get(bundle.name) ?? []).filter((one) => isInWorkspace(one, bundle));
}

export function findDeployment(live: Live, bundle: UnitName, cluster: string): Document | undefined {
  const deployments = deploymentsByBundle(live).get(bundle.name);
  return (
    deployments &&
    deploymentsByCluster(deployments)
      .get(cluster)
      ?.find((one) => isInWorkspace(one, bundle))
  );
}

/** The state that Fleet shows for a BundleDeployment. */
export function stateOf({ raw }: Document): string {
  const wantedId = digText(raw, 'spec', 'deploymentID');
  const stagedId = digText(raw, 'spec', 'stagedDeploymentID');
  const appliedId = digText(raw, 'status', 'appliedDeploymentID');
  if (appliedId !== wantedId) return conditionOf(raw, 'Deployed', 'False') ? 'ErrApplied' : 'WaitApplied';
  if (dig(raw, 'status', 'ready') !== true) return 'NotReady';
  if (stagedId !== undefined && wantedId !== stagedId) return 'OutOfSync';
  return dig(raw, 'status', 'nonModified') === true ? 'Ready' : 'Modified';
}

export const isReady = (state: string): boolean => state === 'Ready' || state === 'Modified';

function describeCommand(kind: string, { name, namespace }: Document): string {
  return `kubectl describe ${kind} ${shellWord(name)}${namespace ? ` -n ${shellWord(namespace)}` : ''}`;
}

function falseCondition({ raw }: Document, types: readonly string[]): unknown {
  return types.map((type) => conditionOf(raw, type, 'False')).find((condition) => digText(condition, 'message'));
}

const timeOf = (condition: unknown): number | undefined =>
  timeAt(condition, 'lastTransitionTime') ?? timeAt(condition, 'lastUpdateTime');

/** Names the Schedule that opens first, if the status has the Schedules. */
function closedWindow(deployment: Document, cluster: string, live: Live): Omit<Cause, 'subject'> {
  const nextStartOf = ({ raw }: Document): string => digText(raw, 'status', 'nextStartTime') ?? '';
  const matching = liveObjects(live, kindNamed('Schedule')).filter(
    (one) =>
      isInWorkspace(deployment, one) &&
      nextStartOf(one) &&
      digList(one.raw, 'status', 'matchingClusters').includes(cluster),
  );
  const [first] = sortedBy(matching, nextStartOf);
  const message = 'has not applied the release (WaitApplied), because it is outside the window of its Schedule';
  if (!first) return { message, next: 'kubectl get schedules.fleet.cattle.io -A' };
  return {
    message: `${message} ${first.name}, which opens at ${nextStartOf(first)}`,
    next: describeCommand('schedules.fleet.cattle.io', first),
  };
}

/** For a deployment that has started, and that its agent has said nothing about. */
function whyNotApplied(deployment: Document, cluster: string, live: Live): Omit<Cause, 'subject'> {
  const next = describeCommand('bundledeployment', deployment);
  if (dig(deployment.raw, 'spec', 'offSchedule')) return closedWindow(deployment, cluster, live);
  const [object] = liveObjectsNamed(live, kindNamed('Cluster'), cluster);
  const since = timeAt(object?.raw, 'status', 'agent', 'lastSeen');
  if (since === undefined)
    return { message: 'has not applied the release (WaitApplied), and its agent may be offline', next };
  return {
    message: 'has not applied the release (WaitApplied), and its agent has not been seen',
    since,
    next: describeCommand('clusters.fleet.cattle.io', object),
  };
}

export function deploymentCauses(deployment: Document, live: Live): Cause[] {
  const state = stateOf(deployment);
  if (isReady(state) || state === 'OutOfSync') return [];
  const subject = fleetLabel(deployment, 'cluster') ?? deployment.name;
  // Until the agent applies a release, the Ready condition describes the one before it.
  const condition = falseCondition(
    deployment,
    state === 'NotReady' ? ['Installed', 'Deployed', 'Ready'] : ['Installed', 'Deployed'],
  );
  if (!condition && state === 'WaitApplied') return [{ subject, ...whyNotApplied(deployment, subject, live) }];
  const [resource] = digList(deployment.raw, 'status', 'nonReadyStatus');
  const ofResource =
    resource &&
    `${digText(resource, 'kind')} ${digText(resource, 'name')}: ${digList(resource, 'summary', 'message').join('; ')}`;
  const detail = digText(condition, 'message') ?? (ofResource as string | undefined);
  return [
    {
      subject,
      message: detail ? `is ${state}: ${quoteMessage(detail)}` : `is ${state}`,
      since: timeOf(condition),
      isTransient: state === 'NotReady',
      next: describeCommand('bundledeployment', deployment),
    },
  ];
}

export function readBundleStatus(live: Live): StatusReader {
  return (bundle, cluster) => {
    const deployment = findDeployment(live, bundle, cluster);
    if (!deployment) return undefined;
    const state = stateOf(deployment);
    const isDone = isReady(state);
    // A cluster whose partition has not been reached is Ready on its old version.
    return {
      state,
      isDone,
      mayBeOutdated: true,
      isInFlight: !isDone && state !== 'OutOfSync',
      causes: () => deploymentCauses(deployment, live),
    };
  };
}

/** A HelmOp that Fleet rejects, or whose repository it cannot read, gives its bundle no new version. */
function helmOpCauses(helmOp: Document): Cause[] {
  return toList(falseCondition(helmOp, ['Accepted', 'Polled'])).map((condition) => ({
    subject: `the HelmOp ${helmOp.name}`,
    message: `gets no new chart: ${quoteMessage(digText(condition, 'message'))}`,
    since: timeOf(condition),
    next: describeCommand('helmop', helmOp),
  }));
}

/** A GitRepo that Fleet cannot read or scan gives none of its bundles a new version. */
export function readBundleCauses(live: Live): CauseReader {
  return (bundle) => {
    const helmOps = liveObjectsNamed(live, kindNamed('HelmOp'), bundle.name);
    const helmOp = helmOps.find(({ namespace }) => sharesNamespace(namespace, bundle.namespace));
    if (helmOp) return helmOpCauses(helmOp);
    const [deployment] = deploymentsOf(live, bundle);
    const repos = liveObjectsNamed(
      live,
      kindNamed('GitRepo'),
      (deployment && fleetLabel(deployment, 'repo-name')) ?? '',
    );
    const repo = repos.find(({ namespace }) => sharesNamespace(namespace, bundle.namespace));
    const failure =
      repo && (conditionOf(repo.raw, 'Stalled', 'True') ?? falseCondition(repo, ['Accepted', 'GitPolling']));
    return (
      repo &&
      toList(failure).map((condition) => ({
        subject: `the GitRepo ${repo.name}`,
        message: `reads no new commit: ${quoteMessage(digText(condition, 'message'))}`,
        since: timeOf(condition),
        next: describeCommand('gitrepo', repo),
      }))
    );
  };
}
