import { report } from '../commands/report';
import { jsonText, reportJson } from '../output/json-v1';
import { reportText } from '../output/report-text';
import type { ReadFlags } from './input';
import { readOptionsOf } from './input';

interface Flags extends ReadFlags {
  readonly output: string;
  readonly base?: string;
  readonly status?: string;
  readonly maxAge?: string;
}

export function run(paths: string[], flags: Flags): number {
  const { output, base, status, maxAge, format } = flags;
  const result = report({ ...readOptionsOf(paths, flags), output, base, status, maxAge });
  process.stdout.write(
    format === 'json' ? jsonText(reportJson(result)) : reportText(output, result.unitCount, result.facts),
  );
  return 0;
}
