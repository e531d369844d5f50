// Helpers for reading what `kubectl get` printed.

import { maskCredentialsInMessage } from '../base/credentials';
import { cached, digList, digText, groupBy, type Path } from '../base/data';
import type { Document } from '../kube/manifest';
import type { Live } from './status';

const byKind = cached(({ documents }: Live) => groupBy(documents, ({ group, kind }) => `${group}/${kind}`));
const byName = cached((documents: readonly Document[]) => groupBy(documents, ({ name }) => name));
const NONE: readonly Document[] = [];

/** The group and name of a kind. */
interface KindName {
  readonly group: string;
  readonly name: string;
}

export function liveObjects(live: Live, { group, name }: KindName): readonly Document[] {
  return byKind(live).get(`${group}/${name}`) ?? NONE;
}

export function liveObjectsNamed(live: Live, kind: KindName, name: string): readonly Document[] {
  return byName(liveObjects(live, kind)).get(name) ?? NONE;
}

/** The time at a path, in milliseconds. */
export function timeAt(value: unknown, ...path: Path): number | undefined {
  return Date.parse(digText(value, ...path) ?? '') || undefined;
}

/** The latest of some times, if any of them is known. */
export function latestOf(times: readonly (number | undefined)[]): number | undefined {
  return times.reduce((latest, time) => (time !== undefined && time > (latest ?? 0) ? time : latest), undefined);
}

/** The condition of an object that has this type and status. */
export function conditionOf(raw: unknown, type: string, status: 'True' | 'False'): unknown {
  return digList(raw, 'status', 'conditions').find(
    (condition) => digText(condition, 'type') === type && digText(condition, 'status') === status,
  );
}

export function isOwnedBy({ raw }: Document, kind: string, name: string): boolean {
  return digList(raw, 'metadata', 'ownerReferences').some(
    (owner) => digText(owner, 'kind') === kind && digText(owner, 'name') === name,
  );
}

const MAX_MESSAGE_LENGTH = 400;
/** An API server that refuses a Secret may repeat its data. */
const SECRET_DATA = /\b(stringData|data)\\*"?\s*:\s*(\{|map\[).*/;

/** A controller's message in quotes and on one line, without credentials. */
export function quoteMessage(message: string | undefined): string {
  const oneLine = (message ?? '').replace(/\s+/g, ' ').trim();
  const text = maskCredentialsInMessage(oneLine.replace(SECRET_DATA, '$1: (hidden)'));
  // A Go error names its cause last, so the middle is left out.
  const half = MAX_MESSAGE_LENGTH / 2;
  return `"${text.length > MAX_MESSAGE_LENGTH ? `${text.slice(0, half)} … ${text.slice(-half)}` : text}"`;
}
