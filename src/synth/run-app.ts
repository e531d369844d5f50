import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { digText, unique } from '../base/data';
import { InputError } from '../base/errors';
import { EMPTY_TREE, type Files, type Modes, overlay } from '../base/tree';
import { parseOrThrow } from '../kube/parse-file';
import { hasErrors } from '../model/finding';
import { isFile, readText, realPath, upwards } from '../repository/disk';
import { type Invocation, workingFolder } from '../repository/invocation';
import { readState, STATE_FOLDER, type State, stateFiles } from '../repository/state';
import { threadOption } from '../startup/compiler';
import { leavesOf } from './changes';
import { HANDOVER_VARIABLE, type Request, readReply } from './handover';
import { destinationOf, isProject } from './output-folder';
import type { ReleaseRequest } from './release-store';
import { type Staged, stage } from './staging';
import { withSteadyOutput } from './steady-output';

export interface Project {
  /** The shell command that runs the app. */
  readonly app: string;
  readonly output?: string;
}

export function readProject(cwd: string): Project {
  if (!isProject(cwd))
    throw new InputError(
      'there is no cdk8s.yaml in this folder. Run `waves init` to start a project, or compile YAML with `waves synth --from DIR`.',
    );
  const [document] = parseOrThrow('cdk8s.yaml', readText(join(cwd, 'cdk8s.yaml'), 'cdk8s.yaml'));
  const app = digText(document?.raw, 'app');
  if (!app)
    throw new InputError(
      'there is no `app` to run; add one, such as `app: npx tsx main.ts`',
      document?.locate(['app']) ?? { file: 'cdk8s.yaml', line: 1, column: 1 },
    );
  return { app, output: digText(document.raw, 'output') };
}

/**
 * Lets the app find its tools as npm scripts do. If the project lacks a package, the app gets the one installed with
 * waves. Projects that `waves init` started rely on this for tsx, so tsx must stay in the `dependencies` of waves.
 */
function searchPaths(cwd: string, work: string): NodeJS.ProcessEnv {
  const wavesFolder = dirname(require.resolve('cdk8s-waves/package.json'));
  mkdirSync(join(work, 'packages'));
  symlinkSync(wavesFolder, join(work, 'packages', 'cdk8s-waves'), 'junction');
  const modules = (start: string): string[] => [...upwards(start)].map((folder) => join(folder, 'node_modules'));
  const bins = (start: string): string[] => modules(start).map((folder) => join(folder, '.bin'));
  return {
    PATH: [...bins(cwd), process.env.PATH, ...bins(wavesFolder)].join(delimiter),
    NODE_PATH: [process.env.NODE_PATH, join(work, 'packages'), ...modules(wavesFolder)].filter(Boolean).join(delimiter),
  };
}

/** Runs the cdk8s app with a temporary output folder, and checks what it wrote. */
export function runApp(project: Project, invocation: Invocation, releases?: ReleaseRequest): Staged {
  const cwd = workingFolder(invocation);
  const work = mkdtempSync(join(tmpdir(), 'waves-'));
  try {
    const outdir = join(work, 'out');
    mkdirSync(outdir);
    const request: Request = {
      ...invocation,
      cwd,
      reply: join(work, 'reply'),
      output: realPath(resolve(cwd, project.output ?? 'dist')),
      isDefault: project.output === undefined,
      releases: releases && join(work, 'releases'),
    };
    if (request.releases) writeFileSync(request.releases, JSON.stringify(releases));
    const env = {
      ...process.env,
      ...searchPaths(cwd, work),
      NODE_OPTIONS: `${threadOption()} ${process.env.NODE_OPTIONS ?? ''}`,
      CDK8S_OUTDIR: outdir,
      [HANDOVER_VARIABLE]: JSON.stringify(request),
    };
    const { status, signal } = spawnSync(project.app, { cwd, env, shell: true, stdio: ['ignore', 2, 2] });
    const { staged, stock, error } = readReply(request);
    if (error) throw new InputError(error);
    if (staged && hasErrors(staged.findings)) return staged;
    if (status !== 0) {
      const failure = signal ? `was stopped by ${signal}` : `failed with exit code ${status}`;
      throw new InputError(`the app in cdk8s.yaml (${project.app}) ${failure}. The output was not changed.`);
    }
    if (staged?.described) return staged;
    const { written, modes } = readWrittenFiles(outdir);
    if (staged && !stock) return written.size === 0 ? staged : withExtraFiles(staged, written, modes);
    if (written.size === 0)
      throw new InputError(
        `the app in cdk8s.yaml (${project.app}) wrote nothing. It must call app.synth(), and a plain cdk8s App must not set its own outdir.`,
      );
    const appState = staged && stateIn(staged.files);
    const state = { objects: appState?.objects, inventory: appState?.inventory };
    const checked = withSteadyOutput(request.output, () =>
      stage({ files: written, modes, state, problems: [] }, destinationOf(request.output, invocation), invocation),
    );
    return staged ? withAppFindings(checked, staged) : checked;
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
}

function readWrittenFiles(outdir: string): { written: Files; modes: Modes } {
  const files = leavesOf(outdir).filter((file) => isFile(join(outdir, file)) && file !== 'construct-metadata.json');
  return {
    written: new Map(files.map((file) => [file, readFileSync(join(outdir, file))])),
    modes: new Map(files.map((file) => [file, statSync(join(outdir, file)).mode & 0o777])),
  };
}

/**
 * Prefers the app's own findings, because they point at its source code. `synth/ignored` is the exception, because
 * only the later check has seen all the files that the app wrote.
 */
function withAppFindings(checked: Staged, fromApp: Staged): Staged {
  const ignored = checked.findings.filter(({ rule }) => rule === 'synth/ignored');
  const others = fromApp.findings.filter(({ rule }) => rule !== 'synth/ignored');
  return { ...checked, findings: [...ignored, ...others] };
}

function stateIn(files: Files): State {
  return readState(overlay(EMPTY_TREE, files), '');
}

/** Adds what the app's own code wrote to its output folder. */
function withExtraFiles(staged: Staged, extra: Files, modes: Modes): Staged {
  const state = stateIn(staged.files);
  const newState = stateFiles({ ...state, files: unique([...(state.files ?? []), ...extra.keys()]) });
  const manifests = [...staged.files].filter(([file]) => !file.startsWith(`${STATE_FOLDER}/`));
  return {
    ...staged,
    files: new Map([...extra, ...manifests, ...newState]),
    modes: new Map([...modes, ...(staged.modes ?? [])]),
  };
}
