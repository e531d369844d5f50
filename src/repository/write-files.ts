import { closeSync, ftruncateSync, openSync, readFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../base/errors';
import { reasonOf } from './disk';

/** A file with new content. Its path starts at the repository's root. */
export interface FileEdit {
  readonly file: string;
  readonly before: Uint8Array;
  readonly after: Uint8Array;
}

function overwrite(descriptor: number, bytes: Uint8Array): void {
  for (let done = 0; done < bytes.length; ) done += writeSync(descriptor, bytes, done, bytes.length - done, done);
  ftruncateSync(descriptor, bytes.length);
}

function withFile(root: string, file: string, use: (descriptor: number) => void): void {
  const descriptor = openSync(join(root, file), 'r+');
  try {
    use(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Edits all the files, or none. Each is written in place, so it keeps its owner, its mode and its links. */
export function writeFiles(root: string, edits: readonly FileEdit[]): void {
  const started: FileEdit[] = [];
  for (const edit of edits) {
    try {
      withFile(root, edit.file, (descriptor) => {
        if (!readFileSync(descriptor).equals(edit.before)) throw new Error('it has changed since waves read it');
        started.push(edit);
        overwrite(descriptor, edit.after);
      });
    } catch (error) {
      for (const { file, before } of started.reverse())
        withFile(root, file, (descriptor) => overwrite(descriptor, before));
      throw new InputError(`cannot write ${edit.file}: ${reasonOf(error)}. No file was changed.`);
    }
  }
}
