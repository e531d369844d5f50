import { execFileSync } from 'node:child_process';

export const git = (cwd, ...args) =>
  execFileSync(
    'git',
    ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'init.defaultBranch=main', ...args],
    { cwd, encoding: 'utf8', stdio: 'pipe' },
  );

/** Commits everything in a folder, after creating a repository if there is none, and returns the folder. */
export function commit(cwd) {
  git(cwd, 'init');
  git(cwd, 'add', '-A');
  git(cwd, 'commit', '--allow-empty', '-m', 'change');
  return cwd;
}
