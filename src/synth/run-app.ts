import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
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
import { leavesOf } from './changes';
import { HANDOVER_VARIABLE, type Request, readReply } from './handover';
import { destinationOf, isProject } from './output-folder';
import type { Staged } from './staging';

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

/** Lets the app find its tools as npm scripts do, and fall back on our own packages before `npm install` has run. */
function searchPaths(cwd: string, work: string): NodeJS.ProcessEnv {
  const home = dirname(require.resolve('cdk8s-waves/package.json'));
  mkdirSync(join(work, 'packages'));
  symlinkSync(home, join(work, 'packages', 'cdk8s-waves'), 'junction');
  const modules = (start: string): string[] => [...upwards(start)].map((folder) => join(folder, 'node_modules'));
  const bins = (start: string): string[] => modules(start).map((folder) => join(folder, '.bin'));
  return {
    PATH: [...bins(cwd), process.env.PATH, ...bins(home)].join(delimiter),
    NODE_PATH: [process.env.NODE_PATH, join(work, 'packages'), ...modules(home)].filter(Boolean).join(delimiter),
  };
}

/** Runs the cdk8s app with a temporary output folder, and checks what it made. */
export function runApp(project: Project, invocation: Invocation): Staged {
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
    };
    const env = {
      ...process.env,
      ...searchPaths(cwd, work),
      CDK8S_OUTDIR: outdir,
      [HANDOVER_VARIABLE]: JSON.stringify(request),
    };
    const { status, signal } = spawnSync(project.app, { cwd, env, shell: true, stdio: ['ignore', 2, 2] });
    const { staged, stock, error } = readReply(request);
    if (error) throw new InputError(error);
    if (staged && hasErrors(staged.findings)) return staged;
    if (status !== 0)
      throw new InputError(
        `the app in cdk8s.yaml (${project.app}) ${signal ? `was stopped by ${signal}` : `failed with exit code ${status}`}. The output was not changed.`,
      );
    const written = new Map(
      leavesOf(outdir)
        .filter((file) => isFile(join(outdir, file)) && file !== 'construct-metadata.json')
        .map((file) => [file, readFileSync(join(outdir, file))]),
    );
    const modes = new Map([...written.keys()].map((file) => [file, statSync(join(outdir, file)).mode & 0o777]));
    if (staged && !stock) return written.size === 0 ? staged : withExtraFiles(staged, written, modes);
    if (written.size === 0)
      throw new InputError(
        `the app in cdk8s.yaml (${project.app}) wrote nothing. It must call app.synth(), and a stock App must not set its own outdir.`,
      );
    const kept = staged && stateAmong(staged.files);
    // A GitOpsApp checks its own output, so only a stock App makes this process load the rules.
    const { stage } = require('./staging') as typeof import('./staging');
    const checked = stage(
      { files: written, modes, state: { objects: kept?.objects, inventory: kept?.inventory }, problems: [] },
      destinationOf(request.output, invocation),
      invocation,
    );
    // The app's own findings point at its source, but only this check has seen all the files that it wrote.
    const ignored = checked.findings.filter(({ rule }) => rule === 'synth/ignored');
    const own = staged?.findings.filter(({ rule }) => rule !== 'synth/ignored');
    return { ...checked, findings: own ? [...ignored, ...own] : checked.findings };
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
}

function stateAmong(files: Files): State {
  return readState(overlay(EMPTY_TREE, files), '');
}

/** Adds what the app's own code wrote to its output folder. */
function withExtraFiles(staged: Staged, extra: Files, modes: Modes): Staged {
  const state = stateAmong(staged.files);
  const listed = stateFiles({ ...state, files: unique([...(state.files ?? []), ...extra.keys()]) });
  const own = [...staged.files].filter(([file]) => !file.startsWith(`${STATE_FOLDER}/`));
  return {
    ...staged,
    files: new Map([...extra, ...own, ...listed]),
    modes: new Map([...modes, ...(staged.modes ?? [])]),
  };
}
