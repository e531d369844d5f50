import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { staysInside } from '../base/tree';
import { askGit, type GitRepository } from './git';
import { hasCommit } from './git-history';

/** The submodule at `path`, if it is checked out. */
export function checkedOutSubmodule(parent: GitRepository, path: string): GitRepository | undefined {
  const folder = join(parent.folder, path);
  return !parent.hasNoWorkTree && existsSync(join(folder, '.git')) ? { folder } : undefined;
}

/** Git keeps the objects of a submodule under its name, even after the submodule is removed, moved or deinitialized. */
function storedSubmodule(parent: GitRepository, path: string, gitmodules: string): GitRepository | undefined {
  const query = ['config', '-z', '--blob', gitmodules, '--get-regexp', String.raw`^submodule\..*\.path$`];
  // Each setting is printed as `submodule.NAME.path`, a line break, and the path.
  const ending = `.path\n${path}`;
  const setting = askGit(parent, query, '\0').find((line) => line.endsWith(ending));
  const name = setting?.slice('submodule.'.length, -ending.length);
  if (name === undefined || !staysInside(name)) return undefined;
  const [gitDirectory] = askGit(parent, ['rev-parse', '--git-path', `modules/${name}`]);
  const folder = resolve(parent.folder, gitDirectory);
  return existsSync(join(folder, 'HEAD')) ? { folder, hasNoWorkTree: true } : undefined;
}

/** Finds a local repository that has a submodule's commit. `gitmodules` is the id of the parent's .gitmodules. */
export function findSubmodule(
  parent: GitRepository,
  { path, id }: { readonly path: string; readonly id: string },
  gitmodules: string | undefined,
): GitRepository | undefined {
  const checkedOut = checkedOutSubmodule(parent, path);
  if (checkedOut && hasCommit(checkedOut, id)) return checkedOut;
  const stored = gitmodules === undefined ? undefined : storedSubmodule(parent, path, gitmodules);
  return stored && hasCommit(stored, id) ? stored : undefined;
}
