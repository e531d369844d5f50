import { importManifests } from '../commands/import';
import { importJson, jsonText } from '../output/json-v1';
import { hanging, linesText } from '../output/terminal';
import type { ReadFlags } from './input';
import { readOptionsOf } from './input';

interface Flags extends ReadFlags {
  readonly output?: string;
}

export function run(paths: string[], flags: Flags): number {
  const imported = importManifests({ ...readOptionsOf(paths, flags), output: flags.output });
  if (flags.format === 'json') {
    process.stdout.write(jsonText(importJson(imported)));
    return 0;
  }
  const { code, differences } = imported;
  if (flags.output === undefined) process.stdout.write(code);
  const verdict =
    differences.length === 0
      ? 'This app synthesizes the same objects as your files, without their comments.'
      : 'The output of this app has no comments, and differs from your files in these ways:';
  process.stderr.write(linesText([verdict, ...differences.flatMap((text) => hanging('  - ', text))]));
  return 0;
}
