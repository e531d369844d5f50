// A job is a folder of input files, and the arguments for Node.js to run in it. `before` prepares each run.
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { wavesApp, write } from './inputs.mjs';
import { NOW } from './releases.mjs';

export const BIN = resolve('build/src/cli/main.js');

export const scratch = mkdtempSync(join(tmpdir(), 'waves-bench-'));
mkdirSync(join(scratch, 'node_modules'));
symlinkSync(resolve('.'), join(scratch, 'node_modules/cdk8s-waves'));
for (const name of ['cdk8s', 'yaml']) symlinkSync(resolve('node_modules', name), join(scratch, 'node_modules', name));

export const newFolder = () => mkdtempSync(join(scratch, 'case-'));

export const nodeJob = (files, ...args) => ({ cwd: write(newFolder(), files), args });

export const wavesJob = (files, ...args) => nodeJob(files, BIN, ...args);

/** Deletes a folder before each run. */
export function withDeleted(folder, job) {
  return { ...job, before: () => rmSync(resolve(job.cwd, folder), { recursive: true, force: true }) };
}

export const appFiles = (objects, edges) => [
  ['cdk8s.yaml', 'app: node main.js'],
  ['main.js', wavesApp(objects, edges)],
];

/** The output is deleted before each run, so that every file is written. */
export const synthJob = (objects, edges) => withDeleted('dist', wavesJob(appFiles(objects, edges), 'synth'));

const inFolder = (name, files) => files.map(([path, text]) => [`${name}/${path}`, text]);

/** Compares versions 1 and 2 of a repository. */
export function diffJob(filesOfVersion) {
  const files = [...inFolder('old', filesOfVersion(1)), ...inFolder('new', filesOfVersion(2))];
  return wavesJob(files, 'diff', 'old', 'new');
}

/** Runs a command on a copy of a project that is restored before each run, so that each run makes the same edits. */
export function onCopyOf(project, ...args) {
  const cwd = newFolder();
  const before = () => {
    rmSync(cwd, { recursive: true });
    cpSync(project, cwd, { recursive: true });
  };
  return { cwd, args: [BIN, ...args], env: { WAVES_NOW: NOW }, before };
}
