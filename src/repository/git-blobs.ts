import { once, remember } from '../base/data';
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

/** How many files around a wanted one are read with it, and how large those may be. */
const NEIGHBOURS = { count: 500, bytes: 100_000 };

/** The content of each blob that Git has. A blob that is larger than `maxBytes` is not read. */
function readBlobs(
  repository: GitRepository,
  ids: readonly string[],
  maxBytes: number = LIMITS.fileBytes,
): Map<string, Buffer | 'too-large'> {
  const blobs = new Map<string, Buffer | 'too-large'>();
  const small: string[] = [];
  const headers = catFile(repository, '--batch-check', ids).toString().split('\n');
  for (const line of headers) {
    const [id, type, size] = line.split(' ');
    if (type !== 'blob') continue;
    if (Number(size) > maxBytes) blobs.set(id, 'too-large');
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
  const positions = once(() => new Map(blobs.map((blob, position) => [blob, position])));
  const batches = new Map<number, Map<string, Buffer | 'too-large'>>();
  // A chart may have hundreds of other files, and a call of Git for each would take seconds.
  const amongNeighbours = (blob: Blob): Buffer | undefined => {
    const start = Math.floor((positions().get(blob) ?? 0) / NEIGHBOURS.count) * NEIGHBOURS.count;
    const batch = remember(batches, start, () => {
      const ids = blobs.slice(start, start + NEIGHBOURS.count).map(({ id }) => id);
      return readBlobs(
        repository,
        ids.filter((id) => !prefetched().has(id)),
        NEIGHBOURS.bytes,
      );
    });
    const bytes = batch.get(blob.id);
    return bytes === 'too-large' ? undefined : bytes;
  };
  return (blob) => {
    const { path, id } = blob;
    const bytes = prefetched().get(id) ?? amongNeighbours(blob) ?? readBlobs(repository, [id]).get(id);
    if (bytes === 'too-large') throw tooLarge(path);
    if (!bytes)
      throw new GitError(
        `Git says that the object ${id} of ${path} is missing; \`git fsck\` shows more. ${PARTIAL_CLONE_ADVICE}`,
      );
    return bytes;
  };
}
