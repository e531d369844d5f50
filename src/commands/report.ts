import { existsSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { DiffVerdict } from '../analysis/diff/review';
import type { Facts } from '../analysis/report/facts';
import { orderDataOf } from '../analysis/report/order';
import { toList } from '../base/data';
import { InputError } from '../base/errors';
import { factsOf } from '../output/report';
import type { ReviewSince } from '../output/report/change';
import { unitsOnPage } from '../output/report/scope';
import { isReport, reportHtml } from '../output/report-html';
import { isFile, isInGitFolder, realPath, reasonOf, relativePath } from '../repository/disk';
import { mergeBase } from '../repository/git-history';
import { workingFolder } from '../repository/invocation';
import { leftOut } from '../repository/unusable-documents';
import { replaceFile } from '../repository/write-files';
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
function reviewSince(base: string, options: ReportOptions, shownUnits: ReadonlySet<string>): ReviewSince {
  const review = diff({ ...options, shownUnits, onWarning: undefined });
  return { base, baseCommit: mergeBase({ folder: workingFolder(options) }, base), review };
}

/** One of the files that the build bundles from src/page. */
function pageAsset(name: string): string {
  return readFileSync(join(__dirname, '../../page', name), 'utf8');
}

/** Throws unless a page may take the place of what is at `path`. `output` is that path as the user wrote it. */
function requirePlaceForPage(path: string, output: string, cwd: string): void {
  if (/[/\\]$/.test(output) || (existsSync(path) && statSync(path).isDirectory()))
    throw new InputError(`--output must name a file, and not a folder. Try ${join(output, 'waves-report.html')}.`);
  if (isInGitFolder(relativePath(cwd, realPath(path))))
    throw new InputError(`${output} is in Git's own folder. Choose another --output.`);
  let existing: string;
  try {
    existing = isFile(path) ? readFileSync(path, 'utf8') : '';
  } catch (error) {
    throw new InputError(`cannot read ${output}: ${reasonOf(error)}`);
  }
  if (existing !== '' && !isReport(existing))
    throw new InputError(`${output} exists and is not a waves report. Choose another --output, or delete that file.`);
}

/** Writes one HTML page on which to explore the units offline. */
export function report(options: ReportOptions): ReportOutcome {
  const { output, base, status, only } = options;
  const absolute = (file: string): string => resolve(workingFolder(options), file);
  const path = absolute(output);
  requirePlaceForPage(path, output, workingFolder(options));
  if (options.stdin && base !== undefined)
    throw new InputError('--base compares the files of a Git checkout, so it cannot be used with manifests from stdin');
  const live = readLiveToReport(options);
  // The page names the inventory, and must not have the path of this machine.
  const inventory = options.inventory && relativePath(workingFolder(options), absolute(options.inventory));
  // The comparison refuses a path that neither side has.
  const reading = { ...options, inventory, allowsMissingPaths: base !== undefined };
  const opened = readQuietly(reading);
  const { repository } = opened;
  const isWanted = nameFilterOf(options);
  const order = orderDataOf(repository, isWanted);
  const drawn = order.graph.nodes.flatMap(({ unit, inner }) => [unit, ...toList(inner)]);
  const units = unitsOnPage(repository, isWanted);
  const shownUnits = new Set([...drawn, ...units.map(({ id }) => id)]);
  const change = base === undefined ? undefined : reviewSince(base, reading, shownUnits);
  const warnings: string[] = [];
  const lint = lintOpened(opened, { ...reading, onWarning: (warning) => warnings.push(warning) });
  const facts = factsOf(repository, {
    ...{ lint, change, only, units },
    status: statusOpened(repository, live, options),
    savedAt: live && Math.min(live.savedAt, live.now),
    warnings: [...warnings, ...leftOut(repository)],
    ownFiles: [output, ...toList(status)].map((file) => relativePath(repository.root, realPath(absolute(file)))),
  });
  for (const warning of warnings) options.onWarning?.(warning);
  const data = { ...order, facts };
  replaceFile(path, output, reportHtml(data, { script: pageAsset('main.js'), style: pageAsset('style.css') }));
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
