import { resolve } from 'node:path';
import { gitTopLevel, realPath } from './disk';

/** Where a command runs, and the flags that all commands share. Paths are relative to `cwd`. */
export interface Invocation {
  /** @default the current folder */
  readonly cwd?: string;
  /** A file that lists the clusters. */
  readonly inventory?: string;
  /** Local copies of the repositories that manifests name, by URL. */
  readonly repos?: Readonly<Record<string, string>>;
  /** True makes a missing helm or kustomize an error, and false turns rendering off. */
  readonly render?: boolean;
  /** A file with what `kubectl get` printed, or `-` for stdin. It is never read as a part of the repository. */
  readonly status?: string;
  /** Content to read in place of what some files have on disk, by their absolute paths with links followed. */
  readonly editedFiles?: ReadonlyMap<string, Uint8Array>;
}

export function workingFolder({ cwd = '.' }: Invocation): string {
  return realPath(resolve(cwd));
}

/** The absolute path of the file with the live status, with links followed. */
export function statusPath(invocation: Invocation): string | undefined {
  const { status } = invocation;
  return status === undefined || status === '-' ? undefined : realPath(resolve(workingFolder(invocation), status));
}

/** The root of the Git checkout that contains `folder`, or `folder` itself if there is none. */
export function rootOf(folder: string): string {
  return gitTopLevel(folder) ?? folder;
}
