import { InputError } from '../base/errors';
import { isWithin, UnreadablePath } from '../base/tree';
import type { Unknown } from '../model/finding';
import { TooLarge } from './disk';
import type { Unread } from './file-index';
import type { IndexedRepository } from './repository';

function isNeeded(repository: IndexedRepository, { path, output }: Unread): boolean {
  // Without its state, the manifests of an output would be checked against the wrong clusters, gates and suppressions.
  if (output !== undefined)
    return repository.parsedFiles().some((file) => isWithin(file, output) && repository.isSelected(file));
  return repository.options.paths.some((named) => named !== '' && (isWithin(path, named) || isWithin(named, path)));
}

/** Stops a command if it cannot read something that the user named, or the state of manifests that it reports on. */
export function requireReadable(repository: IndexedRepository): void {
  const needed = repository.unread().find((item) => isNeeded(repository, item));
  if (needed?.error instanceof TooLarge)
    throw new InputError(`${needed.error.message}. Run \`waves synth\`, which writes it in a smaller form.`);
  if (needed) throw needed.error;
}

function requireReadableIfOtherHasManifests(side: IndexedRepository, other: IndexedRepository): void {
  const hasManifests = ({ path }: Unread): boolean => other.parsedFiles().some((file) => isWithin(file, path));
  const needed = side.unread().find(hasManifests);
  if (needed) throw needed.error;
}

/** Stops a comparison in which something would seem created or deleted only because one side cannot read it. */
export function requireComparable(before: IndexedRepository, after: IndexedRepository): void {
  requireReadable(after);
  requireReadableIfOtherHasManifests(before, after);
  requireReadableIfOtherHasManifests(after, before);
}

/** For each path that could not be read, the reason and the remedy. */
export function unreadNotes(repository: IndexedRepository): (Unknown & { readonly path: string })[] {
  return repository.unread().map(({ path, error }) =>
    error instanceof UnreadablePath
      ? { path, reason: error.reason, remedy: 'make it readable, or add it to `ignore` in waves.yaml' }
      : {
          path,
          reason: 'it is damaged, or comes from a later version of waves',
          remedy: 'run `waves lint` on its folder to see what is wrong',
        },
  );
}
