import { expand } from '../commands/expand';
import { expandText, expandYaml } from '../output/expand-text';
import { expandJson, jsonText } from '../output/json-v1';
import type { ReadFlags } from './input';
import { readOptionsOf } from './input';
import { paletteOf } from './options';

export function run(paths: string[], flags: ReadFlags): number {
  const sets = expand(readOptionsOf(paths, flags));
  if (flags.format === 'json') process.stdout.write(jsonText(expandJson(sets)));
  else process.stdout.write(flags.format === 'yaml' ? expandYaml(sets) : expandText(sets, paletteOf(flags)));
  return 0;
}
