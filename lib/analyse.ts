// The commands that read a repository, as functions. Each returns what the command prints with `--format json`.

import { InputError } from '../src/base/errors';
import { diff as runDiff } from '../src/commands/diff';
import { expand as runExpand } from '../src/commands/expand';
import { lint as runLint } from '../src/commands/lint';
import { plan as runPlan } from '../src/commands/plan';
import type { ReadOptions } from '../src/commands/read';
import { render as runRender } from '../src/commands/render';
import { simulate as runSimulate } from '../src/commands/simulate';
import { why as runWhy } from '../src/commands/why';
import { diffJson, expandJson, lintJson, planJson, renderJson, simulateJson, whyJson } from '../src/output/json-v1';
import type {
  DiffResult,
  ExpandResult,
  LintResult,
  PlanResult,
  RenderResult,
  SimulateResult,
  WhyResult,
} from '../src/output/json-v1-types';
import { checkOptions, checkOptionsLeniently, type OptionShapes } from './internal/check-options';
import { BOOLEAN, listOf, mapOf, shapeOf, TEXT } from './internal/shapes';

/** Where the repository is, and what to report on. Every function that reads a repository takes these. */
export interface RepositoryOptions {
  /**
   * The folder to run in. All other paths are relative to it.
   * @default the current folder
   */
  readonly cwd?: string;
  /**
   * The files and folders to report on. The whole repository is still read.
   * @default everything in `cwd`
   */
  readonly paths?: readonly string[];
  /**
   * Globs for the names of the units to report on.
   * @default every unit
   */
  readonly only?: readonly string[];
  /**
   * A file that lists the clusters.
   * @default `inventory` in waves.yaml, else the inventory that synth stored, else the clusters that the repository declares
   */
  readonly inventory?: string;
  /**
   * Local copies of the repositories that manifests name: the folder for each URL.
   * @default `repos` in waves.yaml, and this checkout for its own Git remotes
   */
  readonly repos?: Readonly<Record<string, string>>;
  /**
   * With `true`, it is an error if helm or kustomize is needed and is not on PATH. With `false`, neither is run.
   * @default they are run if they are on PATH, unless waves.yaml has `render: false`
   */
  readonly render?: boolean;
  /**
   * Is called for each input that has no effect, such as a file that does not parse or a glob that matches nothing.
   * The CLI prints these on stderr.
   * @default nothing is called. `lint` has a finding for each file that does not parse
   */
  readonly onWarning?: (message: string) => void;
}

/** The options of `plan`. `expand`, `simulate` and `why` take them too. */
export interface PlanOptions extends RepositoryOptions {}

/** The options of `lint`. */
export interface LintOptions extends RepositoryOptions {
  /**
   * A file of accepted findings, which are then not reported.
   * @default `baseline` in waves.yaml, else waves-baseline.json at the repository's root
   */
  readonly baseline?: string;
  /**
   * Edits the files as `waves lint --fix` does. The result then has the findings that are left.
   * @default false, so the result only says what that would do
   */
  readonly fix?: boolean;
}

/** The options of `simulate`. */
export interface SimulateOptions extends PlanOptions {
  /**
   * Globs for the targets on which the release fails. `UNIT/TARGET` picks a target of one unit.
   * @default it fails nowhere
   */
  readonly fail?: readonly string[];
  /**
   * Globs for the targets that never apply the release.
   * @default only the clusters that the inventory shows as not ready
   */
  readonly offline?: readonly string[];
  /**
   * The gates that a person passes, each as a step's name, `UNIT/STEP` or a glob.
   * @default each unit stops at its first closed gate
   */
  readonly approve?: readonly string[];
  /**
   * Simulates a first install, in which no target exists yet.
   * @default false, which simulates an update
   */
  readonly firstInstall?: boolean;
}

/** The options of `why`. */
export interface WhyOptions extends PlanOptions {
  /** The name of a unit, an Application or a cluster. */
  readonly name: string;
  /**
   * A file with what `kubectl get applications,applicationsets,bundledeployments -A -o yaml` prints.
   * @default the result has the declared order, but not what blocks the subject now
   */
  readonly status?: string;
  /**
   * For a set with releases: how long ago Argo CD may last have looked at an Application before it counts as stale.
   * @default `15m`
   */
  readonly maxAge?: string;
}

/** The options of `render`. */
export interface RenderOptions extends RepositoryOptions {
  /**
   * Gives the merged Helm values of each target, and where each comes from, in place of its resources.
   * @default false
   */
  readonly values?: boolean;
  /**
   * Shows the data of Secrets and the passwords in URLs, and with `values` the values that look like credentials.
   * @default false, so each is replaced by `***`
   */
  readonly showSecrets?: boolean;
}

/** The options of `diff`. Give either `base`, or `before` and `after`. */
export interface DiffOptions extends RepositoryOptions {
  /**
   * A branch, tag or commit. The work tree is compared with its merge base with this.
   * @default `before` is compared with `after`
   */
  readonly base?: string;
  /**
   * A folder with the repository before the change.
   * @default the merge base with `base`
   */
  readonly before?: string;
  /**
   * A folder with the repository after the change.
   * @default the work tree
   */
  readonly after?: string;
}

