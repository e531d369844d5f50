import { resolve } from 'node:path';
import type { Problem } from '../model/finding';
import { realPath } from '../repository/disk';
import { STATE_FILE } from '../repository/state';
import { ignoredOutputProblems } from '../synth/ignored-output';
import { destinationOf } from '../synth/output-folder';
import { scaffold } from '../synth/scaffold';

export interface InitOutcome {
  /** The names of the files that did not exist yet. */
  readonly created: readonly string[];
  /** Ignore rules that would keep the output out of Git. */
  readonly warnings: readonly Problem[];
}

/** Makes a project in a folder. */
export function init(folder: string): InitOutcome {
  const created = scaffold(folder);
  const destination = destinationOf(realPath(resolve(folder, 'dist')), { cwd: folder });
  return { created, warnings: ignoredOutputProblems(destination, new Map([[STATE_FILE, '']])) };
}
