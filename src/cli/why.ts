import { why } from '../commands/why';
import { jsonText, whyJson } from '../output/json-v1';
import { whyText } from '../output/why-text';
import type { ReadFlags } from './input';
import { readOptionsOf } from './input';
import { paletteOf } from './options';

interface Flags extends ReadFlags {
  readonly status?: string;
  readonly maxAge?: string;
}

export function run(name: string, paths: string[], flags: Flags): number {
  const explanations = why({ ...readOptionsOf(paths, flags), name, status: flags.status, maxAge: flags.maxAge });
  process.stdout.write(
    flags.format === 'json' ? jsonText(whyJson(name, explanations)) : whyText(explanations, paletteOf(flags)),
  );
  return 0;
}
