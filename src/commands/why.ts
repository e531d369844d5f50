import { resolve } from 'node:path';
import { inferredEdgesOf } from '../analysis/resources/inferred';
import type { Explanation } from '../analysis/why';
import { explainName } from '../analysis/why';
import type { LiveStatus } from '../analysis/why/blockers';
import { liveStatusOf } from '../analysis/why/blockers';
import { InputError } from '../base/errors';
import { parseOrThrow } from '../kube/parse-file';
import { readText } from '../repository/disk';
import type { Invocation } from '../repository/invocation';
import { workingFolder } from '../repository/invocation';
import type { ReadOptions } from './read';
import { readUnits } from './read';

export interface WhyOptions extends ReadOptions {
  /** The name of a unit, a target or a cluster. */
  readonly name: string;
  /** A file with what `kubectl get` printed, or `-` for stdin. */
  readonly status?: string;
}

function readStatus(file: string, invocation: Invocation): LiveStatus {
  const isStdin = file === '-';
  const name = isStdin ? 'stdin' : file;
  const documents = parseOrThrow(name, readText(isStdin ? 0 : resolve(workingFolder(invocation), file), name));
  // An empty file means that the cluster has no such objects. Empty stdin means that the command before the pipe failed.
  if (documents.some(({ kind }) => !kind) || (isStdin && documents.length === 0))
    throw new InputError(
      `${name} contains no Kubernetes objects. Pass the output of \`kubectl get applications,applicationsets,bundledeployments -A -o yaml\`.`,
    );
  return liveStatusOf(documents);
}

/** For each unit or target that has the name: what it waits for, and what waits for it. */
export function why(options: WhyOptions): Explanation[] {
  const { units, graph, repository } = readUnits(options);
  const live = options.status === undefined ? undefined : readStatus(options.status, options);
  return explainName(options.name, units, graph, live, () => inferredEdgesOf(repository));
}
