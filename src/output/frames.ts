import { resolve } from 'node:path';
import type { Repository } from '../model/repository';
import { isFile, readText, relativePath } from '../repository/disk';
import { rootOf, workingFolder } from '../repository/invocation';
import type { FrameOptions } from './findings-text';

/** Reads the source lines of findings from disk. Files are named relative to the current folder. */
export function framesOnDisk(): FrameOptions {
  const cwd = workingFolder({});
  const absolute = (file: string): string => resolve(rootOf(cwd), file);
  return {
    read: (file) => (isFile(absolute(file)) ? readText(absolute(file)) : undefined),
    display: (file) => relativePath(cwd, absolute(file)),
  };
}

/** Reads the source lines of findings from a repository, whose files may not all be on disk. */
export function framesOf({ root, tree }: Pick<Repository, 'root' | 'tree'>): FrameOptions {
  return { read: tree.read, display: (file) => relativePath(workingFolder({}), resolve(root, file)) };
}
