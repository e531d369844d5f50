import { existsSync, writeFileSync } from 'node:fs';
import { InputError } from '../base/errors';
import { importRepository } from '../commands/import';
import { hanging, jsonText, linesText } from '../output/terminal';
import { open, type ReadFlags } from './input';
import { onlyOf } from './options';

export function run(paths: string[], flags: ReadFlags & { readonly output?: string }): number {
  if (flags.output !== undefined && existsSync(flags.output))
    throw new InputError(`${flags.output} exists already; choose another name`);
  const imported = importRepository(open(paths, flags), onlyOf(flags));
  const { code, differences } = imported;
  if (flags.output !== undefined) writeFileSync(flags.output, code, { flag: 'wx' });
  if (flags.format === 'json') process.stdout.write(jsonText(imported));
  else {
    if (flags.output === undefined) process.stdout.write(code);
    const verdict =
      differences.length === 0
        ? 'Synthesizing this gives the same objects, without their comments.'
        : 'Synthesizing this leaves out comments, and differs from your files in these ways:';
    process.stderr.write(linesText([verdict, ...differences.flatMap((text) => hanging('  - ', text))]));
  }
  return 0;
}
