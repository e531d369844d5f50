import {
  chmodSync,
  closeSync,
  existsSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { InputError } from '../base/errors';
import { realPath, reasonOf } from './disk';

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

/** Writes a file whole, or leaves it as it was. `name` is used in the error message. */
export function replaceFile(path: string, name: string, text: string): void {
  const real = realPath(path);
  const draft = `${real}.${process.pid}.tmp`;
  try {
    const old = statSync(path, { throwIfNoEntry: false });
    // A pipe or a device, such as /dev/stdout, must stay what it is.
    if (old && !old.isFile()) {
      writeFileSync(path, text);
      return;
    }
    mkdirSync(dirname(real), { recursive: true });
    writeFileSync(draft, text, { flag: 'wx' });
    if (old) chmodSync(draft, old.mode);
    renameSync(draft, real);
  } catch (error) {
    if (existsSync(draft)) rmSync(draft);
    throw new InputError(`cannot write ${name}: ${reasonOf(error)}`);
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
