import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';

/** A folder outside this repository, named by an environment variable. Its files are never committed. */
interface Folder {
  variable: string;
  contents: string;
  path: string | undefined;
}

const folderIn = (variable, contents): Folder => ({ variable, contents, path: process.env[variable] });

export const CORPUS = folderIn('WAVES_CORPUS', 'public GitOps repositories');
export const UPSTREAM = folderIn('WAVES_UPSTREAM', "the controllers' CRDs");
export const NEWEST_NODE = folderIn('WAVES_NEWEST_NODE', 'the newest long-term release of Node.js');

/**
 * Options for a `test` or `describe` that needs programs on PATH, or folders: `test('…', needs('helm', CORPUS), …)`.
 * If one is missing, the test is skipped and skipped-reporter.mjs prints the reason.
 * CI installs every program, so there a test still runs, and fails, if its program is missing.
 */
export function needs(...requirements: (string | Folder)[]) {
  const missing = requirements
    .map((requirement) => (typeof requirement === 'string' ? missingProgram(requirement) : missingFolder(requirement)))
    .filter(Boolean);
  return missing.length > 0 ? { skip: true, meta: { missing } } : {};
}

function missingProgram(program: string) {
  if (process.env.CI) return undefined;
  const { status } = spawnSync('/bin/sh', ['-c', `command -v ${program}`]);
  return status === 0 ? undefined : `the program ${program} is not on PATH`;
}

function missingFolder({ variable, contents, path }: Folder) {
  if (!path) return `${variable} is not set (a folder with ${contents})`;
  return existsSync(path) ? undefined : `the folder ${path} does not exist (${variable})`;
}
