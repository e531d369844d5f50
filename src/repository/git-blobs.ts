import { once } from '../base/data';
import { LIMITS } from '../base/limits';
import { textOf, tooLarge } from './disk';
import { GitError, type GitRepository, runGit } from './git';

/** A file as a commit or the index lists it. */
export interface Blob {
  readonly path: string;
  readonly id: string;
  readonly isLink: boolean;
}

const REMEDY =
  'If this is a partial clone, clone it without --filter (in actions/checkout, without `filter` and `sparse-checkout`).';

function catFile(repository: GitRepository, mode: string, ids: readonly string[]): Buffer {
  try {
    return runGit(repository, ['cat-file', mode], ids.map((id) => `${id}\n`).join('')) ?? Buffer.alloc(0);
  } catch (error) {
    throw error instanceof GitError ? new GitError(`${error.message}. ${REMEDY}`) : error;
  }
}

/** The content of each blob that Git has. One that is past the limit on size is not read. */
function readBlobs(repository: GitRepository, ids: readonly string[]): Map<string, Buffer | 'too-large'> {
  const blobs = new Map<string, Buffer | 'too-large'>();
  const small: string[] = [];
  for (const line of catFile(repository, '--batch-check', ids).toString().split('\n')) {
    const [id, type, size] = line.split(' ');
    if (type !== 'blob') continue;
    if (Number(size) > LIMITS.fileBytes) blobs.set(id, 'too-large');
    else small.push(id);
  }
  const output = catFile(repository, '--batch', small);
  for (let start = 0; start < output.length; ) {
    const end = output.indexOf('\n', start);
    const [id, , size] = output.toString('latin1', start, end).split(' ');
    start = end + 1;
    if (size === undefined) continue;
    blobs.set(id, output.subarray(start, start + Number(size)));
    start += Number(size) + 1;
  }
  return blobs;
}

/** Reads the text of any of `blobs`. Links, YAML and JSON are nearly all needed, so one call of Git reads them all. */
export function blobReader(repository: GitRepository, blobs: readonly Blob[]): (blob: Blob) => string {
  const common = once(() => {
    const wanted = blobs.filter(({ path, isLink }) => isLink || /\.(ya?ml|json)$/i.test(path));
    return readBlobs(
      repository,
      wanted.map(({ id }) => id),
    );
  });
  return ({ path, id }) => {
    const bytes = common().get(id) ?? readBlobs(repository, [id]).get(id);
    if (bytes === 'too-large') throw tooLarge(path);
    if (!bytes)
      throw new GitError(`Git says that the object ${id} of ${path} is missing; \`git fsck\` shows more. ${REMEDY}`);
    return textOf(bytes, path);
  };
}
