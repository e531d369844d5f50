import { once } from '../base/data';
import { LIMITS } from '../base/limits';
import { tooLarge } from './disk';
import { GitError, type GitRepository, runGit } from './git';

/** A file as a commit or the index lists it. */
export interface Blob {
  readonly path: string;
  readonly id: string;
  readonly isLink: boolean;
}

const PARTIAL_CLONE_ADVICE =
  'If this is a partial clone, clone it without --filter (in actions/checkout, without `filter` and `sparse-checkout`).';

function catFile(repository: GitRepository, mode: string, ids: readonly string[]): Buffer {
  const input = ids.map((id) => `${id}\n`).join('');
  try {
    return runGit(repository, ['cat-file', mode], input) ?? Buffer.alloc(0);
  } catch (error) {
    throw error instanceof GitError ? new GitError(`${error.message}. ${PARTIAL_CLONE_ADVICE}`) : error;
  }
}

/** The content of each blob that Git has. A blob that is larger than the size limit is not read. */
function readBlobs(repository: GitRepository, ids: readonly string[]): Map<string, Buffer | 'too-large'> {
  const blobs = new Map<string, Buffer | 'too-large'>();
  const small: string[] = [];
  const headers = catFile(repository, '--batch-check', ids).toString().split('\n');
  for (const line of headers) {
    const [id, type, size] = line.split(' ');
    if (type !== 'blob') continue;
    if (Number(size) > LIMITS.fileBytes) blobs.set(id, 'too-large');
    else small.push(id);
  }
  const output = catFile(repository, '--batch', small);
  // Each object is a line `ID TYPE SIZE`, its content, and a line break. A missing one is only a line `ID missing`.
  let start = 0;
  while (start < output.length) {
    const end = output.indexOf('\n', start);
    const [id, , size] = output.toString('latin1', start, end).split(' ');
    start = end + 1;
    if (size === undefined) continue;
    blobs.set(id, output.subarray(start, start + Number(size)));
    start += Number(size) + 1;
  }
  return blobs;
}

/** Returns a reader for `blobs`. Nearly all links, YAML and JSON files are needed, so one Git call reads them together. */
export function blobReader(repository: GitRepository, blobs: readonly Blob[]): (blob: Blob) => Uint8Array {
  const prefetched = once(() => {
    const wanted = blobs.filter(({ path, isLink }) => isLink || /\.(ya?ml|json)$/i.test(path));
    return readBlobs(
      repository,
      wanted.map(({ id }) => id),
    );
  });
  return ({ path, id }) => {
    const bytes = prefetched().get(id) ?? readBlobs(repository, [id]).get(id);
    if (bytes === 'too-large') throw tooLarge(path);
    if (!bytes)
      throw new GitError(
        `Git says that the object ${id} of ${path} is missing; \`git fsck\` shows more. ${PARTIAL_CLONE_ADVICE}`,
      );
    return bytes;
  };
}
