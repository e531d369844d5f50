import { formatCount } from '../base/text';
import { report } from '../commands/report';
import { jsonText, reportJson } from '../output/json-v1';
import { printable } from '../output/terminal';
import type { ReadFlags } from './input';
import { readOptionsOf } from './input';

interface Flags extends ReadFlags {
  readonly output: string;
}

export function run(paths: string[], flags: Flags): number {
  const result = report({ ...readOptionsOf(paths, flags), output: flags.output });
  const contents = `${formatCount(result.unitCount, 'unit')}, ${formatCount(result.findingCount, 'finding')}`;
  process.stdout.write(
    flags.format === 'json' ? jsonText(reportJson(result)) : `Wrote ${printable(result.output)}: ${contents}.\n`,
  );
  return 0;
}
