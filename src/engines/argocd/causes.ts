// Why an Application or a set does not go on, in Argo CD's own words.

import { dig, digList, digText, toList } from '../../base/data';
import { quote, shellWord } from '../../base/text';
import type { Document } from '../../kube/manifest';
import { conditionOf, liveObjects, quoteMessage, timeAt } from '../../model/live';
import type { Cause, Live } from '../../model/status';
import { APPLICATION } from './kinds';
import { errorConditionsOf, findLive, revisionsIn, stateOf } from './live-application';
import { blockingWindow } from './sync-windows';

/** A cause before it has its subject. */
type Reason = Omit<Cause, 'subject'>;

/** A command of the `argocd` CLI for one Application. Outside Argo CD's own namespace, its name needs the namespace. */
export function appCommand(verb: string, { name, namespace, raw }: Document, flags = ''): string {
  const home = digText(raw, 'status', 'controllerNamespace') ?? namespace;
  return `argocd app ${verb} ${shellWord(home === namespace ? name : `${namespace}/${name}`)} ${flags}`.trim();
}

const shortCommits = (revisions: readonly string[]): string =>
  revisions.map((revision) => revision.replace(/^([0-9a-f]{7})[0-9a-f]{33,}$/, '$1')).join(', ');

const resourceText = (resource: unknown): string => `${digText(resource, 'kind')} ${digText(resource, 'name')}`;

function resultsOf({ raw }: Document): unknown[] {
  return digList(raw, 'status', 'operationState', 'syncResult', 'resources');
}

function hasFailed(result: unknown): boolean {
  return digText(result, 'status') === 'SyncFailed' || /^(Failed|Error)$/.test(digText(result, 'hookPhase') ?? '');
}

/** The first resource at which the last sync, or its last attempt, failed. */
function failedResourceText(application: Document): string {
  const failed = resultsOf(application).find(hasFailed);
  if (!failed) return '';
  const message = digText(failed, 'message') ?? '';
  // For a resource that was applied and then became unhealthy, the message is only what kubectl printed.
  const saysWhy = message !== '' && !/ (created|configured|unchanged|serverside-applied)$/.test(message);
  return `; it failed at ${resourceText(failed)}${saysWhy ? `: ${quoteMessage(message)}` : ''}`;
}

/** A `SyncError` only repeats the failed operation. */
function conditionReasons(application: Document): Reason[] {
  const { hasFailedSync } = stateOf(application.raw);
  return errorConditionsOf(application.raw)
    .filter((condition) => !hasFailedSync || digText(condition, 'type') !== 'SyncError')
    .map((condition) => ({
      message: `has the condition ${digText(condition, 'type')}: ${quoteMessage(digText(condition, 'message'))}`,
      since: timeAt(condition, 'lastTransitionTime'),
      next: `correct that, and then ${appCommand('get', application, '--hard-refresh')}`,
    }));
}

function operationReason(application: Document, awaitsChildren: boolean): Reason | undefined {
  const { raw } = application;
  const { phase, isSyncing, hasFailedSync } = stateOf(raw);
  const operation = dig(raw, 'status', 'operationState');
  const message = quoteMessage(digText(operation, 'message')) + failedResourceText(application);
  if (hasFailedSync) {
    return {
      message: `has a sync that ended as ${phase}, and Argo CD does not try the same revision again: ${message}`,
      since: timeAt(operation, 'finishedAt'),
      next: `once the cause is gone, ${appCommand('sync', application)}`,
    };
  }
  if (!isSyncing) return undefined;
  if (!/^(Running|Terminating)$/.test(digText(operation, 'phase') ?? ''))
    return {
      message: 'has a sync that has not begun yet',
      isTransient: true,
      next: appCommand('wait', application, '--operation'),
    };
  const syncing = shortCommits(revisionsIn(dig(operation, 'syncResult') ?? dig(operation, 'operation', 'sync')));
  const wanted = shortCommits(revisionsIn(dig(raw, 'status', 'sync')));
  const since = timeAt(operation, 'startedAt');
  if (syncing && wanted && syncing !== wanted) {
    return {
      message: `is still syncing the old revision ${syncing}, and applies ${wanted} only when that sync has ended: ${message}`,
      since,
      next: appCommand('terminate-op', application),
    };
  }
  const next = awaitsChildren
    ? `if a child needs a fix from Git, merge that, and then ${appCommand('terminate-op', application)}`
    : appCommand('get', application, '--show-operation');
  return { message: `is syncing: ${message}`, since, isTransient: !resultsOf(application).some(hasFailed), next };
}

const ROLLOUT = { group: APPLICATION.group, name: 'Rollout' };

