import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { hasErrors } from '../model/finding';
import { realPath, relativePath } from '../repository/disk';
import { type Invocation, statusPath, workingFolder } from '../repository/invocation';
import { changesOf } from '../synth/changes';
import type { SynthOutcome } from '../synth/outcome';
import { checkOutputFolder } from '../synth/output-guards';
import type { ReleaseRequest } from '../synth/release-store';
import { readProject, runApp } from '../synth/run-app';
import { stageSource } from '../synth/stage-source';
import type { Staged } from '../synth/staging';
import { restore, swapIn } from '../synth/swap';

export interface SynthOptions extends Invocation {
  /** Writes nothing, and only compares the new output with the committed one. */
  readonly check?: boolean;
  readonly output?: string;
  /** A folder of YAML to compile instead of running the app. */
  readonly from?: string;
}

/** Compiles the YAML source or runs the app, and checks the result. */
export function stageOutput(options: SynthOptions, releases?: ReleaseRequest): Staged {
  const cwd = workingFolder(options);
  const { inventory, repos, render } = options;
  const invocation = { cwd, inventory, repos, render, status: statusPath(options) };
  if (options.from !== undefined || !existsSync(join(cwd, 'cdk8s.yaml'))) {
    const staged = stageSource({ ...options, releases }, invocation);
    if (staged) return staged;
  }
  const project = readProject(cwd);
  const output = options.output ?? project.output;
  const folder = realPath(resolve(cwd, output ?? 'dist'));
  checkOutputFolder(folder);
  if (!options.check) restore(folder);
  return runApp({ ...project, output }, invocation, releases);
}

/** What synth says about some output before it has compared or written anything. */
export function unwrittenOutcome({ findings, gates, files, output }: Staged, invocation: Invocation): SynthOutcome {
  return {
    findings,
    gates,
    output: relativePath(workingFolder(invocation), output),
    fileCount: files.size,
    isWritten: false,
  };
}

/** Makes the output of the project in the current folder, and swaps it in unless a finding is an error. */
export function synth(options: SynthOptions): SynthOutcome {
  const staged = stageOutput(options);
  const outcome = unwrittenOutcome(staged, options);
  if (hasErrors(staged.findings)) return outcome;
  if (options.check) return { ...outcome, changes: changesOf(staged) };
  return { ...outcome, changes: swapIn(staged), isWritten: true };
}
