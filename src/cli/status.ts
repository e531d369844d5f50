import { status } from '../commands/status';
import { jsonText } from '../output/json-v1';
import { statusJson } from '../output/json-v1-releases';
import { statusText } from '../output/status-text';
import { warn } from './input';
import { invocationOf, paletteOf, type SharedFlags } from './options';

export function run(
  names: string[],
  flags: SharedFlags & { readonly status?: string; readonly maxAge?: string },
): number {
  const report = status({ ...invocationOf(flags), names, status: flags.status, maxAge: flags.maxAge, onWarning: warn });
  process.stdout.write(flags.format === 'json' ? jsonText(statusJson(report)) : statusText(report, paletteOf(flags)));
  return 0;
}
