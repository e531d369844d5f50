import { InputError } from '../base/errors';
import { isWithin, UnreadablePath } from '../base/tree';
import type { Unknown } from '../model/finding';
import { TooLarge } from './disk';
import type { IndexedRepository, Unread } from './repository';

function matters(repository: IndexedRepository, { path, output }: Unread): boolean {
  // Without its state, the manifests of an output would be judged on the wrong clusters, gates and suppressions.
  if (output !== undefined)
    return repository.parsedFiles().some((file) => isWithin(file, output) && repository.isSelected(file));
  return repository.options.paths.some((named) => named !== '' && (isWithin(path, named) || isWithin(named, path)));
}

/** Stops a command if it cannot read something that the user named, or the state of manifests that it reports on. */
export function requireReadable(repository: IndexedRepository): void {
  const needed = repository.unread().find((item) => matters(repository, item));
  if (needed?.error instanceof TooLarge)
    throw new InputError(`${needed.error.message}. Run \`waves synth\`, which writes it in a smaller form.`);
  if (needed) throw needed.error;
}

/** Stops a comparison in which something would seem created or deleted only because one side cannot read it. */
export function requireComparable(before: IndexedRepository, after: IndexedRepository): void {
  requireReadable(after);
  for (const [side, other] of [
    [before, after],
    [after, before],
  ]) {
    const holdsOurs = ({ path }: Unread): boolean => other.parsedFiles().some((file) => isWithin(file, path));
    const needed = side.unread().find(holdsOurs);
    if (needed) throw needed.error;
  }
}

/** Says of each path that was left out why, and what to do about it. */
export function unreadNotes(repository: IndexedRepository): (Unknown & { readonly path: string })[] {
  return repository.unread().map(({ path, error }) =>
    error instanceof UnreadablePath
      ? { path, reason: error.reason, remedy: 'make it readable, or add it to `ignore` in waves.yaml' }
      : {
          path,
          reason: 'it is damaged, or comes from a later release of waves',
          remedy: 'lint its folder, which says what is wrong',
        },
  );
}
