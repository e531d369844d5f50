import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { orderDataOf } from '../analysis/report/order';
import { selectedUnits, unitGraphOf } from '../analysis/units';
import { InputError } from '../base/errors';
import { isReport, reportHtml } from '../output/report-html';
import { isFile } from '../repository/disk';
import { workingFolder } from '../repository/invocation';
import { lintOpened } from './lint';
import type { ReadOptions } from './read';
import { nameFilterOf, readQuietly } from './read';

export interface ReportOptions extends ReadOptions {
  /** The page to write. */
  readonly output: string;
}

export interface ReportOutcome {
  readonly output: string;
  readonly unitCount: number;
  readonly findingCount: number;
}

/** One of the files that the build bundles from src/page. */
function pageAsset(name: string): string {
  return readFileSync(join(__dirname, '../../page', name), 'utf8');
}

/** Writes one HTML page on which to explore the units offline. */
export function report(options: ReportOptions): ReportOutcome {
  const { output } = options;
  const path = resolve(workingFolder(options), output);
  const existing = isFile(path) ? readFileSync(path, 'utf8') : '';
  if (existing !== '' && !isReport(existing))
    throw new InputError(`${output} exists and is not a waves report. Choose another --output, or delete that file.`);
  const opened = readQuietly(options);
  const { findings } = lintOpened(opened, options);
  const units = selectedUnits(opened.repository, nameFilterOf(options));
  const data = { ...orderDataOf(units, unitGraphOf(opened.repository)), findings };
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, reportHtml(data, { script: pageAsset('main.js'), style: pageAsset('style.css') }));
  return { output, unitCount: units.length, findingCount: findings.length };
}