const REPOSITORY_OPTIONS: OptionShapes<RepositoryOptions> = {
  cwd: TEXT,
  paths: listOf(TEXT),
  only: listOf(TEXT),
  inventory: TEXT,
  repos: mapOf(TEXT),
  // Any value that is truthy turns it on, so that it can come from an environment variable.
  render: () => [],
  onWarning: shapeOf('a function', (value) => typeof value === 'function'),
};
const FINDING_OPTIONS: OptionShapes<Omit<LintOptions, 'fix'>> = { ...REPOSITORY_OPTIONS, baseline: TEXT };
const LINT_OPTIONS: OptionShapes<LintOptions> = { ...FINDING_OPTIONS, fix: BOOLEAN };
const SIMULATE_OPTIONS: OptionShapes<SimulateOptions> = {
  ...REPOSITORY_OPTIONS,
  fail: listOf(TEXT),
  offline: listOf(TEXT),
  approve: listOf(TEXT),
  firstInstall: BOOLEAN,
};
const WHY_OPTIONS: OptionShapes<WhyOptions> = { ...REPOSITORY_OPTIONS, name: TEXT, status: TEXT, maxAge: TEXT };
const RENDER_OPTIONS: OptionShapes<RenderOptions> = { ...REPOSITORY_OPTIONS, values: BOOLEAN, showSecrets: BOOLEAN };
const DIFF_OPTIONS: OptionShapes<DiffOptions> = { ...REPOSITORY_OPTIONS, base: TEXT, before: TEXT, after: TEXT };

/** Copies only the public options, so that no internal one can be reached from here. */
function readOptionsOf({ cwd, paths, only, inventory, repos, render, onWarning }: RepositoryOptions): ReadOptions {
  return { cwd, paths, only, inventory, repos, render: render === undefined ? undefined : Boolean(render), onWarning };
}

/** Checks Argo CD, Argo Rollouts and Fleet manifests, as `waves lint` does. Findings do not make it throw. */
export function lint(options: LintOptions = {}): LintResult {
  checkOptionsLeniently('lint', options, LINT_OPTIONS);
  const fixes = options.fix === true ? 'write' : 'offer';
  return lintJson(runLint({ ...readOptionsOf(options), baseline: options.baseline, fixes }));
}

/** The findings of `lint`, for the plugin of cdk8s. It shows no fixes, so none is tried. */
export function findingsOf(options: Omit<LintOptions, 'fix'>): LintResult['findings'] {
  checkOptionsLeniently('lint', options, FINDING_OPTIONS);
  return runLint({ ...readOptionsOf(options), baseline: options.baseline, fixes: 'count' }).findings;
}

/** Gives the steps, targets and limits of each unit, and how far a bad release gets, as `waves plan` does. */
export function plan(options: PlanOptions = {}): PlanResult {
  checkOptionsLeniently('plan', options, REPOSITORY_OPTIONS);
  return planJson(runPlan(readOptionsOf(options)));
}

/** Plays one release through each unit, round by round, as `waves simulate` does. */
export function simulate(options: SimulateOptions = {}): SimulateResult {
  checkOptions('simulate', options, SIMULATE_OPTIONS);
  const { fail, offline, approve, firstInstall } = options;
  return simulateJson(runSimulate({ ...readOptionsOf(options), fail, offline, approve, firstInstall }));
}

/** Lists the Applications that each ApplicationSet generates, as `waves expand` does. */
export function expand(options: PlanOptions = {}): ExpandResult {
  checkOptions('expand', options, REPOSITORY_OPTIONS);
  return expandJson(runExpand(readOptionsOf(options)));
}

/** Gives what each Application and bundle deploys, as `waves render` does. A target that fails does not make it throw. */
export function render(options: RenderOptions = {}): RenderResult {
  checkOptions('render', options, RENDER_OPTIONS);
  const { values, showSecrets } = options;
  return renderJson(runRender({ ...readOptionsOf(options), values, showSecrets }));
}

/** Says what a unit, an Application or a cluster waits for, as `waves why` does. It throws if nothing has that name. */
export function why(options: WhyOptions): WhyResult {
  checkOptions('why', options, WHY_OPTIONS);
  const { name, status, maxAge } = options;
  if (!name) throw new InputError("why needs 'name', which is the name of a unit, an Application or a cluster");
  return whyJson(name, runWhy({ ...readOptionsOf(options), name, status, maxAge: maxAge ?? undefined }));
}

/** The two folders to compare, or with `base` the paths to report on. */
function diffPathsOf({ base, before, after, paths }: DiffOptions): readonly string[] | undefined {
  if (base !== undefined && before === undefined && after === undefined) return paths;
  if (base !== undefined || before === undefined || after === undefined)
    throw new InputError("diff needs either 'base', or both 'before' and 'after'");
  if (paths) throw new InputError("diff takes 'paths' only with 'base'; with two folders, use 'only' to pick units");
  return [before, after];
}

/** Says what a change does to the units and their targets, as `waves diff` does. */
export function diff(options: DiffOptions): DiffResult {
  checkOptions('diff', options, DIFF_OPTIONS);
  return diffJson(runDiff({ ...readOptionsOf(options), base: options.base, paths: diffPathsOf(options) }));
}
