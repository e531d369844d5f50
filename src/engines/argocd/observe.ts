// Whether an Application runs what Git gives it, and is healthy on that.

import {
  cached,
  canonical,
  dig,
  digList,
  digText,
  isData,
  mapValues,
  remember,
  toList,
  unlessEmpty,
} from '../../base/data';
import { quote, withoutFinalSlash } from '../../base/text';
import type { Document } from '../../kube/manifest';
import { sharesNamespace } from '../../model/inventory';
import { latestOf, liveObjectsNamed, timeAt } from '../../model/live';
import { isResolvedRevision } from '../../model/release-tracks';
import type { Observation } from '../../model/releasing';
import type { Live } from '../../model/status';
import { appCommand } from './causes';
import { RELEASE_ANNOTATION } from './frozen-source';
import { APPLICATION, APPLICATION_SET } from './kinds';
import { errorConditionsOf, revisionsIn, stateOf } from './live-application';
import { causesOf } from './status';
import type { ApplicationSpec } from './types/application';

/** The controller leaves out empty fields, or writes them, as it likes. In Helm values it drops only a null. */
function withoutEmpty(value: unknown, isHelmValue = false): unknown {
  if (Array.isArray(value)) {
    const items = value.map((item) => withoutEmpty(item, isHelmValue));
    return isHelmValue ? items : unlessEmpty(items);
  }
  if (!isData(value)) return isHelmValue ? (value ?? undefined) : value || undefined;
  return mapValues(value, (item, key) => {
    const inner = withoutEmpty(item, isHelmValue || key === 'valuesObject');
    return !isHelmValue && isData(inner) ? unlessEmpty(inner) : inner;
  });
}

/** The `sources` of a spec or a comparison, or else its one `source`. */
export function sourceListOf(holder: unknown): readonly unknown[] {
  const several = digList(holder, 'sources');
  return several.length > 0 ? several : toList(dig(holder, 'source'));
}

/** Equal text means the same sources. */
export function sourcesText(sources: readonly unknown[]): string {
  return canonical(withoutEmpty(sources));
}

/** What Git says about one Application. */
export interface Expectation {
  readonly name: string;
  readonly namespace?: string;
  /** The name of its set. */
  readonly set: string;
  /** It is absent if the manifests do not give the Application, because the inventory lacks its cluster. */
  readonly spec?: ApplicationSpec;
  /** Such an Application is judged by the release that its annotation names, if it should have one. */
  readonly release?: string;
}

/** Why an Application with the right name is not the one that Git describes. */
function whyForeign({ raw, namespace }: Document, expected: Expectation): string | undefined {
  if (!sharesNamespace(namespace, expected.namespace)) return `in the namespace ${namespace}`;
  const owner = digList(raw, 'metadata', 'ownerReferences').find(
    (one) => digText(one, 'kind') === APPLICATION_SET.name,
  );
  if (owner && digText(owner, 'name') !== expected.set) return `of the set ${digText(owner, 'name')}`;
  for (const field of ['server', 'name'] as const) {
    const wanted = withoutFinalSlash(expected.spec?.destination?.[field] ?? '');
    const found = withoutFinalSlash(digText(raw, 'spec', 'destination', field) ?? '');
    if (wanted && found && wanted !== found) return `for the cluster ${quote(found)}, not ${quote(wanted)}`;
  }
  return undefined;
}

const COMMIT = /^[0-9a-f]{40}([0-9a-f]{24})?$/;

/** Whether a source that names a commit or a chart version was compared at that very one. */
function isAtItsRevision(source: unknown, resolved = ''): boolean {
  const written = digText(source, 'targetRevision') ?? '';
  if (COMMIT.test(written)) return resolved === written;
  const isExactChart = digText(source, 'chart') && /^v?\d+\.\d+\.\d+$/.test(written);
  return !isExactChart || resolved.replace(/^v/, '') === written.replace(/^v/, '');
}

const textsByJson = cached((_live: Live) => new Map<string, string>());

/** `sourcesText` for a spec or a comparison. The Applications in one status have few distinct sources. */
function sourcesTextOf(holder: unknown, live: Live): string {
  const sources = sourceListOf(holder);
  return remember(textsByJson(live), JSON.stringify(sources), () => sourcesText(sources));
}

function hasExpectedSources({ raw }: Document, { spec, release }: Expectation, liveText: string, live: Live): boolean {
  if (spec) return liveText === sourcesTextOf(spec, live);
  return release === undefined || digText(raw, 'metadata', 'annotations', RELEASE_ANNOTATION) === release;
}

function observeOwn(application: Document, expected: Expectation, live: Live): Observation {
  const { raw } = application;
  const status = dig(raw, 'status');
  const reconciledAt = timeAt(status, 'reconciledAt');
  if (reconciledAt !== undefined && live.now - reconciledAt > live.maxAge)
    return { state: 'stale', summary: 'stale', since: reconciledAt };
  const sources = sourceListOf(dig(raw, 'spec'));
  const liveText = sourcesTextOf(dig(raw, 'spec'), live);
  if (!hasExpectedSources(application, expected, liveText, live))
    return { state: 'updating', summary: 'its source is not yet what Git says', isUnapplied: true };

  const causes: Observation['causes'] = () => causesOf(application, live);
  const { sync, health, isSyncing, hasFailedSync, text } = stateOf(raw);
  const resolved = revisionsIn(dig(status, 'sync'));
  const isCompared = sourcesTextOf(dig(status, 'sync', 'comparedTo'), live) === liveText;
  const seenAt = Math.min(reconciledAt ?? live.now, live.now);
  if (isCompared && sync === 'Unknown' && errorConditionsOf(raw).length > 0)
    return { state: 'failed', summary: text, causes, seenAt };
  if (!isCompared || !sources.every((source, index) => isAtItsRevision(source, resolved[index])))
    return { state: 'updating', summary: 'not yet compared with its new source', causes };

  // Where Argo CD cannot resolve a revision, it repeats it.
  const isResolved = resolved.length === sources.length && resolved.every(isResolvedRevision);
  const isSettled = sync === 'Synced' && !isSyncing;
  const facts = { summary: text, causes, isSettled, revisions: isResolved ? resolved : undefined };
  if (hasFailedSync || (isSettled && health === 'Degraded')) return { ...facts, state: 'failed', seenAt };
  if (!isSettled || health !== 'Healthy') return { ...facts, state: 'updating' };
  const since = latestOf([
    timeAt(status, 'health', 'lastTransitionTime'),
    timeAt(status, 'operationState', 'finishedAt'),
  ]);
  return { ...facts, state: 'healthy', since, seenAt };
}

/**
 * Synced and Healthy alone is often the verdict on the previous release. So the Application must also have the right
 * sources, have been compared with those at their revisions, and have no sync that is running or has failed.
 */
export function observeApplication(expected: Expectation, live: Live): Observation {
  const named = liveObjectsNamed(live, APPLICATION, expected.name);
  const own = named.find((document) => !whyForeign(document, expected));
  if (own) {
    const observation = observeOwn(own, expected, live);
    const isSyncing = observation.state !== 'healthy' && stateOf(own.raw).isSyncing;
    return isSyncing ? { ...observation, stopCommand: appCommand('terminate-op', own) } : observation;
  }
  if (named.length === 0) return { state: 'missing', summary: 'not in the status' };
  return { state: 'other-installation', summary: `the status has one ${whyForeign(named[0], expected)}` };
}
