import { resolve } from 'node:path';
import { InputError } from '../base/errors';
import { ENGINES } from '../engines';
import { baselineText, readBaseline, subtract } from '../lint/baseline';
import { type Checked, check } from '../lint/check';
import { coverageOf } from '../lint/coverage';
import type { LintOutcome } from '../lint/outcome';
import { rulesFor } from '../lint/registry';
import { onePerCause } from '../lint/shared-causes';
import { type Finding, isAbout } from '../model/finding';
import type { BaselineEntry } from '../model/settings';
import { isFile, relativePath } from '../repository/disk';
import { workingFolder } from '../repository/invocation';
import type { IndexedRepository } from '../repository/repository';
import { requireFollowable } from '../repository/untrusted';
import { replaceFile } from '../repository/write-files';
import { unseenOutput } from '../synth/ignored-output';
import { type Opened, openCompiled } from '../synth/open-compiled';
import { type FixMode, withFixes } from './lint-fixes';
import type { ReadOptions } from './read';
import { nameFilterOf, readingOf, readQuietly, warnAboutUnmatchedNames } from './read';

export interface LintOptions extends ReadOptions {
  /** The file of accepted findings. */
  readonly baseline?: string;
  /** `update` accepts every current error and warning. `prune` only drops the entries whose findings are gone. */
  readonly baselineEdit?: 'update' | 'prune';
  /** @default 'offer' */
  readonly fixes?: FixMode;
}

interface Baseline {
  readonly path: string;
  /** The file as messages name it. */
  readonly name: string;
  readonly entries: readonly BaselineEntry[];
}

/** One run of the rules. `findings` are those of `all` that the baseline does not accept. */
interface Run extends Checked {
  readonly repository: IndexedRepository;
  readonly all: readonly Finding[];
  readonly stale: readonly BaselineEntry[];
}

/** The absolute path of the baseline that a flag or waves.yaml names, if any. */
function namedBaseline(repository: IndexedRepository, options: LintOptions): string | undefined {
  if (options.baseline !== undefined) return resolve(workingFolder(options), options.baseline);
  const { settings, folder } = repository.options.configuration;
  return settings.baseline ? resolve(folder, settings.baseline) : undefined;
}

function baselineOf(repository: IndexedRepository, options: LintOptions): Baseline {
  const named = namedBaseline(repository, options);
  const path = named ?? resolve(repository.root, 'waves-baseline.json');
  const name = relativePath(workingFolder(options), path);
  requireFollowable(repository.root, path, 'the baseline');
  if (named && !options.baselineEdit && !isFile(path))
    throw new InputError(`the baseline ${name} does not exist; create it with --update-baseline`);
  return { path, name, entries: readBaseline(path, name) };
}

function withBaseline(checked: Omit<Run, 'findings' | 'stale'>, entries: readonly BaselineEntry[]): Run {
  const selected = entries.filter(({ file }) => checked.repository.isSelected(file));
  const { fresh, stale } = subtract(checked.all, selected);
  return { ...checked, findings: fresh, stale };
}

function runRules({ repository, problems }: Opened, { entries }: Baseline): Run {
  const { findings, ...checked } = check(repository, problems);
  return withBaseline({ ...checked, repository, all: findings }, entries);
}

/** Writes the baseline, and returns the run as it is with that baseline. */
function editBaseline(run: Run, { path, name, entries }: Baseline, edit: LintOptions['baselineEdit']): Run {
  const isSelected = ({ file }: BaselineEntry): boolean => run.repository.isSelected(file);
  const gone = new Set(run.stale);
  const accepted =
    edit === 'update'
      ? run.all.filter(({ severity }) => severity !== 'info')
      : entries.filter((entry) => isSelected(entry) && !gone.has(entry));
  replaceFile(path, name, baselineText([...entries.filter((entry) => !isSelected(entry)), ...accepted]));
  const { fresh, stale } = subtract(run.all, accepted);
  return { ...run, findings: fresh, stale };
}

/** Lints a repository that is already open. */
export function lintOpened(opened: Opened, options: LintOptions): LintOutcome {
  const { baselineEdit, fixes: mode = 'offer' } = options;
  const baseline = baselineOf(opened.repository, options);
  const only = nameFilterOf(options);
  const isWanted = (finding: Finding): boolean => isAbout(finding, only);
  const shown = (findings: readonly Finding[]): Finding[] => onePerCause(findings.filter(isWanted), ENGINES);
  const relint = (editedFiles: ReadonlyMap<string, Uint8Array>): Run =>
    runRules(openCompiled(options.paths ?? [], { ...readingOf(options), editedFiles }), baseline);

  const first = runRules(opened, baseline);
  warnAboutUnmatchedNames(options, [first.repository], first.all);
  // A finding that the new baseline accepts needs no offer of a fix.
  const mayFix = (finding: Finding): boolean => isWanted(finding) && (mode === 'write' || baselineEdit !== 'update');
  const { annotate, fixes, fixable, ...fixed } = withFixes(first, mode, relint, mayFix);
  const run = baselineEdit ? editBaseline(fixed.run, baseline, baselineEdit) : fixed.run;

  const { repository, all, findings } = run;
  const { checked, unchecked, usingTargets } = coverageOf(repository);
  return {
    findings: shown(annotate ? findings.map(annotate) : findings),
    summary: {
      checked,
      usingTargets,
      unchecked: [...unseenOutput(repository), ...unchecked],
      suppressed: run.suppressed,
      baselined: all.length - findings.length,
      notSelected: onePerCause(
        findings.filter((finding) => !isWanted(finding)),
        ENGINES,
      ).length,
      staleBaseline: run.stale.length,
      fixable: fixable && shown(fixable).length,
    },
    writtenBaseline: baselineEdit && baseline.name,
    listHidden: () => {
      const unaccepted = new Set(findings);
      return { suppressed: run.listSuppressed(), baselined: all.filter((finding) => !unaccepted.has(finding)) };
    },
    fixes: fixes && { ...fixes, mended: shown(fixes.mended) },
    rules: rulesFor(repository),
    files: repository,
  };
}

/** Runs every rule, and leaves out the findings that the baseline accepts. */
export function lint(options: LintOptions): LintOutcome {
  if (options.fixes === 'write' && options.stdin)
    throw new InputError('--fix cannot edit stdin; use --fix-dry-run to get the patch');
  return lintOpened(readQuietly(options), options);
}
