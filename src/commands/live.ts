// Reads the live status that a command is given.

import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Circumstances } from '../analysis/releases/outcome';
import { once } from '../base/data';
import { decodeText } from '../base/decode';
import { parseDuration } from '../base/duration';
import { InputError } from '../base/errors';
import { LIMITS } from '../base/limits';
import { quote } from '../base/text';
import { parseStatus } from '../kube/parse-status';
import type { Live } from '../model/status';
import { reasonOf } from '../repository/disk';
import { type Invocation, workingFolder } from '../repository/invocation';
import type { IndexedRepository } from '../repository/repository';
import { SourceHistory } from '../repository/source-history';

export interface LiveOptions extends Invocation {
  /** A duration such as `15m`. */
  readonly maxAge?: string;
}

/** Argo CD looks at each Application every three minutes, unless it is set up otherwise. */
const DEFAULT_MAX_AGE = '15m';

export const KUBECTL_ADVICE =
  'Pass the output of `kubectl get applications,applicationsets,bundledeployments -A -o json`.';

/** The present time in milliseconds. WAVES_NOW replaces it, to replay an old status. */
export function currentTime(): number {
  const given = process.env.WAVES_NOW;
  const time = given ? Date.parse(given) : Date.now();
  if (Number.isNaN(time))
    throw new InputError(`WAVES_NOW is ${quote(given)}, which is not a time such as 2027-01-05T09:30:00Z`);
  return time;
}

function readSaved(path: string | 0, name: string): { text: string; savedAt?: number } {
  const tooLarge = new InputError(
    `${name} is larger than the limit of ${LIMITS.statusBytes / 1024 / 1024} MiB for a status. Select fewer objects with kubectl, and name their units.`,
  );
  try {
    const stats = path === 0 ? undefined : statSync(path);
    if ((stats?.size ?? 0) > LIMITS.statusBytes) throw tooLarge;
    const bytes = readFileSync(path);
    if (bytes.length > LIMITS.statusBytes) throw tooLarge;
    return { text: decodeText(bytes), savedAt: stats?.isFile() ? stats.mtimeMs : undefined };
  } catch (error) {
    throw error instanceof InputError ? error : new InputError(`cannot read ${name}: ${reasonOf(error)}`);
  }
}

/** What a status says, apart from the objects of the repository. It is undefined if the command was given none. */
export function readLive(options: LiveOptions): Omit<Live, 'declared'> | undefined {
  const { status, maxAge = DEFAULT_MAX_AGE } = options;
  const seconds = parseDuration(maxAge);
  if (!seconds || seconds < 0)
    throw new InputError(`the maximum age ${quote(maxAge)} is not a duration such as 15m or 2h`);
  if (status === undefined) return undefined;
  const name = status === '-' ? 'stdin' : status;
  const { text, savedAt } = readSaved(status === '-' ? 0 : resolve(workingFolder(options), status), name);
  const documents = parseStatus(name, text);
  if (documents.some(({ kind }) => !kind))
    throw new InputError(`${name} contains no Kubernetes objects. ${KUBECTL_ADVICE}`);
  const now = currentTime();
  return { documents, now, savedAt: savedAt ?? now, maxAge: seconds * 1000 };
}

/** For the commands that only report. An empty file means that there are no such objects, but empty stdin that kubectl failed. */
export function readLiveToReport(options: LiveOptions): Omit<Live, 'declared'> | undefined {
  const live = readLive(options);
  if (options.status === '-' && live?.documents.length === 0)
    throw new InputError(`stdin contains no Kubernetes objects. ${KUBECTL_ADVICE}`);
  return live;
}

export function circumstancesOf(
  repository: IndexedRepository,
  live: Omit<Live, 'declared'> | undefined,
  options: Invocation & { readonly revision?: string },
  committedOf: Circumstances['committedOf'] = (unit) => unit,
): Circumstances {
  return {
    now: live?.now ?? currentTime(),
    live: live && { ...live, declared: once(() => repository.deployed()) },
    history: new SourceHistory(repository, options),
    revision: options.revision,
    committedOf,
    outputOf: ({ file }) => repository.outputOf(file)?.folder,
  };
}
