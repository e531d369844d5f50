// Finds the waves that the action runs.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { directory, isPrivileged, workspace } from './runner.mjs';

const actionFolder = fileURLToPath(new URL('..', import.meta.url));

const manifestOf = (folder) => join(folder, 'package.json');
const binOf = (folder) => join(folder, JSON.parse(readFileSync(manifestOf(folder), 'utf8')).bin.waves);

/** The CLI that the project has installed, in `folder` or above it within the workspace. */
function findProjectCli(folder) {
  const installed = join(folder, 'node_modules/cdk8s-waves');
  if (existsSync(manifestOf(installed))) return binOf(installed);
  if (folder === workspace || folder === dirname(folder)) return undefined;
  return findProjectCli(dirname(folder));
}

function runBuildStep(command, args) {
  const { status } = spawnSync(command, args, { cwd: actionFolder, stdio: 'inherit' });
  if (status !== 0) throw new Error('Could not build waves. It needs npm, and Node.js 20.19 or later.');
}

/** The CLI of this action's own checkout, which is built on first use. */
function buildActionCli() {
  const bin = binOf(actionFolder);
  if (existsSync(bin) && existsSync(join(actionFolder, 'node_modules'))) return bin;
  runBuildStep('npm', ['ci', '--include=dev', '--ignore-scripts', '--prefer-offline', '--no-audit', '--no-fund']);
  runBuildStep(process.execPath, ['scripts/build.mjs']);
  return bin;
}

/** The project's own copy comes from the pull request, so it must not run with secrets. */
export function findCli() {
  return (isPrivileged ? undefined : findProjectCli(directory)) ?? buildActionCli();
}
