import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { hasErrors } from '../model/finding';
import { realPath, relativePath } from '../repository/disk';
import type { Invocation } from '../repository/invocation';
import { changesOf } from '../synth/changes';
import type { SynthOutcome } from '../synth/outcome';
import { checkOutputFolder } from '../synth/output-guards';
import { readProject, runApp } from '../synth/run-app';
import type { Staged } from '../synth/staging';
import { restore, swapIn } from '../synth/swap';

export interface SynthOptions extends Omit<Invocation, 'cwd'> {
  /** Writes nothing, and only compares the new output with the committed one. */
  readonly check?: boolean;
  readonly output?: string;
  /** A folder of YAML to compile instead of running the app. */
  readonly from?: string;
}

/** Compiles the YAML source or runs the app, and checks the result. */
function stageOutput(options: SynthOptions): Staged {
  const invocation = { inventory: options.inventory, repos: options.repos, render: options.render };
  if (options.from !== undefined || !existsSync('cdk8s.yaml')) {
    // The compiler is loaded only here, because a project with an app does not need it.
    const { stageSource } = require('../synth/stage-source') as typeof import('../synth/stage-source');
    const staged = stageSource(options, invocation);
    if (staged) return staged;
  }
  const project = readProject('.');
  const output = options.output ?? project.output;
  const folder = realPath(resolve(output ?? 'dist'));
  checkOutputFolder(folder);
  if (!options.check) restore(folder);
  return runApp({ ...project, output }, invocation);
}

/** Makes the output of the project in the current folder, and swaps it in unless a finding is an error. */
export function synth(options: SynthOptions): SynthOutcome {
  const staged = stageOutput(options);
  const { findings, gates, files } = staged;
  const outcome = { findings, gates, output: relativePath(process.cwd(), staged.output), fileCount: files.size };
  if (hasErrors(findings)) return { ...outcome, isWritten: false };
  if (options.check) return { ...outcome, changes: changesOf(staged), isWritten: false };
  return { ...outcome, changes: swapIn(staged), isWritten: true };
}
