// With WAVES_UNTRUSTED set, the files under review may not point waves at anything outside their repository.
import { InputError } from '../base/errors';
import { isOutOfReach, realPath, relativePath } from './disk';

/** Whether waves may read a path that a file in the repository at `root` names. */
export function mayFollow(root: string, path: string): boolean {
  return !process.env.WAVES_UNTRUSTED || !isOutOfReach(relativePath(root, realPath(path)));
}

/** `name` is how the message refers to the path. */
export function requireFollowable(root: string, path: string, name: string): void {
  if (!mayFollow(root, path))
    throw new InputError(`${name} is outside the repository, and with WAVES_UNTRUSTED set waves does not read it`);
}
