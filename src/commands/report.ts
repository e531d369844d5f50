import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { DiffVerdict } from '../analysis/diff/review';
import type { Facts } from '../analysis/report/facts';
import { orderDataOf } from '../analysis/report/order';
import { toList } from '../base/data';
import { InputError } from '../base/errors';
import { factsOf } from '../output/report';
import type { ReviewSince } from '../output/report/change';
import { isReport, reportHtml } from '../output/report-html';
import { isFile, realPath, relativePath } from '../repository/disk';
import { mergeBase } from '../repository/git-history';
import { workingFolder } from '../repository/invocation';
import { leftOut } from '../repository/unusable-documents';
import { diff } from './diff';
import { lintOpened } from './lint';
import { type LiveOptions, readLiveToReport } from './live';
import type { ReadOptions } from './read';
import { nameFilterOf, readQuietly } from './read';
import { statusOpened } from './status';

export interface ReportOptions extends ReadOptions, LiveOptions {
  /** A branch, tag or commit. With it, the page also shows the change since then. */
  readonly base?: string;
  /** The page to write. */
  readonly output: string;
}

export interface ReportOutcome {
  readonly output: string;
  readonly unitCount: number;
  readonly findingCount: number;
  /** How many objects and files could not be checked in full. */
  readonly uncheckedCount: number;
  /** Why the page has less than the repository. */
  readonly notes: readonly string[];
  /** With `base`. */
  readonly verdict?: DiffVerdict;
  /** With a live status, how many units are stuck. */
  readonly stuckCount?: number;
  readonly facts: Facts;
}

/** The warnings of `diff` are those that the page has already. */
function reviewSince(base: string, options: ReportOptions): ReviewSince {
  const review = diff({ ...options, onWarning: undefined });
  return { base, baseCommit: mergeBase({ folder: workingFolder(options) }, base), review };
}

/** One of the files that the build bundles from src/page. */
function pageAsset(name: string): string {
  return readFileSync(join(__dirname, '../../page', name), 'utf8');
}

/** Writes one HTML page on which to explore the units offline. */
export function report(options: ReportOptions): ReportOutcome {
  const { output, base, status, only } = options;
  const absolute = (file: string): string => resolve(workingFolder(options), file);
  const path = absolute(output);
  const existing = isFile(path) ? readFileSync(path, 'utf8') : '';
  if (existing !== '' && !isReport(existing))
    throw new InputError(`${output} exists and is not a waves report. Choose another --output, or delete that file.`);
  if (options.stdin && base !== undefined)
    throw new InputError('--base compares the files of a Git checkout, so it cannot be used with manifests from stdin');
  const live = readLiveToReport(options);
  // The page names the inventory, and must not have the path of this machine.
  const inventory = options.inventory && relativePath(workingFolder(options), absolute(options.inventory));
  const reading = { ...options, inventory };
  const change = base === undefined ? undefined : reviewSince(base, reading);
  const opened = readQuietly(reading);
  const { repository } = opened;
  const warnings: string[] = [];
  const lint = lintOpened(opened, { ...reading, onWarning: (warning) => warnings.push(warning) });
  const isWanted = nameFilterOf(options);
  const facts = factsOf(repository, {
    ...{ lint, change, only, isWanted },
    status: statusOpened(repository, live, options),
    savedAt: live && Math.min(live.savedAt, live.now),
    warnings: [...warnings, ...leftOut(repository)],
    ownFiles: [output, ...toList(status)].map((file) => relativePath(repository.root, realPath(absolute(file)))),
  });
  for (const warning of warnings) options.onWarning?.(warning);
  const data = { ...orderDataOf(repository, isWanted), facts };
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, reportHtml(data, { script: pageAsset('main.js'), style: pageAsset('style.css') }));
  return {
    ...{ output, facts },
    unitCount: data.selected.length,
    findingCount: facts.findings.length,
    uncheckedCount: facts.coverage.uncheckedCount,
    notes: [...facts.scope.warnings, ...toList(facts.scope.selection), ...facts.scope.notes],
    verdict: change?.review.verdict,
    stuckCount: live && facts.releases?.units.filter(({ standing }) => standing === 'stuck').length,
  };
}
