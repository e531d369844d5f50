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

/** Git keeps the objects of a submodule under its name, also after it is removed, moved or deinitialized. */
function storedSubmodule(parent: GitRepository, path: string, gitmodules: string): GitRepository | undefined {
  const query = ['config', '-z', '--blob', gitmodules, '--get-regexp', String.raw`^submodule\..*\.path$`];
  const ending = `.path\n${path}`;
  const setting = askGit(parent, query, '\0').find((line) => line.endsWith(ending));
  const name = setting?.slice('submodule.'.length, -ending.length);
  if (name === undefined || !staysInside(name)) return undefined;
  const folder = resolve(parent.folder, askGit(parent, ['rev-parse', '--git-path', `modules/${name}`])[0]);
  return existsSync(join(folder, 'HEAD')) ? { folder, hasNoWorkTree: true } : undefined;
}

/** A repository on this machine that has a submodule's commit. `gitmodules` is the id of the parent's .gitmodules. */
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
