import { resolve } from 'node:path';
import type { FrameOptions } from '../output/findings-text';
import { isFile, readText, relativePath } from '../repository/disk';
import { rootOf, workingFolder } from '../repository/open';

/** Shows findings of synth in the source files on disk, named from the current folder. */
export function framesFrom(): FrameOptions {
  const cwd = workingFolder({});
  const absolute = (file: string): string => resolve(rootOf(cwd), file);
  return {
    read: (file) => (isFile(absolute(file)) ? readText(absolute(file)) : undefined),
    display: (file) => relativePath(cwd, absolute(file)),
  };
}