/** Argo CD 3 leaves the health of resources out of an Application, but the status may have its Rollout, which quotes a failed analysis. */
function stoppedRolloutText({ raw }: Document, live: Live): string | undefined {
  const resources = digList(raw, 'status', 'resources').filter((one) => digText(one, 'kind') === ROLLOUT.name);
  const isOwn = ({ name, namespace }: Document): boolean =>
    resources.some((one) => digText(one, 'name') === name && digText(one, 'namespace') === namespace);
  const rollout = liveObjects(live, ROLLOUT).find((one) => isOwn(one) && digText(one.raw, 'status', 'message'));
  return rollout && `${rollout.subject} says ${quoteMessage(digText(rollout.raw, 'status', 'message'))}`;
}

function healthReason(application: Document, live: Live): Reason | undefined {
  const { raw } = application;
  const { health, sync } = stateOf(raw);
  // What has not been synced is expected to be missing.
  if (health === 'Healthy' || health === 'Unknown' || (health === 'Missing' && sync !== 'Synced')) return undefined;
  const resource = digList(raw, 'status', 'resources').find((one) => digText(one, 'health', 'status') === health);
  const resourceMessage = digText(resource, 'health', 'message');
  const ownMessage = digText(raw, 'status', 'health', 'message');
  const detail = resource
    ? resourceText(resource) + (resourceMessage ? ` says ${quoteMessage(resourceMessage)}` : '')
    : (stoppedRolloutText(application, live) ?? (ownMessage && quoteMessage(ownMessage)));
  return {
    message: detail ? `is ${health}: ${detail}` : `is ${health}`,
    since: timeAt(raw, 'status', 'health', 'lastTransitionTime'),
    isTransient: health === 'Progressing',
    next: appCommand('get', application, '--output tree=detailed'),
  };
}

function windowReason(application: Document, live: Live): Reason | undefined {
  const blocking = stateOf(application.raw).sync === 'OutOfSync' ? blockingWindow(application, live) : undefined;
  if (!blocking) return undefined;
  const { project, window, since } = blocking;
  const when = `${quote(window.schedule)} for ${window.duration}${window.timeZone ? ` in ${window.timeZone}` : ''}`;
  const state = window.kind === 'deny' ? `denies syncs now (${when})` : `allows syncs only at other times (${when})`;
  return {
    message: `cannot sync, because a sync window of the project ${project} ${state}`,
    since,
    next: `argocd proj windows list ${shellWord(project)}`,
  };
}

/** The children of a root that its sync waits for, or failed at. */
function awaitedChildren(application: Document, live: Live): Document[] {
  if (stateOf(application.raw).phase === 'Succeeded') return [];
  return resultsOf(application)
    .filter((result) => digText(result, 'kind') === APPLICATION.name && digText(result, 'hookPhase') !== 'Succeeded')
    .flatMap(
      (result) => findLive(live, APPLICATION, digText(result, 'name') ?? '', digText(result, 'namespace')) ?? [],
    );
}

/** Gives the name by which a cause calls a live object. */
export type Namer = (object: Document) => string;

/** What is wrong with an Application, and then with each child that it waits for, at any depth. */
export function applicationCauses(application: Document, live: Live, nameOf: Namer): Cause[] {
  const applications = new Set([application]);
  const causes: Cause[] = [];
  // The loop also visits the children that it adds.
  for (const one of applications) {
    const children = awaitedChildren(one, live);
    const reasons = [
      ...conditionReasons(one),
      windowReason(one, live),
      operationReason(one, children.length > 0),
      // The health of a root only repeats that of its children.
      children.length > 0 ? undefined : healthReason(one, live),
    ];
    for (const reason of reasons) if (reason) causes.push({ subject: nameOf(one), ...reason });
    for (const child of children) applications.add(child);
  }
  return causes;
}

/** For an Application that is OutOfSync, with no sync to come. `why` completes the sentence. */
export function unsyncedCause(application: Document, subject: string, why: string): Cause {
  const { raw } = application;
  const resources = digList(raw, 'status', 'resources').filter((one) => digText(one, 'status') === 'OutOfSync');
  const needsPruning = resources.length > 0 && resources.every((one) => dig(one, 'requiresPruning'));
  return {
    subject,
    message: `is OutOfSync, ${needsPruning ? `because ${resourceText(resources[0])} waits to be pruned` : why}`,
    since: timeAt(raw, 'status', 'operationState', 'finishedAt'),
    next: appCommand('sync', application, needsPruning ? '--prune' : ''),
  };
}

export function setCauses(set: Document, subject = set.name): Cause[] {
  return toList(conditionOf(set.raw, 'ErrorOccurred', 'True')).map((condition) => ({
    subject,
    message: `updates no Application, because of this error: ${quoteMessage(digText(condition, 'message'))}`,
    since: timeAt(condition, 'lastTransitionTime'),
    next: `waves expand --only ${shellWord(set.name)}`,
  }));
}
