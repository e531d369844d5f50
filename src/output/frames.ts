import { resolve } from 'node:path';
import type { Repository } from '../model/repository';
import { isFile, readText, relativePath } from '../repository/disk';
import { rootOf, workingFolder } from '../repository/invocation';
import type { FrameOptions } from './findings-text';

/** Shows findings of synth in the source files on disk, named from the current folder. */
export function framesOnDisk(): FrameOptions {
  const cwd = workingFolder({});
  const absolute = (file: string): string => resolve(rootOf(cwd), file);
  return {
    read: (file) => (isFile(absolute(file)) ? readText(absolute(file)) : undefined),
    display: (file) => relativePath(cwd, absolute(file)),
  };
}

/** Shows findings in the files of a repository, which may not all be on disk. */
export function framesOf({ root, tree }: Pick<Repository, 'root' | 'tree'>): FrameOptions {
  return { read: tree.read, display: (file) => relativePath(workingFolder({}), resolve(root, file)) };
}
