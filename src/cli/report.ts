import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { reportOf } from '../analysis/report';
import { InputError } from '../base/errors';
import { formatCount } from '../base/text';
import { lintRepository } from '../commands/lint';
import { isAbout } from '../model/finding';
import { isReport, reportHtml } from '../output/report-html';
import { jsonText, printable } from '../output/terminal';
import { isFile } from '../repository/disk';
import { openQuietly, type ReadFlags } from './input';
import { onlyOf } from './options';

interface Flags extends ReadFlags {
  readonly output: string;
}

const asset = (name: string): string => readFileSync(join(__dirname, '../../page', name), 'utf8');

export function run(paths: string[], flags: Flags): number {
  const { output, format } = flags;
  const existing = isFile(output) ? readFileSync(output, 'utf8') : '';
  if (existing !== '' && !isReport(existing))
    throw new InputError(`${output} exists and is not a waves report. Choose another --output, or delete that file.`);
  const opened = openQuietly(paths, flags);
  const only = onlyOf(flags);
  const { findings } = lintRepository(opened, {}, undefined, (finding) => isAbout(finding, only));
  const data = reportOf(opened.repository, only, findings);
  mkdirSync(dirname(output), { recursive: true });
  writeFileSync(output, reportHtml(data, { script: asset('main.js'), style: asset('style.css') }));
  const rollouts = data.rollouts.filter(({ selected }) => selected).length;
  process.stdout.write(
    format === 'json'
      ? jsonText({ output, rollouts, findings: findings.length })
      : `Wrote ${printable(output)}: ${formatCount(rollouts, 'rollout')}, ${formatCount(findings.length, 'finding')}.\n`,
  );
  return 0;
}
