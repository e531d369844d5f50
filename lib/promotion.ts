// The commands about releases, as functions. Each returns what the command prints with `--format json`.

import { InputError } from '../src/base/errors';
import { hold as runHold, resume as runResume } from '../src/commands/hold';
import { promote as runPromote } from '../src/commands/promote';
import { rollback as runRollback } from '../src/commands/rollback';
import { status as runStatus } from '../src/commands/status';
import type { ReleaseResult, StatusResult } from '../src/output/json-v1-release-types';
import { releaseChangeJson, statusJson } from '../src/output/json-v1-releases';
import type { ReleaseChange } from '../src/output/releases-text';
import type { RepositoryOptions } from './analyse';
import { checkOptions, type OptionShapes } from './internal/check-options';
import { BOOLEAN, listOf, mapOf, shapeOf, TEXT } from './internal/shapes';
import { FailedSynth, failureText } from './internal/synth-errors';

/** The options of `status`. */
export interface StatusOptions extends Pick<RepositoryOptions, 'cwd' | 'inventory' | 'repos' | 'render' | 'onWarning'> {
  /**
   * The names of units, or globs.
   * @default every unit with releases, and with `status` every other unit too
   */
  readonly names?: readonly string[];
  /**
   * A file with what `kubectl get applications,applicationsets,bundledeployments -A -o json` prints.
   * @default only what Git says is known
   */
  readonly status?: string;
  /**
   * How long ago Argo CD may last have looked at an Application before the status counts as stale for it.
   * @default `15m`
   */
  readonly maxAge?: string;
}

/** The options that `promote`, `rollback`, `hold` and `resume` share. `cwd` is the folder in which synth runs. */
export interface ReleaseOptions extends Omit<StatusOptions, 'names' | 'onWarning'> {
  /**
   * The commit or version that a branch or a range in the source stands for.
   * @default it is read from `status`, or else from a local copy of the repository
   */
  readonly revision?: string;
  /**
   * Only says what it would do. Synth does not run, and nothing is written.
   * @default false
   */
  readonly dryRun?: boolean;
}

/** The options of `promote`. Give at least one of `status`, `approve`, `init`, `unchecked` and `retry`. */
export interface PromoteOptions extends ReleaseOptions {
  /**
   * The names of units, as globs or as `STACK/COMPONENT`.
   * @default every unit with releases. `approve`, `unchecked` and `retry` need names
   */
  readonly names?: readonly string[];
  /**
   * The gates to pass, for the release that waits at each.
   * @default no gate is passed
   */
  readonly approve?: readonly string[];
  /**
   * Records what each step runs today, and changes no target.
   * @default false
   */
  readonly init?: boolean;
  /**
   * Makes one move without a status.
   * @default false
   */
  readonly unchecked?: boolean;
  /**
   * With `unchecked`, gives the declared source to every step, past every gate.
   * @default false
   */
  readonly allAtOnce?: boolean;
  /**
   * Lets the declared source go on although it was rolled back.
   * @default false
   */
  readonly retry?: boolean;
}

/** The options of `rollback`. */
export interface RollbackOptions extends ReleaseOptions {
  /** The name of a unit, or `STACK/COMPONENT`. */
  readonly name: string;
  /**
   * The only step to take back.
   * @default every step that has the newest release
   */
  readonly step?: string;
}

/** The options of `resume`. */
export interface ResumeOptions extends ReleaseOptions {
  /** The names of units, as globs or as `STACK/COMPONENT`. */
  readonly names: readonly string[];
  /**
   * A label selector such as `region=eu`, or the names of clusters with commas between them.
   * @default every held target
   */
  readonly clusters?: string;
}

/** The options of `hold`. */
export interface HoldOptions extends ResumeOptions {
  /** A label selector such as `region=eu`, or the names of clusters with commas between them. */
  readonly clusters: string;
  /** Why they are held. */
  readonly reason: string;
}

const SHARED = { cwd: TEXT, inventory: TEXT, repos: mapOf(TEXT), render: BOOLEAN, status: TEXT, maxAge: TEXT };
const RELEASE_OPTIONS: OptionShapes<ReleaseOptions> = { ...SHARED, revision: TEXT, dryRun: BOOLEAN };
const STATUS_OPTIONS: OptionShapes<StatusOptions> = {
  ...SHARED,
  names: listOf(TEXT),
  onWarning: shapeOf('a function', (value) => typeof value === 'function'),
};
const PROMOTE_OPTIONS: OptionShapes<PromoteOptions> = {
  ...RELEASE_OPTIONS,
  names: listOf(TEXT),
  approve: listOf(TEXT),
  init: BOOLEAN,
  unchecked: BOOLEAN,
  allAtOnce: BOOLEAN,
  retry: BOOLEAN,
};
const ROLLBACK_OPTIONS: OptionShapes<RollbackOptions> = { ...RELEASE_OPTIONS, name: TEXT, step: TEXT };
const RESUME_OPTIONS: OptionShapes<ResumeOptions> = { ...RELEASE_OPTIONS, names: listOf(TEXT), clusters: TEXT };
const HOLD_OPTIONS: OptionShapes<HoldOptions> = { ...RESUME_OPTIONS, reason: TEXT };

/** Checks the options, and leaves out those that are null. */
function checked<T extends object>(name: string, options: T, shapes: OptionShapes<T>): T {
  checkOptions(name, options, shapes);
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== null)) as T;
}

function resultOf(change: ReleaseChange): ReleaseResult {
  const findings = change.synth?.findings ?? [];
  if (change.hasFailed) throw new FailedSynth(failureText(findings), findings);
  return releaseChangeJson(change);
}

/**
 * Makes every move that the strategies allow now, writes releases.yaml and runs synth, as `waves promote` does. If synth
 * finds an error, it throws a `WavesError` and changes nothing. It runs the app, so call it from another program.
 */
export function promote(options: PromoteOptions): ReleaseResult {
  return resultOf(runPromote(checked('promote', options, PROMOTE_OPTIONS)));
}

/** Returns a unit to its previous release, as `waves rollback` does. It writes and throws as `promote` does. */
export function rollback(options: RollbackOptions): ReleaseResult {
  const given = checked('rollback', options, ROLLBACK_OPTIONS);
  if (!given.name) throw new InputError("rollback needs 'name', which is the name of a unit");
  return resultOf(runRollback(given));
}

/** Freezes some targets on what they run, as `waves hold` does. It writes and throws as `promote` does. */
export function hold(options: HoldOptions): ReleaseResult {
  return resultOf(runHold(checked('hold', options, HOLD_OPTIONS)));
}

/** Ends holds, as `waves resume` does. It writes and throws as `promote` does. */
export function resume(options: ResumeOptions): ReleaseResult {
  return resultOf(runResume(checked('resume', options, RESUME_OPTIONS)));
}

/** Says which release is where, and with a live status what is stuck and why, as `waves status` does. */
export function status(options: StatusOptions = {}): StatusResult {
  return statusJson(runStatus(checked('status', options, STATUS_OPTIONS)));
}
