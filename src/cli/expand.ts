import { expandSets } from '../analysis/expand';
import { expandText, expandYaml } from '../output/expand-text';
import { jsonText } from '../output/terminal';
import { open, type ReadFlags } from './input';
import { onlyOf, paletteOf } from './options';

export function run(paths: string[], flags: ReadFlags): number {
  const sets = expandSets(open(paths, flags), onlyOf(flags));
  if (flags.format === 'json') process.stdout.write(jsonText({ applicationSets: sets }));
  else process.stdout.write(flags.format === 'yaml' ? expandYaml(sets) : expandText(sets, paletteOf(flags)));
  return 0;
}
