import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { reportOf } from '../analysis/report';
import { lintRepository } from '../compile/lint';
import { isAbout } from '../core/finding';
import { count } from '../core/text';
import { reportHtml } from '../output/report-html';
import { jsonText, printable } from '../output/terminal';
import { openQuietly, type ReadFlags } from './input';
import { onlyOf } from './options';

interface Flags extends ReadFlags {
  readonly output: string;
}

const asset = (name: string): string => readFileSync(join(__dirname, '../../page', name), 'utf8');

export function run(paths: string[], flags: Flags): number {
  const { output, format } = flags;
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
      : `Wrote ${printable(output)}: ${count(rollouts, 'rollout')}, ${count(findings.length, 'finding')}.\n`,
  );
  return 0;
}
