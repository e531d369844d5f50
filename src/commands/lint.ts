import { renameSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError } from '../base/errors';
import { baselineText, readBaseline, subtract } from '../lint/baseline';
import { check } from '../lint/check';
import { coverageOf, type LintResult } from '../lint/coverage';
import { onePerCause } from '../lint/shared-causes';
import type { Finding } from '../model/finding';
import { isFile, relativePath } from '../repository/disk';
import { type Invocation, workingFolder } from '../repository/invocation';
import { unseenOutput } from '../synth/ignored-output';
import type { Opened } from '../synth/open-compiled';

export interface BaselineOptions extends Invocation {
  /**
   * Findings in this file are not reported.
   * @default `baseline` in waves.yaml, else waves-baseline.json at the repository's root
   */
  readonly baseline?: string;
}

/** `update` accepts every present finding, and `prune` only forgets those that are gone. */
export function lintRepository(
  { repository, problems }: Opened,
  options: BaselineOptions,
  edit?: 'update' | 'prune',
  keep: (finding: Finding) => boolean = () => true,
): LintResult {
  const { settings, folder } = repository.options.configuration;
  const cwd = workingFolder(options);
  const named =
    options.baseline === undefined
      ? settings.baseline && resolve(folder, settings.baseline)
      : resolve(cwd, options.baseline);
  const path = named || resolve(repository.root, 'waves-baseline.json');
  const name = relativePath(cwd, path);
  if (named && !edit && !isFile(path))
    throw new InputError(`the baseline ${name} does not exist; create it with --update-baseline`);
  const { findings, suppressed } = check(repository, problems);
  const entries = readBaseline(path, name);
  const [mine, others] = [true, false].map((selected) =>
    entries.filter(({ file }) => repository.isSelected(file) === selected),
  );
  let { fresh, stale } = subtract(findings, mine);
  if (edit) {
    const accepted =
      edit === 'update'
        ? findings.filter(({ severity }) => severity !== 'info')
        : mine.filter((entry) => !stale.includes(entry));
    const draft = `${path}.${process.pid}.tmp`;
    writeFileSync(draft, baselineText([...others, ...accepted]), { flag: 'wx' });
    renameSync(draft, path);
    ({ fresh, stale } = subtract(findings, accepted));
  }
  const { checked, unchecked } = coverageOf(repository);
  return {
    findings: onePerCause(fresh.filter(keep)),
    summary: {
      checked,
      unchecked: [...unseenOutput(repository), ...unchecked],
      suppressed,
      baselined: findings.length - fresh.length,
      staleBaseline: stale.length,
    },
  };
}
