import { renameSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError } from '../base/errors';
import { ENGINES } from '../engines';
import { baselineText, readBaseline, subtract } from '../lint/baseline';
import { check } from '../lint/check';
import { coverageOf } from '../lint/coverage';
import type { LintOutcome } from '../lint/outcome';
import { rulesFor } from '../lint/registry';
import { onePerCause } from '../lint/shared-causes';
import { isAbout } from '../model/finding';
import type { BaselineEntry } from '../model/settings';
import { isFile, relativePath } from '../repository/disk';
import { workingFolder } from '../repository/invocation';
import type { IndexedRepository } from '../repository/repository';
import { requireFollowable } from '../repository/untrusted';
import { unseenOutput } from '../synth/ignored-output';
import type { Opened } from '../synth/open-compiled';
import type { ReadOptions } from './read';
import { nameFilterOf, readQuietly, warnAboutUnmatchedNames } from './read';

export interface LintOptions extends ReadOptions {
  /** The file of accepted findings. */
  readonly baseline?: string;
  /** `update` accepts every current error and warning. `prune` only drops the entries whose findings are gone. */
  readonly baselineEdit?: 'update' | 'prune';
}

/** The absolute path of the baseline that a flag or waves.yaml names, if any. */
function namedBaseline(repository: IndexedRepository, options: LintOptions): string | undefined {
  if (options.baseline !== undefined) return resolve(workingFolder(options), options.baseline);
  const { settings, folder } = repository.options.configuration;
  return settings.baseline ? resolve(folder, settings.baseline) : undefined;
}

function writeBaseline(path: string, entries: readonly BaselineEntry[]): void {
  const draft = `${path}.${process.pid}.tmp`;
  writeFileSync(draft, baselineText(entries), { flag: 'wx' });
  renameSync(draft, path);
}

/** Lints a repository that is already open. */
export function lintOpened({ repository, problems }: Opened, options: LintOptions): LintOutcome {
  const { baselineEdit } = options;
  const named = namedBaseline(repository, options);
  const path = named ?? resolve(repository.root, 'waves-baseline.json');
  const name = relativePath(workingFolder(options), path);
  requireFollowable(repository.root, path, 'the baseline');
  if (named && !baselineEdit && !isFile(path))
    throw new InputError(`the baseline ${name} does not exist; create it with --update-baseline`);

  const { findings, suppressed } = check(repository, problems);
  const entries = readBaseline(path, name);
  let accepted = entries.filter(({ file }) => repository.isSelected(file));
  if (baselineEdit) {
    const gone = new Set(subtract(findings, accepted).stale);
    accepted =
      baselineEdit === 'update'
        ? findings.filter(({ severity }) => severity !== 'info')
        : accepted.filter((entry) => !gone.has(entry));
    const ofOtherFiles = entries.filter(({ file }) => !repository.isSelected(file));
    writeBaseline(path, [...ofOtherFiles, ...accepted]);
  }

  const { fresh, stale } = subtract(findings, accepted);
  warnAboutUnmatchedNames(options, [repository], findings);
  const only = nameFilterOf(options);
  const { checked, unchecked, usingTargets } = coverageOf(repository);
  return {
    findings: onePerCause(
      fresh.filter((finding) => isAbout(finding, only)),
      ENGINES,
    ),
    summary: {
      checked,
      usingTargets,
      unchecked: [...unseenOutput(repository), ...unchecked],
      suppressed,
      baselined: findings.length - fresh.length,
      staleBaseline: stale.length,
    },
    rules: rulesFor(repository),
    files: repository,
  };
}

/** Runs every rule, and leaves out the findings that the baseline accepts. */
export function lint(options: LintOptions): LintOutcome {
  return lintOpened(readQuietly(options), options);
}
